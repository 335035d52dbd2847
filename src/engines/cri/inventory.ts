import type { ImageReading } from '../engine.js';
import { imageId } from '../reply-schemas.js';
import type { CriClient } from './client.js';
import type { Status } from './containers.js';

export class Images {
  readonly #client: CriClient;
  /** Keyed by id, and by each name with a digest. */
  #imageIds = new Map<string, string | null>();

  constructor(client: CriClient) {
    this.#client = client;
  }

  async list(): Promise<ImageReading[]> {
    const { images } = await this.#client.listImages();
    this.#imageIds = new Map(
      images.flatMap(({ id, repoDigests }) => [id, ...repoDigests].map((ref) => [ref, imageId.parse(id)])),
    );
    return images.map(({ id, repoTags, repoDigests, size }) => ({
      imageId: imageId.parse(id),
      tags: repoTags.toSorted(),
      digest: repoDigests.toSorted()[0]?.split('@')[1] ?? null,
      repoDigests: repoDigests.toSorted(),
      architecture: null,
      os: null,
      sizeBytes: size,
      engineCreatedAt: null,
      labels: {},
    }));
  }

  async findImageId({ imageRef }: Status): Promise<string | null> {
    if (!imageRef.includes('@')) return imageId.parse(imageRef) || null;
    if (!this.#imageIds.has(imageRef)) await this.list();
    // A deleted image is not looked up again until the next list.
    if (!this.#imageIds.has(imageRef)) this.#imageIds.set(imageRef, null);
    return this.#imageIds.get(imageRef) ?? null;
  }
}
