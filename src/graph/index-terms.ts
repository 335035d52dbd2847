// What the graph indexes resources by, beyond their ids, keys, names and types.
import type { Place } from '../model/facts.js';
import { isFsEntry, type FsEntry, type Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';

export function placeTerm(type: FsEntry['type'], { space, path }: Place): string {
  return `${type} at ${space} ${path}`;
}

export function retainedTerm(type: ResourceType): string {
  return `retained ${type}`;
}

export function contentTerm(hash: string | null): string {
  return `content ${hash}`;
}

export function writableSourceTerm(hostPath: string): string {
  return `writable ${hostPath}`;
}

/** A host's PATH directory is in the graph without being registered, so it gets no EQUIVALENCE link. */
export function isLinkable({ missing, origin, edges }: FsEntry): boolean {
  return !missing && (origin === 'registered' || edges.some(({ kind }) => kind === 'contains'));
}

export function termsOf(resource: Resource): string[] {
  const terms: string[] = [];
  if (resource.origin === 'registered' || resource.missing) terms.push(retainedTerm(resource.type));
  if (isFsEntry(resource) && isLinkable(resource))
    terms.push(placeTerm(resource.type, resource.facts.storage));
  if (resource.type === 'executable' && !resource.missing)
    terms.push(contentTerm(resource.facts.contentHash));
  if (resource.type === 'container-mount' && resource.facts.mountType === 'bind' && !resource.facts.readOnly)
    terms.push(writableSourceTerm(resource.facts.site?.path ?? resource.facts.source));
  if (resource.type === 'container-volume' && resource.facts.backingPath !== null)
    terms.push(writableSourceTerm(resource.facts.site?.path ?? resource.facts.backingPath));
  return terms;
}
