import { posix } from 'node:path';
import { checkPath } from '../derive/paths.js';
import { checkCommand, checkRequirements } from '../derive/versions.js';
import { findContainer, required } from '../graph/refs.js';
import type { Draft } from '../ledger/draft.js';
import { badInput, PortolanError } from '../model/errors.js';
import { newId } from '../model/ids.js';
import type { Container, Executable, Resource } from '../model/resource.js';
import type { ToolKind } from '../model/vocabulary.js';
import { optionalText, register, type Labelling } from '../registry/registration.js';
import { DEFAULT_MAX_AGE_SECONDS, type Finder } from './finder.js';
import { whereCanRun } from './placements.js';
import { putExecutable } from './rows.js';

export interface ExecutableSpec {
  readonly path: string;
  readonly command?: string | null;
  readonly version?: string | null;
  readonly container?: string | null;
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

export async function addExecutable(
  finder: Finder,
  spec: ExecutableSpec,
  labelling: Labelling,
): Promise<Resource> {
  const { ledger } = finder.workplace;
  const container =
    spec.container == null
      ? undefined
      : required(findContainer(ledger.graph, spec.container), 'container', spec.container);
  const path = posix.resolve(checkPath(spec.path, 'path', container?.facts.workingDir));
  const version = optionalText(spec.version, 'version')?.replace(/^v(?=\d)/i, '');
  if (version && !/^(go)?\d/.test(version))
    throw badInput('version', `${JSON.stringify(version)} is not a version, such as 18.20.4.`);
  const declared = {
    ...(spec.command != null && { command: checkCommand(spec.command, 'command') }),
    ...(version && { version }),
  };

  const write = await writerFor(finder, container, path);
  const added = await ledger.write((draft) => {
    register(draft, write(draft), labelling, declared);
    // Again, now with what was declared.
    return write(draft);
  });
  await finder.which(container, added.facts.command, 0);
  return added;
}

export async function addTool(finder: Finder, spec: ToolSpec, labelling: Labelling): Promise<Resource> {
  const facts = { kind: spec.kind ?? 'tool', requirements: checkRequirements(spec.requirements) };
  const tool = await finder.workplace.ledger.write((draft) =>
    register(
      draft,
      draft.observe({ type: 'tool', key: newId(), runtimeId: null, facts, edges: [] }),
      labelling,
    ),
  );
  await whereCanRun(finder, facts.requirements, null, DEFAULT_MAX_AGE_SECONDS);
  return tool;
}

async function writerFor(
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
