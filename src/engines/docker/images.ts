import pLimit from 'p-limit';
import { z } from 'zod';
import type { ImageReading } from '../engine.js';
import { nullIfRefused, type DockerApi } from './client.js';
import { imageId, instant, labels, listOf, optionalText } from '../shapes.js';

const INSPECTS_AT_ONCE = 4;

/** Without the `<none>:<none>` that some versions give an image with no name. */
const names = listOf(z.string()).transform((all) =>
  all.filter((name) => !name.startsWith('<none>')).toSorted(),
);

const Images = listOf(
  z.object({ Id: imageId, RepoTags: names, RepoDigests: names, Size: z.number().nullish(), Labels: labels }),
);

const ImageInspect = z.object({ Architecture: optionalText, Os: optionalText, Created: instant });
type ImageInspect = z.infer<typeof ImageInspect>;

/** An image never changes, so what only an inspect tells is asked for once. */
export class ImageLister {
  readonly #api: DockerApi;
  #inspected = new Map<string, ImageInspect | null>();

  constructor(api: DockerApi) {
    this.#api = api;
  }

  async list(): Promise<ImageReading[]> {
    const images = await this.#api.json(Images, (docker) => docker.listImages());
    const details = await pLimit(INSPECTS_AT_ONCE).map(images, async ({ Id }) => {
      // One damaged image must not hide all the others.
      const inspect =
        this.#inspected.get(Id) ??
        nullIfRefused(this.#api.json(ImageInspect, (docker) => docker.getImage(Id).inspect()));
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
