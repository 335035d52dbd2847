// Resolves a user's reference (an id or a name) to one resource.
import { engineNameOf } from '../model/engine-names.js';
import { badInput, PortolanError } from '../model/errors.js';
import { asId, hasIdPrefix, parseId } from '../model/ids.js';
import { isImageOf, sameImageRef } from '../model/image-refs.js';
import { displayNameOf } from '../model/presentation.js';
import { isA, type Container, type Resource, type Volume } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';
import type { Graph, GraphReader } from './graph.js';
import { runtimeOf } from './inherited-state.js';

/** Limits the list in an AMBIGUOUS error: a one-letter prefix can match thousands. */
const MAX_CANDIDATES = 20;

/** The full registry name: a bare name gets the prefix `local/`. */
export function qualifiedName(name: string): string {
  return name.includes('/') ? name : `local/${name}`;
}

/** By ULID or registry name. */
export function findResource(graph: GraphReader, ref: string): Resource | undefined {
  const text = cleanRef(ref);
  return graph.get(asId(text) ?? '') ?? graph.byName(qualifiedName(text));
}

export function findContainer(
  graph: GraphReader,
  ref: string,
  runtimeId?: string | null,
): Container | undefined {
  const text = cleanRef(ref);
  const name = text.replace(/^\//, '');

  return findOfType(graph, 'container-instance', text, runtimeId, [
    ({ facts, missing }) => facts.containerName === name && !missing,
    ({ facts }) => facts.containerName === name,
    ({ facts }) => hasIdPrefix(facts.containerId, text),
  ]);
}

export function findVolume(graph: GraphReader, ref: string, runtimeId?: string | null): Volume | undefined {
  const text = cleanRef(ref);
  return findOfType(graph, 'container-volume', text, runtimeId, [({ facts }) => facts.volumeName === text]);
}

/** By ULID, registry name, or its name on its engine or host. */
export function findAnything(graph: Graph, ref: string): Resource {
  const text = cleanRef(ref);
  const exact = graph.get(asId(text) ?? '') ?? graph.byName(text);
  if (exact) return exact;
  const named = graph.byName(qualifiedName(text));
  const candidates = graph
    .all()
    .filter((resource) => resource === named || matchesNativeName(resource, text));
  return required(atMostOne(graph, text, candidates) ?? findContainer(graph, text), 'resource', text);
}

export function matchesNativeName({ type, facts, runtimeId, declared }: Resource, text: string): boolean {
  switch (type) {
    case 'container-runtime':
      return [facts.engineType, engineNameOf(facts), facts.endpoint, facts.socketPath].some(
        (each) => each?.toLowerCase() === text.toLowerCase(),
      );
    case 'container-image':
      return (
        isImageOf(facts, text) || (declared.imageRef !== undefined && sameImageRef(declared.imageRef, text))
      );
    case 'container-instance':
      return facts.containerName === text;
    case 'container-volume':
      return facts.volumeName === text;
    case 'container-network':
      return facts.networkName === text;
    case 'fs-directory':
    case 'fs-file':
    case 'executable':
      return runtimeId === null && facts.path === text.replace(/(?<=.)\/+$/, '');
    default:
      return false;
  }
}

export function required<T>(found: T | undefined, what: string, ref: string): T {
  if (found !== undefined) return found;
  throw new PortolanError('NOT_FOUND', `There is no ${what} ${JSON.stringify(ref.trim())}.`);
}

/** The only candidate, if any. Throws AMBIGUOUS if there are several. */
export function atMostOne<R extends Resource>(
  graph: GraphReader,
  ref: string,
  candidates: readonly R[],
  advice = 'Give the id of one.',
): R | undefined {
  if (candidates.length < 2) return candidates[0];
  const listed = candidates.slice(0, MAX_CANDIDATES).map((candidate) => {
    const engine = runtimeOf(graph, candidate)?.facts;
    return {
      id: candidate.id,
      type: candidate.type,
      name: candidate.name,
      displayName: displayNameOf(candidate),
      runtimeId: candidate.runtimeId,
      engineType: engine?.engineType ?? null,
      engineName: engine ? engineNameOf(engine) : null,
    };
  });
  const message = `${JSON.stringify(ref)} could mean ${candidates.length} things. ${advice}`;
  throw new PortolanError('AMBIGUOUS', message, { candidates: listed });
}

/** An id or a full registry name takes precedence. Otherwise the first of `tiers` with a match is used. */
function findOfType<T extends ResourceType>(
  graph: GraphReader,
  type: T,
  ref: string,
  runtimeId: string | null | undefined,
  tiers: readonly ((resource: Resource & Resource<T>) => boolean)[],
): Resource<T> | undefined {
  const wantedRuntime = runtimeId == null ? undefined : parseId(runtimeId, 'runtimeId');
  const inScope = (resource: Resource | undefined): resource is Resource & Resource<T> =>
    isA(resource, type) && (!wantedRuntime || resource.runtimeId === wantedRuntime);

  const exact = graph.get(asId(ref) ?? '') ?? graph.byName(ref);
  if (inScope(exact)) return exact;

  // A bare word may be both a name in `local/` and the engine's name for another resource.
  const named = graph.byName(qualifiedName(ref));
  const resources = (graph.ofType(type) as Resource[]).filter(inScope);
  for (const fits of tiers) {
    const candidates = resources.filter((resource) => resource === named || fits(resource));
    if (candidates.length > 0) return atMostOne(graph, ref, candidates);
  }
  return undefined;
}

function cleanRef(ref: string): string {
  const text = ref.trim();
  if (!text) throw badInput('ref', 'The ref is blank. Give an id or a name.');
  return text;
}
