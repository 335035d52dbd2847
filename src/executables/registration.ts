import { posix } from 'node:path';
import { checkPath } from '../derive/paths.js';
import { checkCommand, checkRequirements } from '../derive/versions.js';
import { findContainer, required } from '../graph/refs.js';
import type { Draft } from '../changelog/draft.js';
import { badInput, PortolanError } from '../model/errors.js';
import { newId } from '../model/ids.js';
import type { Container, Executable } from '../model/resource.js';
import type { ToolKind } from '../model/vocabulary.js';
import { defineRemoteCall, type Scope } from '../cluster/cluster.js';
import { hostOfPath } from '../registry/hosts.js';
import { optionalText, register, type RegistrationFields } from '../registry/registration.js';
import { DEFAULT_MAX_AGE_SECONDS, type Finder } from './finder.js';
import { requireContainer, leaseScopeOf } from './lookups.js';
import { whereCanRun } from './placements.js';
import { putExecutable } from './rows.js';

export interface ExecutableSpec {
  readonly path: string;
  readonly command?: string | null;
  readonly version?: string | null;
  readonly container?: string | null;
  readonly host?: string | null;
}

export interface ToolSpec {
  readonly kind?: ToolKind | null;
  readonly requirements: readonly { command: string; version?: string | null }[];
}

const UNREAD = {
  realPath: null,
  sizeBytes: null,
  contentHash: null,
  interpreter: null,
  version: null,
  versionSource: null,
  shadowed: false,
};

export const ADD_EXECUTABLE = defineRemoteCall('addExecutable', addOnHolder);

/** Returns the resource's id. */
export function addExecutable(
  finder: Finder,
  spec: ExecutableSpec,
  fields: RegistrationFields,
): Promise<string> {
  const { services } = finder;
  if (spec.container != null && spec.host != null)
    throw badInput('host', 'Give either a container or a host.');
  const container =
    spec.container == null
      ? undefined
      : required(findContainer(services.changelog.graph, spec.container), 'container', spec.container);
  const scope = leaseScopeOf(finder, { container, host: container ? '' : hostOfPath(services, spec.host) });
  return services.cluster.runOnHolder(scope, ADD_EXECUTABLE, finder, {
    spec,
    fields,
    scope,
    containerId: container?.id ?? null,
  });
}

async function addOnHolder(
  finder: Finder,
  {
    spec,
    fields,
    scope,
    containerId,
  }: { spec: ExecutableSpec; fields: RegistrationFields; scope: Scope; containerId: string | null },
): Promise<string> {
  const [container, writer] = [
    requireContainer(finder, containerId),
    finder.services.cluster.writerFor(scope),
  ];
  const path = posix.resolve(checkPath(spec.path, 'path', container?.facts.workingDir));
  const version = optionalText(spec.version, 'version')?.replace(/^v(?=\d)/i, '');
  if (version && !/^(go)?\d/.test(version))
    throw badInput('version', `${JSON.stringify(version)} is not a version, such as 18.20.4.`);
  const declared = {
    ...(spec.command != null && { command: checkCommand(spec.command, 'command') }),
    ...(version && { version }),
  };

  const write = await prepareWrite(finder, container, path);
  const added = await writer.write((draft) => {
    register(draft, write(draft), fields, declared);
    // Write again to apply the declared values.
    return write(draft);
  });
  await finder.which(container, added.facts.command, 0);
  return added.id;
}

export async function addTool(finder: Finder, spec: ToolSpec, fields: RegistrationFields): Promise<string> {
  const facts = { kind: spec.kind ?? 'tool', requirements: checkRequirements(spec.requirements) };
  const tool = await finder.services.changelog.write((draft) =>
    register(draft, draft.upsert({ type: 'tool', key: newId(), runtimeId: null, facts, edges: [] }), fields),
  );
  await whereCanRun(finder, facts.requirements, null, DEFAULT_MAX_AGE_SECONDS);
  return tool.id;
}

async function prepareWrite(
  finder: Finder,
  container: Container | undefined,
  path: string,
): Promise<(draft: Draft) => Executable> {
  if (container && finder.isDeclared(container)) {
    return (draft) =>
      putExecutable(draft, { host: '', container }, { ...UNREAD, path, command: posix.basename(path) });
  }
  const found = await finder.read(container, path);
  if ('write' in found) return found.write;
  throw found.reason
    ? badInput('path', found.reason)
    : new PortolanError('NOT_FOUND', `There is nothing at ${path}.`, { field: 'path' });
}
