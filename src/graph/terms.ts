// What the graph indexes resources by, beyond their ids, keys, names and types.
import type { Place } from '../model/facts.js';
import { isFsEntry, type FsEntry, type Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';
import type { GraphReader } from './graph.js';

export function placeTerm(type: FsEntry['type'], { space, path }: Place): string {
  return `${type} at ${space} ${path}`;
}

export function contentTerm(hash: string | null): string {
  return `content ${hash}`;
}

/** A host's PATH directory is in the graph without being registered, and so is equivalent to nothing. */
export function isLinkable({ missing, origin, edges }: FsEntry): boolean {
  return !missing && (origin === 'registered' || edges.some(({ kind }) => kind === 'contains'));
}

export function termsOf(resource: Resource): string[] {
  const terms: string[] = [];
  if (resource.origin === 'registered' || resource.missing) terms.push(`kept ${resource.type}`);
  if (isFsEntry(resource) && isLinkable(resource))
    terms.push(placeTerm(resource.type, resource.facts.storage));
  if (resource.type === 'executable' && !resource.missing)
    terms.push(contentTerm(resource.facts.contentHash));
  return terms;
}

/** The resources that outlast their source: the registered ones, and what is MISSING for their sake. */
export function keptOfType<T extends ResourceType>(graph: GraphReader, type: T): Resource<T>[] {
  return graph.indexed(`kept ${type}`) as Resource<T>[];
}
