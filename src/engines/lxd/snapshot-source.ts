// A capture is one of LXD's own snapshots, named `portolan-NAME`. Those of instances and of volumes work alike.
import { z } from 'zod';
import type { Labels } from '../../model/facts.js';
import { nullIfMissing, route } from '../http.js';
import { LONG_TIMEOUT_MS } from '../snapshot-driver.js';
import { labels, listOf, parseJson } from '../shapes.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import type { LxdApi, Request } from './client.js';
import { pathOf, type Name } from './instances.js';
import type { VolumeName } from './inventory.js';

/** Otherwise `snapshots.expiry` would delete it. */
const NEVER = '0001-01-01T00:00:00Z';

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

export const snapshotOf = (capture: string): string => `portolan-${capture}`;

/** An instance or a custom volume. */
export class Subject {
  private constructor(
    readonly api: LxdApi,
    readonly project: string,
    readonly path: string,
    /** Where a backup has its files, and the setting that says how their owners are shifted on disk. */
    readonly layout: { readonly root: string; readonly idMap: string },
  ) {}

  static instance(api: LxdApi, name: Name): Subject {
    return new Subject(api, name.project, pathOf(name), {
      root: 'backup/container/rootfs',
      idMap: 'volatile.last_state.idmap',
    });
  }

  static volume(api: LxdApi, { project, pool, name }: VolumeName): Subject {
    const path = route`/1.0/storage-pools/${pool}/volumes/custom/${name}`;
    return new Subject(api, project, path, { root: 'backup/volume', idMap: 'volatile.idmap.last' });
  }

  perform(method: Request['method'], below: string, body?: object): Promise<void> {
    return this.api.perform(this.path + below, { method, body, query: { project: this.project } });
  }

  async snapshots(): Promise<string[]> {
    const urls = await nullIfMissing(
      this.api.json(`${this.path}/snapshots`, listOf(z.string()), { query: { project: this.project } }),
    );
    return (urls ?? []).map((url) => decodeURIComponent(url.split('?')[0]?.split('/').at(-1) ?? ''));
  }

  settingsAt(capture: string): Promise<z.infer<typeof Settings>> {
    return this.api.json(this.path + route`/snapshots/${snapshotOf(capture)}`, Settings, {
      query: { project: this.project },
    });
  }

  async has(capture: string): Promise<boolean> {
    return (await this.snapshots()).includes(snapshotOf(capture));
  }

  capture(name: string): Promise<void> {
    return this.perform('POST', '/snapshots', { name: snapshotOf(name), expires_at: NEVER });
  }

  rewind(capture: string): Promise<void> {
    return this.perform('PUT', '', { restore: snapshotOf(capture) });
  }

  async drop(captures: readonly string[]): Promise<void> {
    const doomed = (await this.snapshots()).filter((name) =>
      captures.some((capture) => snapshotOf(capture) === name),
    );
    for (const name of doomed) await nullIfMissing(this.perform('DELETE', route`/snapshots/${name}`));
  }

  async remove(): Promise<void> {
    await nullIfMissing(this.perform('DELETE', ''));
  }

  /** Through a backup, which expires by itself if a crash leaves it. Owners are as the container sees them. */
  async *export(backup: string): AsyncGenerator<TarEntry, void> {
    const [{ root, idMap }, query] = [this.layout, { project: this.project }];
    const { config } = await this.api.json(this.path, Settings, { query });
    const unshift = unshifter(config, idMap);
    const expires_at = new Date(Date.now() + LONG_TIMEOUT_MS).toISOString();
    await this.perform('POST', '/backups', {
      name: backup,
      expires_at,
      instance_only: true,
      volume_only: true,
      compression_algorithm: 'none',
    });
    try {
      for await (const { header, content } of readTarEntries(
        this.api.download(`${this.path}/backups/${backup}/export`, { query }),
      )) {
        if (!`${header.name}/`.startsWith(`${root}/`)) continue;
        const linkname = header.type === 'link' ? header.linkname.replace(root, '.') : header.linkname;
        const owners = { uid: unshift('Isuid', header.uid), gid: unshift('Isgid', header.gid) };
        yield { header: { ...header, ...owners, name: header.name.replace(root, '.'), linkname }, content };
      }
    } finally {
      await this.perform('DELETE', `/backups/${backup}`);
    }
  }
}

function unshifter(config: Labels, setting: string): (kind: 'Isuid' | 'Isgid', id: number) => number {
  const ranges = IdMap.safeParse(parseJson(config[setting] ?? '')).data ?? [];
  return (kind, id) => {
    const range = ranges.find((each) => each[kind] && id >= each.Hostid && id < each.Hostid + each.Maprange);
    return range ? id - range.Hostid + range.Nsid : id;
  };
}
