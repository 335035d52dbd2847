// An engine snapshot is a native LXD snapshot, named `portolan-NAME`. Those of instances and of volumes work alike.
import { z } from 'zod';
import type { Labels } from '../../model/facts.js';
import { nullIfMissing, route } from '../http.js';
import { LONG_TIMEOUT_MS } from '../snapshot-driver.js';
import { labels, listOf, parseJson } from '../reply-schemas.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import type { LxdClient, Request } from './client.js';
import { pathOf, type InstanceName } from './instances.js';
import type { VolumeName } from './inventory.js';

/** Without an explicit expiry, `snapshots.expiry` would delete the snapshot. */
const NEVER_EXPIRES = '0001-01-01T00:00:00Z';

const Settings = z.object({ config: labels, devices: z.record(z.string(), z.unknown()).nullish() });
const IdMap = listOf(
  z.object({
    Isuid: z.boolean(),
    Isgid: z.boolean(),
    Hostid: z.number(),
    Nsid: z.number(),
    Maprange: z.number(),
  }),
);

type Names = Pick<TarEntry['header'], 'name' | 'linkname'>;

export const lxdSnapshotNameOf = (snapshotName: string): string => `portolan-${snapshotName}`;

/** An instance or a custom volume. */
export class SnapshotSource {
  private constructor(
    readonly client: LxdClient,
    readonly project: string,
    readonly path: string,
    /** Where a backup has its files, and the setting that says how their owners are shifted on disk. */
    readonly layout: { readonly root: string; readonly idMap: string },
  ) {}

  static instance(client: LxdClient, name: InstanceName): SnapshotSource {
    return new SnapshotSource(client, name.project, pathOf(name), {
      root: 'backup/container/rootfs',
      idMap: 'volatile.last_state.idmap',
    });
  }

  static volume(client: LxdClient, { project, pool, name }: VolumeName): SnapshotSource {
    const path = route`/1.0/storage-pools/${pool}/volumes/custom/${name}`;
    return new SnapshotSource(client, project, path, { root: 'backup/volume', idMap: 'volatile.idmap.last' });
  }

  perform(method: Request['method'], subpath: string, body?: object): Promise<void> {
    return this.client.perform(this.path + subpath, { method, body, query: { project: this.project } });
  }

  async listSnapshots(): Promise<string[]> {
    const urls = await nullIfMissing(
      this.client.requestJson(`${this.path}/snapshots`, listOf(z.string()), {
        query: { project: this.project },
      }),
    );
    return (urls ?? []).map((url) => decodeURIComponent(url.split('?')[0]?.split('/').at(-1) ?? ''));
  }

  readSnapshotSettings(snapshotName: string): Promise<z.infer<typeof Settings>> {
    return this.client.requestJson(
      this.path + route`/snapshots/${lxdSnapshotNameOf(snapshotName)}`,
      Settings,
      {
        query: { project: this.project },
      },
    );
  }

  async hasSnapshot(snapshotName: string): Promise<boolean> {
    return (await this.listSnapshots()).includes(lxdSnapshotNameOf(snapshotName));
  }

  capture(name: string): Promise<void> {
    return this.perform('POST', '/snapshots', { name: lxdSnapshotNameOf(name), expires_at: NEVER_EXPIRES });
  }

  rewind(snapshotName: string): Promise<void> {
    return this.perform('PUT', '', { restore: lxdSnapshotNameOf(snapshotName) });
  }

  async deleteSnapshots(snapshotNames: readonly string[]): Promise<void> {
    const matching = (await this.listSnapshots()).filter((name) =>
      snapshotNames.some((snapshotName) => lxdSnapshotNameOf(snapshotName) === name),
    );
    for (const name of matching) await nullIfMissing(this.perform('DELETE', route`/snapshots/${name}`));
  }

  async remove(): Promise<void> {
    await nullIfMissing(this.perform('DELETE', ''));
  }

  /** Exports through a backup, which expires if a crash leaves it behind. Owners are as the container sees them. */
  async *export(backup: string): AsyncGenerator<TarEntry, void> {
    const [{ root, idMap }, query] = [this.layout, { project: this.project }];
    const { config } = await this.client.requestJson(this.path, Settings, { query });
    const unshift = createIdUnshifter(config, idMap);
    const expires_at = new Date(Date.now() + LONG_TIMEOUT_MS).toISOString();
    await this.perform('POST', '/backups', {
      name: backup,
      expires_at,
      instance_only: true,
      volume_only: true,
      compression_algorithm: 'none',
    });
    try {
      for await (const { header, content, exact } of readTarEntries(
        this.client.download(`${this.path}/backups/${backup}/export`, { query }),
      )) {
        if (!`${header.name}/`.startsWith(`${root}/`)) continue;
        const fromRoot = ({ name, linkname }: Names): Names => ({
          name: name.replace(root, '.'),
          linkname: header.type === 'link' ? linkname.replace(root, '.') : linkname,
        });
        const owners = { uid: unshift('Isuid', header.uid), gid: unshift('Isgid', header.gid) };
        yield {
          header: { ...header, ...owners, ...fromRoot(header) },
          content,
          exact: exact && { ...exact, ...fromRoot(exact) },
        };
      }
    } finally {
      await this.perform('DELETE', `/backups/${backup}`);
    }
  }
}

function createIdUnshifter(config: Labels, setting: string): (kind: 'Isuid' | 'Isgid', id: number) => number {
  const ranges = IdMap.safeParse(parseJson(config[setting] ?? '')).data ?? [];
  return (kind, id) => {
    const range = ranges.find((each) => each[kind] && id >= each.Hostid && id < each.Hostid + each.Maprange);
    return range ? id - range.Hostid + range.Nsid : id;
  };
}
