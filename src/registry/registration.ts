// Registering a resource, updating its registration and unregistering it.
import { qualifiedName } from '../graph/refs.js';
import { runtimeOf } from '../graph/inherited-state.js';
import { ancestorsOf } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { badInput, PortolanError } from '../model/errors.js';
import { displayNameOf } from '../model/presentation.js';
import { UNREGISTERED, type Declared, type Resource } from '../model/resource.js';
import type { ResourceType, SandboxStrategy } from '../model/vocabulary.js';

/** An omitted field is left unchanged, and null clears it. */
export interface RegistrationFields {
  readonly name?: string | null;
  readonly description?: string | null;
  readonly sandboxStrategy?: SandboxStrategy | null;
  readonly linkProjects?: readonly string[] | null;
  readonly unlinkProjects?: readonly string[] | null;
}

const MAX_SHORT_TEXT_LENGTH = 200;

/** Validates one line of text and returns it trimmed. */
export function checkText(input: string, field: string): string {
  const text = input.trim();
  if (text === '') throw badInput(field, `${field} cannot be blank.`);
  if (/\p{Cc}/u.test(text)) throw badInput(field, `${field} cannot hold control characters.`);
  return text;
}

export function optionalText(input: string | null | undefined, field: string): string | undefined {
  return input == null ? undefined : checkText(input, field);
}

/** Validates and normalizes the fields. Called before any work is done. */
export function checkRegistrationFields({
  name,
  description,
  ...rest
}: RegistrationFields): RegistrationFields {
  const projects = (names: readonly string[] | null | undefined): string[] | undefined =>
    names?.map((each) => checkShortText(each, 'projects'));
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

/** Also removes the resource if only its registration retained it in the graph. */
export function unregister(draft: Draft, resource: Resource): void {
  const ancestors = ancestorsOf(draft, resource);
  draft.revise<ResourceType>(resource, UNREGISTERED);
  const isUnmanaged = runtimeOf(draft, resource)?.facts.connection === 'unmanaged';
  const hasNonRuntimeParent = ancestors[0] !== undefined && ancestors[0].type !== 'container-runtime';
  // An executable's name and version may be only declared. The next lookup finds the actual ones.
  if (
    resource.missing ||
    resource.type === 'tool' ||
    resource.type === 'executable' ||
    (isUnmanaged && !hasNonRuntimeParent && resource.runtimeId)
  )
    removeOrMarkMissing(draft, resource.id);
  // These ancestors were retained only for this resource.
  for (const { id, missing, origin, type } of ancestors) {
    if (missing && origin === 'discovered' && type !== 'container-exec-env') removeOrMarkMissing(draft, id);
  }
}

/** Updating a discovered resource registers it. Its current tag or address becomes the one it is matched by. */
function declaredBy({ type, facts }: Resource): Declared {
  if (type === 'container-image') return { imageRef: facts.tags[0] ?? facts.imageId ?? '' };
  if (type !== 'container-runtime' || facts.endpoint === null) return {};
  const { engineType, endpoint, tlsDirectory, vantage } = facts;
  return { address: { engineType, endpoint, tlsDirectory, vantage } };
}

function checkName(input: string): string {
  const parts = qualifiedName(checkShortText(input, 'name'))
    .split('/')
    .map((part) => part.trim());
  if (parts.length === 2 && parts.every(Boolean)) return parts.join('/');
  throw badInput('name', `${JSON.stringify(input)} is neither "name" nor "namespace/name".`);
}

function checkShortText(input: string, field: string): string {
  const text = checkText(input, field).normalize();
  if (text.length > MAX_SHORT_TEXT_LENGTH)
    throw badInput(field, `${field} can have at most ${MAX_SHORT_TEXT_LENGTH} characters.`);
  return text;
}
