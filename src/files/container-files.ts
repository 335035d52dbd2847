// A container's files, through its engine. An engine resolves each mount's source again for every read, so the sources
// that a container could have replaced with a link are checked: around each read on the server's own host, and else before the first.
import { posix } from 'node:path';
import { isEngineOnly, isOnHost, mountMappingOf, mountsOf } from '../derive/mount-mappings.js';
import { parentsOf, relativeWithin } from '../derive/paths.js';
import { resolveLinks, wrapCalls, type FileReader, type FileStat } from '../engines/files.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import { nullIfUnreadable, PortolanError } from '../model/errors.js';
import { isA, type Container } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { resolveSource, writableSince, writersOf } from '../sync/redirected-sources.js';

interface Source {
  readonly host: string;
  readonly given: string;
  /** As the graph has it. */
  readonly resolved: string;
  readonly isLocal: boolean;
}

const SOME_DIRECTORY: FileStat = { kind: 'directory', size: 0, mode: 0, stamp: '', linkTarget: null };

export function redirectedError(source: string): PortolanError {
  return new PortolanError(
    'FORBIDDEN',
    `The mount source ${source} now leads elsewhere, through a symbolic link that a container could have made. It is not followed.`,
  );
}

export function openContainerFiles(services: Services, container: Container): FileReader {
  const { graph } = services.changelog;
  const host = hostOf(graph, container) ?? '';
  const files = openUnchecked(services, container);
  const sources = mountsOf(graph, container).flatMap((mount): Source[] => {
    const storage = mountMappingOf(graph, mount)?.storage;
    if (!storage || (!isOnHost(storage) && !isEngineOnly(storage))) return [];
    const given = mount.facts.mountType === 'bind' ? mount.facts.source : storage.path;
    return [{ host, given, resolved: storage.path, isLocal: services.host.is(host) && isOnHost(storage) }];
  });
  if (sources.length === 0) return files;
  const hasWriter = (path: string): boolean =>
    parentsOf(path)
      .slice(0, -1)
      .some((parent) => writersOf(graph, host, parent).length > 0);
  const exposed = sources.filter(
    ({ given, resolved, isLocal }) => isLocal && (hasWriter(given) || hasWriter(resolved)),
  );
  const check = (all: readonly Source[]): Promise<unknown> =>
    Promise.all(all.map((source) => checkSource(services, source)));
  let firstCheck: Promise<unknown> | undefined;
  return wrapCalls(files, async (call) => {
    await (firstCheck ??= check(sources));
    await check(exposed);
    return call().finally(() => check(exposed));
  });
}

function openUnchecked({ watchers }: Services, { runtimeId, facts, missing }: Container): FileReader {
  if (missing) throw new PortolanError('NOT_FOUND', `The container ${facts.containerName} is missing.`);
  const files = watchers.connectionTo(runtimeId).engine.openFiles?.(facts.containerId ?? '');
  if (!files) throw new PortolanError('UNSUPPORTED', "Its engine cannot read a container's files.");
  return files;
}

async function checkSource(services: Services, source: Source): Promise<void> {
  const { changelog, host } = services;
  const findWritableSince = (directory: string): number =>
    writableSince(changelog.graph, source.host, directory);
  const now =
    source.isLocal &&
    (await resolveSource(host.files, source.given, findWritableSince).catch(nullIfUnreadable));
  const isRedirected = now
    ? now.path !== source.resolved &&
      (!!now.suspectLink || (await resolveLinks(host.files, source.resolved)).path !== source.resolved)
    : await leadsOutInWritersView(services, source);
  if (isRedirected) throw redirectedError(source.given);
}

/** For a source that the server cannot see itself: asks a container that has each directory above it. */
async function leadsOutInWritersView(services: Services, { host, given }: Source): Promise<boolean> {
  const { graph } = services.changelog;
  for (const parent of parentsOf(given).slice(0, -1)) {
    const writer = writersOf(graph, host, parent).find(
      (each) => isA(each, 'container-mount') && services.watchers.isConnected(each.runtimeId ?? ''),
    );
    const container = writer && containerOf(graph, writer);
    if (!container || !isA(writer, 'container-mount')) continue;
    const files = openUnchecked(services, container);
    const stat = async (hostPath: string): Promise<FileStat | null> => {
      const relative = relativeWithin(parent, hostPath);
      if (!relative) return SOME_DIRECTORY;
      const path = posix.join(writer.facts.target, relative);
      const found = await files.stat(path);
      if (found && found.kind !== 'link') return found;
      // Only a listing has a link's target as it was written. In a stopped container, Podman shows the link nowhere else.
      return (
        (await files.list(posix.dirname(path)))?.find(({ name }) => name === posix.basename(path))?.stat ??
        found
      );
    };
    if (
      (await resolveSource({ stat }, given, (directory) => (directory === parent ? 0 : Infinity))).suspectLink
    )
      return true;
  }
  return false;
}
