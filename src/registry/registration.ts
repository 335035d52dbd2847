// What users say about a resource: writing it, changing it and forgetting it.
import { qualifiedName } from '../graph/refs.js';
import { runtimeOf } from '../graph/inherited-state.js';
import { ancestorsOf } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { badInput, PortolanError } from '../model/errors.js';
import { displayNameOf } from '../model/presentation.js';
import { UNREGISTERED, type Declared, type Resource } from '../model/resource.js';
import type { ResourceType, SandboxStrategy } from '../model/vocabulary.js';

/** A field that is left out stays as it is, and null clears it. */
export interface RegistrationFields {
  readonly name?: string | null;
  readonly description?: string | null;
  readonly sandboxStrategy?: SandboxStrategy | null;
  readonly linkProjects?: readonly string[] | null;
  readonly unlinkProjects?: readonly string[] | null;
}

const MAX_WORD_LENGTH = 200;

/** One line of text without the spaces around it. */
export function checkText(input: string, field: string): string {
  const text = input.trim();
  if (text === '') throw badInput(field, `${field} cannot be blank.`);
  if (/\p{Cc}/u.test(text)) throw badInput(field, `${field} cannot hold control characters.`);
  return text;
}

export function optionalText(input: string | null | undefined, field: string): string | undefined {
  return input == null ? undefined : checkText(input, field);
}

/** The labelling in its clean form. It is checked before any work is done. */
export function checkRegistrationFields({
  name,
  description,
  ...rest
}: RegistrationFields): RegistrationFields {
  const projects = (names: readonly string[] | null | undefined): string[] | undefined =>
    names?.map((each) => checkWord(each, 'projects'));
  return {
    name: name == null ? name : checkName(name),
    description: description == null ? description : description.replaceAll('\r\n', '\n').trim() || null,
    sandboxStrategy: rest.sandboxStrategy,
    linkProjects: projects(rest.linkProjects),
    unlinkProjects: projects(rest.unlinkProjects),
  };
}

export function register(
  draft: Draft,
  resource: Resource,
  fields: RegistrationFields,
  declared: Declared = {},
): Resource {
  if (resource.origin === 'registered') {
    const message = `${displayNameOf(resource)} is registered already, as ${resource.name ?? resource.id}. Update that instead.`;
    throw new PortolanError('CONFLICT', message, { resourceId: resource.id });
  }
  return updateRegistration(
    draft,
    draft.revise<ResourceType>(resource, { origin: 'registered', declared }),
    fields,
  );
}

export function updateRegistration(draft: Draft, resource: Resource, fields: RegistrationFields): Resource {
  if (resource.type === 'directory' || resource.type === 'file') {
    throw new PortolanError(
      'UNSUPPORTED',
      'A virtual parent comes and goes with its members. Update one of those.',
    );
  }
  const {
    name = resource.name,
    description = resource.description,
    sandboxStrategy = resource.sandboxStrategyOverride,
  } = fields;
  const projects = new Map(
    [...resource.linkedProjects, ...(fields.linkProjects ?? [])]
      .toReversed()
      .map((each) => [each.toLowerCase(), each]),
  );
  for (const project of fields.unlinkProjects ?? []) projects.delete(project.toLowerCase());
  return draft.revise<ResourceType>(resource, {
    origin: 'registered',
    declared: resource.origin === 'registered' ? resource.declared : declaredBy(resource),
    name,
    description,
    sandboxStrategyOverride: sandboxStrategy,
    linkedProjects: [...projects.values()].toSorted(),
  });
}

/** What discovery does not keep in the graph goes with its registration. */
export function unregister(draft: Draft, resource: Resource): void {
  const above = ancestorsOf(draft, resource);
  draft.revise<ResourceType>(resource, UNREGISTERED);
  const onlyDeclared = runtimeOf(draft, resource)?.facts.connection === 'unmanaged';
  const isPart = above[0] !== undefined && above[0].type !== 'container-runtime';
  // An executable may have a name and a version that were only declared. The next look finds it as it is.
  if (
    resource.missing ||
    resource.type === 'tool' ||
    resource.type === 'executable' ||
    (onlyDeclared && !isPart && resource.runtimeId)
  )
    removeOrMarkMissing(draft, resource.id);
  // These were kept only because it needed them.
  for (const { id, missing, origin, type } of above) {
    if (missing && origin === 'discovered' && type !== 'container-exec-env') removeOrMarkMissing(draft, id);
  }
}

/** What is updated without having been added is to be found again as it is known now. */
function declaredBy({ type, facts }: Resource): Declared {
  if (type === 'container-image') return { imageRef: facts.tags[0] ?? facts.imageId ?? '' };
  if (type !== 'container-runtime' || facts.endpoint === null) return {};
  const { engineType, endpoint, tlsDirectory, vantage } = facts;
  return { address: { engineType, endpoint, tlsDirectory, vantage } };
}

function checkName(input: string): string {
  const parts = qualifiedName(checkWord(input, 'name'))
    .split('/')
    .map((part) => part.trim());
  if (parts.length === 2 && parts.every(Boolean)) return parts.join('/');
  throw badInput('name', `${JSON.stringify(input)} is neither "name" nor "namespace/name".`);
}

function checkWord(input: string, field: string): string {
  const text = checkText(input, field).normalize();
  if (text.length > MAX_WORD_LENGTH)
    throw badInput(field, `${field} can have at most ${MAX_WORD_LENGTH} characters.`);
  return text;
}
