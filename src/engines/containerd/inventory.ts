import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { ImageReading } from '../engine.js';
import { bufferUpTo } from '../files.js';
import { nullIfNotFound } from '../grpc.js';
import { architectureOf } from '../readings.js';
import { instant, labels, listOf, optionalText, parseJson } from '../reply-schemas.js';
import type { ContainerRecord, Descriptor, ContainerdClient } from './client.js';

const MAX_DOCUMENT_BYTES = 4 * 1024 * 1024;

const OciDescriptor = z.object({
  digest: z.string(),
  size: z.number(),
  platform: z.object({ architecture: z.string() }).nullish(),
});
/** An index has `manifests`, and a manifest the other two. */
const Manifest = z.object({
  manifests: listOf(OciDescriptor),
  config: OciDescriptor.nullish(),
  layers: listOf(OciDescriptor),
});
const Config = z.object({
  architecture: optionalText,
  os: optionalText,
  created: instant,
  config: z.object({ Labels: labels }).nullish(),
  rootfs: z.object({ diff_ids: listOf(z.string()) }),
});

interface Image {
  readonly name: string;
  readonly target: Descriptor;
}

/** One platform of an image. */
interface Variant {
  readonly facts: Pick<ImageReading, 'architecture' | 'os' | 'sizeBytes' | 'engineCreatedAt' | 'labels'>;
  /** The name of the snapshot that it is unpacked to. */
  readonly chainId: string;
}

const NOT_PULLED_FACTS: Variant['facts'] = {
  architecture: null,
  os: null,
  sizeBytes: null,
  engineCreatedAt: null,
  labels: {},
};

/** containerd has a record for each name in each namespace. All that point at one manifest are one image. */
export class Images {
  readonly #variants = new LRUCache<string, Variant[]>({ max: 10_000 });

  async list(namespaces: readonly ContainerdClient[]): Promise<ImageReading[]> {
    const byDigest = new Map<string, { namespace: ContainerdClient; names: Set<string> }>();
    for (const namespace of namespaces) {
      for (const { name, target } of (await namespace.call<{ images: Image[] }>('Images.List', {})).images) {
        const entry = byDigest.get(target.digest) ?? { namespace, names: new Set() };
        byDigest.set(target.digest, entry);
        entry.names.add(name);
      }
    }
    return pLimit(8).map(byDigest, async ([digest, { namespace, names }]) => {
      const sorted = [...names].filter((name) => !name.startsWith('sha256:')).toSorted();
      const [variant] = await this.#loadVariants(namespace, digest);
      return {
        ...(variant?.facts ?? NOT_PULLED_FACTS),
        imageId: digest,
        digest,
        tags: sorted.filter((name) => !name.includes('@')),
        repoDigests: sorted.filter((name) => name.includes('@')),
      };
    });
  }

  /** A container records only its image's name, which may since point to another image. Then this is null. */
  async findImageId(namespace: ContainerdClient, container: ContainerRecord): Promise<string | null> {
    if (!container.image || !container.snapshotKey) return null;
    const [found, parent] = await Promise.all([
      namespace.call<{ image: Image }>('Images.Get', { id: container.image }).catch(nullIfNotFound),
      namespace.readParentSnapshot(container).catch(nullIfNotFound),
    ]);
    const digest = found?.image.target.digest;
    return digest && (await this.#loadVariants(namespace, digest)).some(({ chainId }) => chainId === parent)
      ? digest
      : null;
  }

  /** The platforms that have been pulled, with this machine's architecture first. */
  async #loadVariants(namespace: ContainerdClient, digest: string): Promise<Variant[]> {
    const variants = this.#variants.get(digest) ?? (await readVariants(namespace, digest));
    if (variants.length > 0) this.#variants.set(digest, variants);
    return variants;
  }
}

/** Indexes can nest, and reference one another many times, so each is read once. */
async function readVariants(
  namespace: ContainerdClient,
  digest: string,
  seen = new Set<string>(),
): Promise<Variant[]> {
  if (seen.has(digest)) return [];
  seen.add(digest);
  const read = async <T>(blob: string, shape: z.ZodType<T>): Promise<T | undefined> => {
    const content = await bufferUpTo(namespace.readContent(blob), MAX_DOCUMENT_BYTES).catch(nullIfNotFound);
    return shape.safeParse(parseJson(content?.toString() ?? '')).data;
  };
  const { manifests = [], config, layers = [] } = (await read(digest, Manifest)) ?? {};
  if (!config) {
    const rankOf = ({ platform }: z.infer<typeof OciDescriptor>): number =>
      Number(platform?.architecture !== architectureOf(process.arch));
    // A manifest whose architecture is `unknown` is an attestation.
    const runnable = manifests
      .filter(({ platform }) => platform?.architecture !== 'unknown')
      .toSorted((a, b) => rankOf(a) - rankOf(b));
    return (await Promise.all(runnable.map((each) => readVariants(namespace, each.digest, seen)))).flat();
  }
  const image = await read(config.digest, Config);
  if (!image) return [];
  const { architecture, os, created: engineCreatedAt, rootfs } = image;
  const sizeBytes = layers.reduce((sum, { size }) => sum + size, 0);
  const chainId = rootfs.diff_ids.reduce(
    (chain, layer) =>
      chain ? `sha256:${createHash('sha256').update(`${chain} ${layer}`).digest('hex')}` : layer,
    '',
  );
  return [
    { facts: { architecture, os, sizeBytes, engineCreatedAt, labels: image.config?.Labels ?? {} }, chainId },
  ];
}
