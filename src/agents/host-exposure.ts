// Finds the ways in which a command in a sandbox could change something that a rollback would not undo.
import { targetOf } from '../containers/targets.js';
import { sourcesBelow } from '../derive/bind-sources.js';
import { contains, overlap, placeOf, volumePlaceOf } from '../derive/boundaries.js';
import { hostSpace, mountsOf } from '../derive/mount-mappings.js';
import { isWithin } from '../derive/paths.js';
import type { Privileges } from '../engines/control.js';
import type { GraphReader } from '../graph/graph.js';
import { containerOf } from '../graph/inherited-state.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Place } from '../model/facts.js';
import type { Container, Mount } from '../model/resource.js';
import { helperNameOf } from '../snapshots/access/helpers.js';
import { placesOf } from '../snapshots/affected-resources.js';
import { findInnerMountWarnings } from '../snapshots/capture/warnings.js';
import type { SnapshotContext } from '../snapshots/context.js';
import { isInForkCopies } from '../snapshots/forks/paths.js';
import type { Sandbox, Snapshot } from '../snapshots/records.js';
import { containersOfSandbox } from '../snapshots/sandbox-containers.js';
import { findByLocalName } from '../sync/container-rows.js';
import { findSocket, listBoundSockets } from './sockets.js';

/** Through these a process reaches the kernel, devices or services, whether or not it may write. */
const SYSTEM_DIRECTORIES = ['/proc', '/sys', '/dev', '/run', '/var/run'];

/** Each is a sentence. `peers` are all sandboxes of the token. It asks the engine, and throws where that cannot answer. */
export async function findHostExposures(
  context: SnapshotContext,
  sandbox: Sandbox,
  peers: readonly Sandbox[],
): Promise<string[]> {
  const { graph } = context.changelog;
  const base = context.records.allServers.readySnapshot(sandbox.baseId);
  if (!base) return ['Its base snapshot is gone.'];
  const containers = containersOfSandbox(graph, context.records.allServers, sandbox);
  const mounts = containers.flatMap((container) => mountsOf(graph, container));
  const engineSockets = graph
    .ofType('container-runtime')
    .flatMap(({ facts }) => (context.host.is(facts.host) && facts.socketPath) || []);
  const check: MountCheck = {
    context,
    sandbox,
    members: peers.flatMap((each) => containersOfSandbox(graph, context.records.allServers, each)),
    kept: placesOf(context, base.domains),
    boundSockets: await listBoundSockets(context.host, engineSockets),
  };
  const describeMount = async (mount: Mount): Promise<string[]> => {
    const reason = await findMountExposure(check, mount);
    return reason
      ? [`${mount.facts.target} in ${containerOf(graph, mount)?.facts.containerName} ${reason}.`]
      : [];
  };
  const found = await Promise.all([
    // What a fork excludes lies in its own copies, which a discard removes.
    findUnkeptParts(context, sandbox.fork ? { ...base, exclude: [] } : base),
    ...containers.map((container) => findPrivileges(context, container, containers)),
    ...mounts.map(describeMount),
  ]);
  return [...found.flat(), ...describeNestedSources(graph, mounts)];
}

/** An engine follows links in a mount's source at each start, also for a container outside the sandbox. */
function describeNestedSources(graph: GraphReader, mounts: readonly Mount[]): string[] {
  const writable = mounts.flatMap((mount) => (!mount.facts.readOnly && placeOf(graph, mount)) || []);
  // A link then leads only to what the sandbox can write anyway, and nothing can replace the volume's own directory.
  const staysInSandbox = (mount: Mount): boolean => {
    const volume = volumePlaceOf(graph, mount);
    if (!volume) return false;
    const holders = writable.filter((each) => contains(each, volume));
    return holders.length > 0 && holders.every((each) => contains(volume, each));
  };
  return writable
    .flatMap((each) => sourcesBelow(graph, each))
    .filter(({ mount }) => !staysInSandbox(mount))
    .map(
      ({ container, mount }) =>
        `${mount.facts.target} in ${container.facts.containerName} comes from inside a writable mount, where it could be replaced by a link to any path of the host. Keep it in a directory outside that mount, or use a fork.`,
    );
}

async function findUnkeptParts(
  context: SnapshotContext,
  { domains, exclude = [] }: Snapshot,
): Promise<string[]> {
  const innerMounts = await Promise.all(domains.map((domain) => findInnerMountWarnings(context, domain, [])));
  return [
    ...(exclude.length > 0
      ? [
          `What matches ${exclude.join(', ')} is excluded, and so is not kept. Exclude nothing, or use a fork.`,
        ]
      : []),
    ...innerMounts.flat().map(({ message }) => message),
  ];
}

/** Of the container, or of another on its engine. Null if that is gone, or the engine does not tell. */
export function readPrivileges(
  context: SnapshotContext,
  container: Container,
  otherId?: string,
): Promise<Privileges | null> {
  const { engine, containerId } = targetOf(context, container);
  return context.helpers.withName(
    async (name) => (await engine.control.readPrivileges?.(otherId ?? containerId, name)) ?? null,
  );
}

/** Those of the containers whose namespaces it shares count too. */
async function findPrivileges(
  context: SnapshotContext,
  container: Container,
  members: readonly Container[],
): Promise<string[]> {
  const name = container.facts.containerName;
  if (!targetOf(context, container).engine.control.readPrivileges)
    return [`The privileges of ${name} are known only on Docker and Podman.`];
  const { reasons = [], providerIds = [] } = (await readPrivileges(context, container)) ?? {};
  const sentences = reasons.map((reason) => `${name} ${reason}.`);
  for (const providerId of providerIds) {
    if (members.some(({ facts }) => facts.containerId === providerId)) continue;
    const provider = await readPrivileges(context, container, providerId);
    const providerName =
      findByLocalName(context.changelog.graph, container.runtimeId ?? '', 'container-instance', providerId)
        ?.facts.containerName ?? providerId;
    const isOwnPod = provider?.podMemberIds?.every((id) =>
      members.some(({ facts }) => facts.containerId === id),
    );
    if (isOwnPod)
      sentences.push(...(provider?.reasons ?? []).map((reason) => `The pod of ${name} ${reason}.`));
    else sentences.push(`${name} shares a namespace with ${providerName}, which reaches beyond the sandbox.`);
  }
  return sentences;
}

interface MountCheck {
  readonly context: SnapshotContext;
  readonly sandbox: Sandbox;
  readonly members: readonly Container[];
  readonly kept: readonly Place[];
  readonly boundSockets: readonly string[];
}

/** A clause. */
async function findMountExposure(
  { context, sandbox, members, kept, boundSockets }: MountCheck,
  mount: Mount,
): Promise<string | undefined> {
  const { host, ownPaths, changelog } = context;
  const { mountType, readOnly, source } = mount.facts;
  if (mountType === 'tmpfs' || (mountType === 'other' && readOnly)) return undefined;
  const place = placeOf(changelog.graph, mount);
  const isOnThisHost = place?.space === hostSpace(host.name);
  const volume = changelog.graph.get(place?.space ?? '');
  if (!place || !(isOnThisHost || volume)) return `shows ${source}, which this server cannot examine`;

  if (isOnThisHost) {
    const local = host.toLocalPath(place.path);
    const isOwnCopy = isInForkCopies(context, sandbox.id, place.path);
    if (!isOwnCopy && ownPaths.some((own) => isWithin(own, local) || isWithin(local, own)))
      return "shows Portolan's own data";
    // A socket in a fork's own copy is the fork's, unless a process of the host has bound it.
    const socket = isOwnCopy
      ? boundSockets.find((each) => isWithin(place.path, each))
      : await findSocket(host, place.path, boundSockets);
    if (socket) return `shows the socket ${socket}`;
    if (
      SYSTEM_DIRECTORIES.some(
        (path) => overlap(place, { ...place, path }) && !/^\/(dev\/shm|run\/media)\/./.test(place.path),
      )
    )
      return `shows the host's ${place.path}`;
  } else {
    const outsider = dependentsOfType(changelog.graph, place.space, 'container-mount')
      .filter(({ facts }) => !facts.readOnly)
      .map((each) => containerOf(changelog.graph, each))
      .find((each) => each && !each.missing && each.facts.pid !== null && !isHelperOrMember(each, members));
    if (outsider)
      return `is shared with ${outsider.facts.containerName}, which is outside the sandbox and may have a socket there`;
  }
  return readOnly || kept.some((each) => contains(each, place)) ? undefined : 'is writable, and is not kept';
}

function isHelperOrMember(container: Container, members: readonly Container[]): boolean {
  return helperNameOf(container) !== null || members.some(({ id }) => id === container.id);
}
