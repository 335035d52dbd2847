// Adding an image, container or volume: registers the discovered one, or creates it as MISSING until it appears.
import type { GraphReader } from '../graph/graph.js';
import { atMostOne, findResource, matchesNativeName, required } from '../graph/refs.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { engineNameOf } from '../model/engine-names.js';
import { badInput, PortolanError } from '../model/errors.js';
import { displayNameOf } from '../model/presentation.js';
import { isA, type Declared, type Resource, type Runtime } from '../model/resource.js';
import type { EngineType } from '../model/vocabulary.js';
import { relist, type Listing } from './refresh.js';
import { register, type RegistrationFields } from './registration.js';
import type { Services } from './services.js';

type RegistrableType = 'container-image' | 'container-instance' | 'container-volume';

export interface RuntimeChoice {
  readonly engineType?: EngineType | null;
  readonly runtime?: string | null;
}

/** A user's request to register one image, container or volume. */
export interface RegistrationRequest<T extends RegistrableType> {
  readonly type: T;
  /** The name or id that the user gave. */
  readonly ref: string;
  readonly declared?: Declared;
  readonly listing: Listing;
  matches(resource: Resource<T>): boolean;
  /** How a matching resource contradicts the request, or false if it does not. */
  mismatchOf(resource: Resource<T>): string | false;
  /** Creates the resource from the user's description, for when none matches. */
  declare(draft: Draft, runtimeId: string): Resource<T>;
}

export async function registerExisting<T extends RegistrableType>(
  services: Services,
  request: RegistrationRequest<T>,
  choice: RuntimeChoice,
  fields: RegistrationFields,
): Promise<string> {
  const { changelog } = services;
  const matchesIn = (graph: GraphReader, runtimes: readonly Runtime[]): Resource<T>[] =>
    runtimes
      .flatMap(({ id }) => dependentsOfType(graph, id, request.type))
      .filter((each) => request.matches(each));

  const runtimes = candidateRuntimes(changelog.graph, choice);
  if (matchesIn(changelog.graph, runtimes).length === 0) {
    await Promise.allSettled(runtimes.map(({ id }) => relist(services, id, request.listing)));
  }

  return changelog.write((draft) => {
    const currentRuntimes = candidateRuntimes(draft, choice);
    const found = atMostOne(
      draft,
      request.ref,
      matchesIn(draft, currentRuntimes) as Resource[],
      'Name its runtime.',
    );
    const mismatch = found && request.mismatchOf(found as Resource<T>);
    if (mismatch) throw new PortolanError('CONFLICT', `${displayNameOf(found)} ${mismatch}.`);
    if (found) return register(draft, found, fields, request.declared).id;

    const runtime = atMostOne(draft, `The runtime of ${request.ref}`, currentRuntimes, 'Name its runtime.');
    if (!runtime)
      throw new PortolanError(
        'NOT_FOUND',
        `There is no ${choice.engineType ? `${choice.engineType} ` : ''}runtime. Add one first.`,
      );
    const added = register(draft, request.declare(draft, runtime.id) as Resource, fields, request.declared);
    if (runtime.facts.connection !== 'unmanaged') removeOrMarkMissing(draft, added.id);
    return added.id;
  });
}

function candidateRuntimes(graph: GraphReader, { engineType, runtime: ref }: RuntimeChoice): Runtime[] {
  const all = graph.ofType('container-runtime');
  if (ref == null) return all.filter(({ facts }) => !engineType || facts.engineType === engineType);

  const named = findResource(graph, ref);
  const candidates = isA(named, 'container-runtime')
    ? [named]
    : all.filter((each) => matchesNativeName(each, ref.trim()));
  const runtime = required(atMostOne(graph, ref, candidates), 'runtime', ref);
  if (engineType && runtime.facts.engineType !== engineType) {
    throw badInput('engineType', `The runtime ${ref} is ${engineNameOf(runtime.facts)}, not ${engineType}.`);
  }
  return [runtime];
}
