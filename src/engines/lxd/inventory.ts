// Images, volumes and networks. A project has its own of each, or uses the default project's.
import { posix } from 'node:path';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import type { Labels, Subnet, VolumeFacts } from '../../model/facts.js';
import type { ImageReading, NetworkReading } from '../engine.js';
import { route } from '../http.js';
import { architectureOf } from '../readings.js';
import { instant, labels, listOf, optionalText } from '../reply-schemas.js';
import type { LxdClient } from './client.js';

const DEFAULT = 'default';
type Feature = 'images' | 'networks' | 'storage.volumes';

const Named = z.object({ name: z.string(), config: labels });
const Pool = Named.extend({ driver: z.string() });
export type Pool = z.infer<typeof Pool>;
const Volume = Named.extend({ content_type: optionalText, location: optionalText });
const Network = Named.extend({ type: z.string(), managed: z.boolean() });
const Image = z.object({
  fingerprint: z.string(),
  type: z.string(),
  architecture: z.string(),
  size: z.number(),
  created_at: instant,
  properties: labels,
  aliases: listOf(z.object({ name: z.string() })),
});

export interface VolumeName {
  readonly project: string;
  readonly pool: string;
  readonly name: string;
}

/** `project/pool/name`, without the leading parts that are `default`. */
export function formatVolumeName({ project, pool, name }: VolumeName): string {
  return (project !== DEFAULT ? [project, pool, name] : pool !== DEFAULT ? [pool, name] : [name]).join('/');
}

export function parseVolumeName(text: string): VolumeName {
  const [name = '', pool = DEFAULT, project = DEFAULT] = text.split('/').toReversed();
  return { project, pool, name };
}

export function formatNetworkName(project: string, name: string): string {
  return project === DEFAULT ? name : `${project}/${name}`;
}

/** The config keys under `user.`, without that prefix. Such keys as `user.user-data` are cloud-init's, and hold secrets. */
export function userLabelsOf(config: Labels): Labels {
  const own = Object.entries(config).filter(([key]) =>
    /^user\.(?!(user|vendor|meta)-data$|network-config$)/.test(key),
  );
  return Object.fromEntries(own.map(([key, value]) => [key.slice('user.'.length), value]));
}

/** These drivers restore only the newest snapshot, or delete later ones. Every restore first takes a snapshot, for undo. */
const NEWEST_SNAPSHOT_ONLY = new Map([
  ['zfs', 'ZFS'],
  ['truenas', 'TrueNAS'],
  ['linstor', 'LINSTOR'],
]);

export function poolSnapshotBlockerOf(pool: Pool | undefined): string | undefined {
  const storage = NEWEST_SNAPSHOT_ONLY.get(pool?.driver ?? '');
  return storage && `on ${storage}, going back to a snapshot would delete the later ones`;
}

export class Inventory {
  #projects: z.infer<typeof Named>[] = [];
  #pools: Pool[] = [];

  constructor(
    readonly client: LxdClient,
    readonly member: string | null,
  ) {}

  /** The project whose images, networks or volumes this one uses. */
  async findOwnerProject(project: string, feature: Feature): Promise<string> {
    if (!this.#projects.some(({ name }) => name === project)) await this.#listOwnerProjects(feature);
    return this.#projects.some(
      ({ name, config }) => name === project && isTrue(config[`features.${feature}`]),
    )
      ? project
      : DEFAULT;
  }

  async findPool(name: string | undefined): Promise<Pool | undefined> {
    return (
      this.#pools.find((pool) => pool.name === name) ??
      (await this.#listPools()).find((pool) => pool.name === name)
    );
  }

  async listImages(): Promise<ImageReading[]> {
    const all = (await this.#listPerProject('images', '/1.0/images', Image)).filter(
      ({ type }) => type === 'container',
    );
    const byFingerprint = new Map(all.map((image) => [image.fingerprint, image]));
    return [...byFingerprint.values()].map(({ fingerprint, architecture, size, created_at, properties }) => ({
      imageId: `sha256:${fingerprint}`,
      tags: [
        ...new Set(
          all.flatMap((each) =>
            each.fingerprint === fingerprint ? each.aliases.map(({ name }) => name) : [],
          ),
        ),
      ].toSorted(),
      digest: null,
      repoDigests: [],
      architecture: architectureOf(architecture),
      os: 'linux',
      sizeBytes: size,
      engineCreatedAt: created_at,
      labels: properties,
    }));
  }

  async listVolumes(): Promise<VolumeFacts[]> {
    const perPool = (await this.#listPools()).map(async (pool) => {
      const all = await this.#listPerProject(
        'storage.volumes',
        route`/1.0/storage-pools/${pool.name}/volumes/custom`,
        Volume,
      );
      // Snapshots are listed too, as `volume/snapshot`.
      const own = all.filter(
        ({ name, content_type, location }) =>
          !name.includes('/') &&
          content_type === 'filesystem' &&
          (this.member === null || [null, 'none', this.member].includes(location)),
      );
      return own.map(({ project, name, config }): VolumeFacts => {
        const dataPath = dataPathOf(pool, { project, name });
        const volumeName = formatVolumeName({ project, pool: pool.name, name });
        const whyNotKept = isTrue(config.dependent)
          ? 'it is a dependent volume, of which Incus takes no snapshot by itself'
          : poolSnapshotBlockerOf(pool);
        return {
          volumeName,
          driver: pool.driver,
          mountPoint: dataPath,
          backingPath: null,
          dataPath,
          scope: 'local',
          labels: userLabelsOf(config),
          ...(whyNotKept && { whyNotKept }),
        };
      });
    });
    return (await Promise.all(perPool)).flat();
  }

  async listNetworks(): Promise<NetworkReading[]> {
    const managed = (await this.#listPerProject('networks', '/1.0/networks', Network)).filter(
      (each) => each.managed,
    );
    return managed.map(({ project, name, type, config }) => {
      const networkName = formatNetworkName(project, name);
      const subnets = [config['ipv4.address'], config['ipv6.address']].flatMap(subnetsOf);
      return {
        key: networkName,
        facts: { networkName, driver: type, subnets, scope: 'local', labels: userLabelsOf(config) },
      };
    });
  }

  async #listPools(): Promise<Pool[]> {
    const query = { recursion: '1' };
    return (this.#pools = await this.client.requestJson('/1.0/storage-pools', listOf(Pool), { query }));
  }

  async #listOwnerProjects(feature: Feature): Promise<string[]> {
    this.#projects = await this.client.requestJson('/1.0/projects', listOf(Named), {
      query: { recursion: '1' },
    });
    return this.#projects
      .filter(({ name, config }) => name === DEFAULT || isTrue(config[`features.${feature}`]))
      .map(({ name }) => name);
  }

  /** Project by project, since older versions silently ignore `all-projects` for these collections. */
  async #listPerProject<T>(
    feature: Feature,
    path: string,
    shape: z.ZodType<T>,
  ): Promise<(T & { project: string })[]> {
    const lists = (await this.#listOwnerProjects(feature)).map(async (project) =>
      (await this.client.requestJson(path, listOf(shape), { query: { project, recursion: '1' } })).map(
        (item) => ({
          ...item,
          project,
        }),
      ),
    );
    return (await Promise.all(lists)).flat();
  }
}

export function isTrue(value: string | undefined): boolean {
  return /^(true|1|yes|on)$/i.test(value ?? '');
}

/** Other drivers mount a volume only while it is used, and perhaps in a mount namespace that the host cannot see. */
function dataPathOf({ driver, config }: Pool, { project, name }: Omit<VolumeName, 'pool'>): string | null {
  return driver === 'dir' && config.source?.startsWith('/')
    ? posix.join(config.source, 'custom', `${project}_${name}`)
    : null;
}

/** LXD gives the bridge's own address with a prefix length, or a word such as `none`. */
function subnetsOf(address: string | undefined): Subnet[] {
  if (!address || !ipaddr.isValidCIDR(address)) return [];
  const [gateway, bits] = ipaddr.parseCIDR(address);
  const network = (gateway.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6).networkAddressFromCIDR(address);
  return [{ cidr: `${network.toString()}/${bits}`, gateway: gateway.toString() }];
}
