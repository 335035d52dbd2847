// A container's files, through its engine. An engine resolves each mount's source again for every read, so the sources
// that a container could have replaced with a link are checked around each one.
import { posix } from 'node:path';
import { isEngineOnly, mountMappingOf, mountsOf } from '../derive/mount-mappings.js';
import { parentsOf, relativeWithin } from '../derive/paths.js';
import { wrapCalls, type FileReader } from '../engines/files.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import { nullIfUnreadable, PortolanError } from '../model/errors.js';
import { isA, type Container, type Mount } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { resolveSource, writersOf } from '../sync/redirected-sources.js';

export function redirectedError(source: string): PortolanError {
  return new PortolanError(
    'FORBIDDEN',
    `The mount source ${source} now leads elsewhere, through a symbolic link that a container could have made. It is not followed.`,
  );
}

export function openContainerFiles(services: Services, container: Container): FileReader {
  const { graph } = services.changelog;
  const host = hostOf(graph, container) ?? '';
  const isExposed = (path: string): boolean =>
    parentsOf(path).some((parent) => parent !== '/' && writersOf(graph, host, parent).length > 0);
  const exposed = mountsOf(graph, container).filter((mount) => {
    const { path = '/' } = mountMappingOf(graph, mount)?.storage ?? {};
    return isExposed(path) || (mount.facts.mountType === 'bind' && isExposed(mount.facts.source));
  });
  const files = openUnchecked(services, container);
  if (exposed.length === 0) return files;
  const check = (): Promise<unknown> =>
    Promise.all(exposed.map((mount) => checkSource(services, host, mount)));
  return wrapCalls(files, async (call) => {
    await check();
    return call().finally(check);
  });
}

function openUnchecked({ watchers }: Services, { runtimeId, facts, missing }: Container): FileReader {
  if (missing) throw new PortolanError('NOT_FOUND', `The container ${facts.containerName} is missing.`);
  const files = watchers.connectionTo(runtimeId).engine.openFiles?.(facts.containerId ?? '');
  if (!files) throw new PortolanError('UNSUPPORTED', "Its engine cannot read a container's files.");
  return files;
}

async function checkSource(services: Services, host: string, mount: Mount): Promise<void> {
  const { graph } = services.changelog;
  const storage = mountMappingOf(graph, mount)?.storage;
  if (!storage) return;
  const source = mount.facts.mountType === 'bind' ? mount.facts.source : storage.path;
  const isWritable = (directory: string): boolean => writersOf(graph, host, directory).length > 0;
  const isLocal = services.host.is(host) && !isEngineOnly(storage);
  const resolved =
    isLocal && (await resolveSource(services.host.files, source, isWritable).catch(nullIfUnreadable));
  const isRedirected = resolved
    ? !!resolved.suspectLink && resolved.path !== storage.path
    : await hasLinkInWritersView(services, host, source);
  if (isRedirected) throw redirectedError(source);
}

/** For a source that the server cannot see itself: asks a container that has each directory above it. */
async function hasLinkInWritersView(services: Services, host: string, source: string): Promise<boolean> {
  const { graph } = services.changelog;
  for (const parent of parentsOf(source).slice(0, -1)) {
    const writer = writersOf(graph, host, parent).find(
      (each) => isA(each, 'container-mount') && services.watchers.isConnected(each.runtimeId ?? ''),
    );
    const container = writer && containerOf(graph, writer);
    if (!container || !isA(writer, 'container-mount')) continue;
    const files = openUnchecked(services, container);
    let path = writer.facts.target;
    for (const name of relativeWithin(parent, source)?.split('/') ?? []) {
      // In a stopped container, Podman shows such a link only in a listing.
      const found =
        (await files.stat(posix.join(path, name))) ??
        (await files.list(path))?.find((each) => each.name === name);
      if (found?.kind === 'link') return true;
      path = posix.join(path, name);
    }
  }
  return false;
}
