// Turns the paths that a model names into the parts of a snapshot to restore.
import { posix } from 'node:path';
import { relativeWithin } from '../derive/paths.js';
import { badInput } from '../model/errors.js';
import { locate, selectionsOf, type Location, type Selection } from './locate.js';
import type { Domain, Sandbox } from './sandboxes.js';
import type { Request } from './tool.js';

/** As `diff` shows a change. A fork's copy of a directory has a host path that tells a model nothing. */
export function formatPath(
  { isFork, containers }: Sandbox,
  { displayName }: Pick<Domain, 'displayName'>,
  path: string,
): string {
  if (!displayName.startsWith('/')) return `${displayName}:${path}`;
  const hostPath = posix.join(displayName, path);
  for (const { containerName, service, mounts } of isFork ? containers : [])
    for (const { source, target } of mounts) {
      const rest = relativeWithin(source, hostPath);
      const isOnlyReplica = containers.filter((each) => each.service === service).length === 1;
      if (rest !== null) return `${(isOnlyReplica && service) || containerName}:${posix.join(target, rest)}`;
    }
  return hostPath;
}

/** Each text is a host path, `NAME` or `NAME:PATH`. */
export async function resolveSelections(
  request: Request,
  sandbox: Sandbox,
  { id, domains }: { id: string; domains: readonly Domain[] },
  texts: readonly string[],
): Promise<Selection[]> {
  const kept = domains.filter(({ strategy }) => strategy !== 'NONE');
  const idOf = (name: string): string | undefined =>
    kept.find(({ displayName }) => displayName === name)?.boundaryId;
  const parse = (text: string): Location | undefined => {
    if (text.startsWith('/'))
      return kept.flatMap(({ boundaryId, displayName }) => {
        const path = displayName.startsWith('/') ? relativeWithin(displayName, posix.resolve(text)) : null;
        return path === null ? [] : { boundaryId, path };
      })[0];
    const [, name = text, path = null] = /^([^:]*):(.+)$/s.exec(text) ?? [];
    const container = sandbox.containers.find(({ service }) => service === name);
    const boundaryId = idOf(name) ?? idOf(container?.containerName ?? '');
    const workingDir = sandbox.containers.find(
      ({ containerName }) => idOf(containerName) === boundaryId,
    )?.workingDir;
    return boundaryId
      ? { boundaryId, path: path && workingDir ? posix.resolve(workingDir, path) : path }
      : undefined;
  };

  const locations: Location[] = [];
  for (const text of texts) {
    const location = parse(text.trim());
    if (!location)
      throw badInput(
        'paths',
        `${JSON.stringify(text)} is in nothing that is kept. That is ${kept.map(({ displayName }) => displayName).join(', ')}.`,
      );
    locations.push(...(await locate(request, id, location)));
  }
  return selectionsOf(locations);
}
