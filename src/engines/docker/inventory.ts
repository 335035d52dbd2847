// Listing images, volumes and networks.
import pLimit from 'p-limit';
import { z } from 'zod';
import type { VolumeFacts } from '../../model/facts.js';
import type { ImageReading, NetworkReading } from '../engine.js';
import { byText, imageId, instant, labels, listOf, optionalText, scope } from '../reply-schemas.js';
import { nullIfRefused, type DockerApi } from './client.js';
import type { Dialect } from './handshake.js';
import { parseSource } from './mounts.js';

const INSPECT_CONCURRENCY = 4;

/** Without the `<none>:<none>` that some versions give an image with no name. */
const names = listOf(z.string()).transform((all) =>
  all.filter((name) => !name.startsWith('<none>')).toSorted(),
);

const Images = listOf(
  z.object({ Id: imageId, RepoTags: names, RepoDigests: names, Size: z.number().nullish(), Labels: labels }),
);

const ImageInspect = z.object({ Architecture: optionalText, Os: optionalText, Created: instant });
type ImageInspect = z.infer<typeof ImageInspect>;

/** An image never changes, so each is inspected only once. */
export class ImageLister {
  readonly #api: DockerApi;
  #inspected = new Map<string, ImageInspect | null>();

  constructor(api: DockerApi) {
    this.#api = api;
  }

  async list(): Promise<ImageReading[]> {
    const images = await this.#api.requestJson(Images, (docker) => docker.listImages());
    const details = await pLimit(INSPECT_CONCURRENCY).map(images, async ({ Id }) => {
      // One damaged image must not hide all the others.
      const inspect =
        this.#inspected.get(Id) ??
        nullIfRefused(this.#api.requestJson(ImageInspect, (docker) => docker.getImage(Id).inspect()));
      return [Id, await inspect] as const;
    });
    this.#inspected = new Map(details);

    return images.map(({ Id, RepoTags, RepoDigests, Size, Labels }) => {
      const inspect = this.#inspected.get(Id);
      const repository = RepoTags[0]?.replace(/:[^:/]*$/, '');
      const repoDigest = RepoDigests.find((name) => name.startsWith(`${repository}@`)) ?? RepoDigests[0];
      return {
        imageId: Id,
        tags: RepoTags,
        digest: repoDigest?.split('@')[1] ?? null,
        repoDigests: RepoDigests,
        architecture: inspect?.Architecture ?? null,
        os: inspect?.Os ?? null,
        sizeBytes: Size ?? null,
        engineCreatedAt: inspect?.Created ?? null,
        labels: Labels,
      };
    });
  }
}

const Volume = z.object({
  Name: z.string(),
  Driver: z.string(),
  Mountpoint: optionalText,
  Scope: scope,
  Labels: labels,
  // Options can hold a share's password, so none is kept but for the path of a bind.
  Options: z
    .object({ type: optionalText, o: optionalText, device: optionalText, mountpoint: optionalText })
    .nullish(),
});

const Volumes = z.object({ Volumes: listOf(Volume) });

export async function listVolumes(api: DockerApi, dialect: Dialect): Promise<VolumeFacts[]> {
  const reply = await api.requestJson(Volumes, (docker) => docker.listVolumes());
  return reply.Volumes.toSorted(byText((volume) => volume.Name)).map((volume) => {
    const device = backingPathOf(volume);
    const { path: backingPath, ...shared } = device?.startsWith('/')
      ? parseSource(device, dialect)
      : { path: null };
    const isInMemory = volume.Driver === 'local' && /^(tmpfs|ramfs)$/.test(volume.Options?.type ?? '');
    const isPlain = volume.Driver === 'local' && !volume.Options?.device && !dialect.desktop;
    return {
      volumeName: volume.Name,
      driver: volume.Driver,
      mountPoint: volume.Mountpoint,
      backingPath,
      ...shared,
      dataPath: backingPath ?? (isPlain ? volume.Mountpoint : null),
      ...(isInMemory && { whyNotKept: 'it is on a tmpfs, which is emptied when its last container stops' }),
      scope: volume.Scope,
      labels: volume.Labels,
    };
  });
}

export function backingPathOf({
  Driver,
  Options,
}: Pick<z.infer<typeof Volume>, 'Driver' | 'Options'>): string | null | undefined {
  // This plugin keeps a volume in a host directory of the user's choice.
  if (Driver.startsWith('local-persist')) return Options?.mountpoint;
  const isBind = Options?.o?.split(',').some((option) => option === 'bind' || option === 'rbind');
  return Driver === 'local' && isBind ? Options?.device : null;
}

/** These get a new id when the daemon starts. */
const DEFAULT_NETWORKS = new Set(['bridge', 'host', 'none', 'podman']);

const Networks = listOf(
  z.object({
    Id: z.string(),
    Name: z.string(),
    Driver: z.string(),
    Scope: scope,
    Labels: labels,
    IPAM: z.object({ Config: listOf(z.object({ Subnet: optionalText, Gateway: optionalText })) }).nullish(),
  }),
);

export async function listNetworks(api: DockerApi, dialect: Dialect): Promise<NetworkReading[]> {
  const networks = await api.requestJson(Networks, (docker) => docker.listNetworks());
  return networks
    .toSorted(byText((network) => network.Name))
    .map(({ Id, Name, Driver, Scope, Labels, IPAM }) => {
      const networkName = networkNameOf(Name, dialect);
      const subnets = (IPAM?.Config ?? []).flatMap(({ Subnet, Gateway }) =>
        Subnet === null ? [] : [{ cidr: Subnet, gateway: Gateway }],
      );
      return {
        key: DEFAULT_NETWORKS.has(networkName) ? networkName : Id,
        facts: { networkName, driver: Driver, subnets, scope: Scope, labels: Labels },
      };
    });
}

/** Podman's default network is `bridge` in some replies, and `podman` in others and in its CLI. */
export function networkNameOf(name: string, { podman }: Dialect): string {
  return podman && name === 'bridge' ? 'podman' : name;
}
