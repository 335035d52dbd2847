// Turns the paths that a model names into the parts of a snapshot to restore.
import { posix } from 'node:path';
import { relativeWithin } from '../derive/paths.js';
import { badInput } from '../model/errors.js';
import type { Domain, Sandbox } from './sandboxes.js';
import type { Request } from './tool.js';

interface Selection {
  readonly boundaryId: string;
  readonly paths?: readonly string[];
}

interface View {
  readonly container: { readonly id: string } | null;
  readonly path: string;
  readonly mount: {
    readonly target: string;
    readonly subpath: string | null;
    readonly volume: { readonly displayName: string } | null;
  } | null;
}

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

/** Each text is a host path, `NAME` or `NAME:PATH`. One in a container may lie in a volume or directory that is mounted there. */
export async function resolveSelections(
  request: Request,
  sandbox: Sandbox,
  domains: readonly Domain[],
  texts: readonly string[],
): Promise<Selection[]> {
  const kept = domains.filter(({ strategy }) => strategy !== 'NONE');
  const named = (name: string | undefined): Domain | undefined =>
    kept.find(({ displayName }) => displayName === name);
  const onHost = (path: string): [Domain | undefined, string] => {
    const directory = kept.find(
      ({ displayName }) =>
        displayName.startsWith('/') && relativeWithin(displayName, posix.resolve(path)) !== null,
    );
    return [directory, relativeWithin(directory?.displayName ?? '', posix.resolve(path)) ?? ''];
  };
  const locate = async (text: string): Promise<[Domain | undefined, string]> => {
    if (text.startsWith('/')) return onHost(text);
    const [, name = text, path] = /^([^:]*):(.+)$/s.exec(text) ?? [];
    const container = sandbox.containers.find(
      ({ containerName, service }) => containerName === name || (service === name && !named(name)),
    );
    if (!container || path === undefined) return [named(container?.containerName ?? name), path ?? ''];
    const { pathViews } = await request<{ pathViews: View[] }>(
      'query ($path: String!, $container: String) { pathViews(path: $path, container: $container) { container { id } path mount { target subpath volume { displayName } } } }',
      { path, container: container.id },
    );
    const [own, host] = [
      pathViews.find((view) => view.container?.id === container.id),
      pathViews.find((view) => !view.container),
    ];
    if (!own?.mount) return [named(container.containerName), own?.path ?? path];
    const volume = named(own.mount.volume?.displayName);
    if (!volume) return host ? onHost(host.path) : [undefined, ''];
    return [
      volume,
      posix
        .join(own.mount.subpath ?? '', relativeWithin(own.mount.target, own.path) ?? '')
        .replace(/^\.$/, ''),
    ];
  };

  const paths = new Map<string, string[]>();
  for (const text of texts) {
    const [domain, path] = await locate(text.trim());
    if (!domain)
      throw badInput(
        'paths',
        `${JSON.stringify(text)} is in nothing that is kept. That is ${kept.map(({ displayName }) => displayName).join(', ')}.`,
      );
    paths.set(domain.boundaryId, [...(paths.get(domain.boundaryId) ?? []), path]);
  }
  return [...paths].map(([boundaryId, all]) =>
    all.includes('') ? { boundaryId } : { boundaryId, paths: all },
  );
}
