// The rows of executables: in a container's exec-env, or in a host's directory.
import { posix } from 'node:path';
import { hostSpace } from '../derive/mount-mappings.js';
import { putOnHost } from '../files/rows.js';
import type { GraphReader } from '../graph/graph.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { PortolanError } from '../model/errors.js';
import type { ExecutableFacts } from '../model/facts.js';
import { containedIn } from '../model/link.js';
import { isA, naturalKey, type Container, type Executable } from '../model/resource.js';

export interface ExecLocation {
  readonly host: string;
  readonly container: Container | undefined;
}

export function executablesIn(graph: GraphReader, { host, container }: ExecLocation): Executable[] {
  if (!container) return graph.ofType('executable').filter(({ facts }) => facts.host === host);
  return dependentsOfType(graph, container.id, 'container-exec-env').flatMap(({ id }) =>
    dependentsOfType(graph, id, 'executable'),
  );
}

/** `directory` is a host executable's directory, with links resolved. Declared values override `facts`. */
export function putExecutable(
  draft: Draft,
  { host, container }: ExecLocation,
  facts: Omit<ExecutableFacts, 'host'>,
  directory = posix.dirname(facts.path),
): Executable {
  const now = container && draft.get(container.id);
  const isSame = isA(now, 'container-instance') && now.facts.containerId === container?.facts.containerId;
  const parent = container
    ? isSame && dependentsOfType(draft, now.id, 'container-exec-env')[0]
    : putOnHost(draft, host, 'fs-directory', directory);
  if (!parent) throw new PortolanError('NOT_FOUND', 'The container was removed meanwhile.');

  const key = naturalKey(container?.id ?? hostSpace(host), 'executable', facts.path);
  const { command = facts.command, version } = draft.byKey(key)?.declared ?? {};
  return draft.upsert({
    type: 'executable',
    key,
    runtimeId: parent.runtimeId,
    facts: {
      ...facts,
      host: container ? null : host,
      command,
      ...(version && { version, versionSource: 'declared' }),
    },
    edges: [containedIn(parent.id)],
  });
}
