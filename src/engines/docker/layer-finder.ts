// Finds a container's overlay upper directory.
import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { nullIfMissing } from '../http.js';
import type { IdMap, OverlayMount, WritableLayer } from '../snapshot-driver.js';
import { libpod, LONG_CALL, nullIfRefused, type DockerApi } from './client.js';
import { inspectContainer, runStateOf, type Details } from './container-config.js';
import type { Dialect } from './handshake.js';
import { readIdMap } from './podman-namespaces.js';

type ListMounts = () => Promise<OverlayMount[]>;
type Directories = Pick<WritableLayer, 'path' | 'lowerPaths'>;

const PodmanInfo = z.object({ store: z.object({ graphOptions: z.looseObject({}).nullish() }) });

const LAST_ID = 2 ** 32 - 1;
const UNMOUNT_POLLS = 100;
const POLL_MS = 20;

export class LayerFinder {
  readonly #api: DockerApi;
  readonly #dialect: Dialect;
  /** A container keeps its directory for life. */
  readonly #snapshots = new LRUCache<string, Directories>({ max: 1000 });
  #hasMountProgram: boolean | undefined;

  constructor(api: DockerApi, dialect: Dialect) {
    this.#api = api;
    this.#dialect = dialect;
  }

  async find(details: Details, listMounts: ListMounts): Promise<WritableLayer | null> {
    const { storage, isRootless } = this.#dialect;
    const { inspect, native } = details;
    if (!storage || native?.Rootfs) return null;
    const directories =
      inspect.Driver === 'overlayfs'
        ? await this.#findSnapshot(
            inspect.Id,
            posix.join(storage.root, 'rootfs/overlayfs', inspect.Id),
            listMounts,
          )
        : await this.#findGraphLayer(details, storage.status);
    if (!directories) return null;
    const idMap = native ? await readIdMap(this.#api, native) : this.#remappingOf(details, storage.root);
    return { ...directories, xattrPrefix: isRootless ? 'user.overlay.' : 'trusted.overlay.', idMap };
  }

  async #findGraphLayer(
    { inspect, native }: Details,
    status: ReadonlyMap<string, string>,
  ): Promise<Directories | null> {
    const { UpperDir, LowerDir } = inspect.GraphDriver?.Data ?? {};
    if (!/^overlay2?$/.test(inspect.Driver ?? '') || !UpperDir?.startsWith('/')) return null;
    if (native && (await this.#usesMountProgram(status))) return null;
    return {
      path: UpperDir,
      lowerPaths: LowerDir?.split(':').map((path) => posix.resolve(UpperDir, '../..', path)) ?? [],
    };
  }

  async #usesMountProgram(status: ReadonlyMap<string, string>): Promise<boolean> {
    // Podman reports either only of the kernel's overlay.
    if (status.get('Native Overlay Diff') === 'true' || status.get('Using metacopy') === 'true') return false;
    // Without root it falls back to fuse-overlayfs, with no option to show for it.
    if (this.#dialect.isRootless) return true;
    if (this.#hasMountProgram === undefined) {
      const info = await nullIfRefused(this.#api.requestJson(PodmanInfo, libpod('GET', '/info')));
      this.#hasMountProgram =
        !info || Object.keys(info.store.graphOptions ?? {}).some((name) => name.endsWith('mount_program'));
    }
    return this.#hasMountProgram;
  }

  /** With the containerd image store, only the mount tells. */
  async #findSnapshot(
    containerId: string,
    mountPoint: string,
    listMounts: ListMounts,
  ): Promise<Directories | null> {
    const known = this.#snapshots.get(containerId);
    if (known) return known;
    const listOwn: ListMounts = async () =>
      (await listMounts()).filter((mount) => mount.mountPoint === mountPoint);
    const current = await inspectContainer(this.#api, containerId);
    if (!current) return null;
    const whileRunning = runStateOf(current) === 'stopped' ? [] : await listOwn();
    const found = directoriesOf(
      whileRunning.length > 0 ? whileRunning : await this.#listWhileExporting(containerId, listOwn),
    );
    if (found) this.#snapshots.set(containerId, found);
    return found;
  }

  /** An export mounts a stopped container for as long as it is unread. */
  async #listWhileExporting(containerId: string, listOwn: ListMounts): Promise<OverlayMount[]> {
    const reply = await nullIfMissing(
      this.#api.open((docker) => docker.getContainer(containerId).export(), LONG_CALL),
    );
    if (!reply) return [];
    reply.on('error', () => {});
    const mounts = await listOwn().finally(() => reply.destroy());
    // The caller would otherwise take this mount for someone else's.
    for (let polls = 0; mounts.length > 0 && polls < UNMOUNT_POLLS && (await listOwn()).length > 0; polls++)
      await sleep(POLL_MS);
    return mounts;
  }

  /** With `userns-remap`, Docker's directory is named after the first uid and gid. It does not tell the length. */
  #remappingOf({ inspect }: Details, root: string): IdMap | null {
    const [uid, gid] = /\/(\d+)\.(\d+)$/.exec(root)?.slice(1).map(Number) ?? [];
    if (
      !this.#dialect.remapsUsers ||
      inspect.HostConfig.UsernsMode === 'host' ||
      uid === undefined ||
      gid === undefined
    )
      return null;
    return { uids: [[0, uid, LAST_ID - uid]], gids: [[0, gid, LAST_ID - gid]] };
  }
}

/** Null unless all agree on a directory of containerd's overlay snapshotter. */
function directoriesOf(mounts: readonly OverlayMount[]): Directories | null {
  const valuesOf = ({ options }: OverlayMount, name: string): string[] =>
    options.flatMap((option) => (option.startsWith(`${name}=`) ? [option.slice(name.length + 1)] : []));
  const [first] = mounts;
  const [path] = first ? valuesOf(first, 'upperdir') : [];
  if (!first || !path || !/^\/.*\/snapshots\/\d+\/fs$/.test(path)) return null;
  if (mounts.some((mount) => valuesOf(mount, 'upperdir').join() !== path)) return null;
  const lower = [
    ...valuesOf(first, 'lowerdir').flatMap((list) => list.split(':')),
    ...valuesOf(first, 'lowerdir+'),
  ];
  // containerd shortens a long list to paths within `snapshots`.
  return { path, lowerPaths: lower.map((each) => posix.resolve(path, '../..', each)) };
}
