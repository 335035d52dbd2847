// Saves, loads and tags images.
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type Dockerode from 'dockerode';
import { z } from 'zod';
import { withDefaultTag } from '../../model/image-refs.js';
import { EngineFailure } from '../failures.js';
import { nullIfMissing, StatusFailure } from '../http.js';
import { imageId, instant, listOf, optionalText, parseJson } from '../reply-schemas.js';
import type { ImageAccess, ImageInfo } from '../snapshot-driver.js';
import { LONG_CALL, type DockerApi } from './client.js';

const Image = z.object({
  Id: imageId,
  Created: instant,
  Architecture: optionalText,
  RootFS: z.object({ Layers: listOf(z.string()) }).nullish(),
});
const Progress = z.object({
  stream: optionalText,
  error: optionalText,
  errorDetail: z.object({ message: optionalText }).nullish(),
});

export function inspectImage(api: DockerApi, ref: string): Promise<z.infer<typeof Image> | null> {
  return nullIfMissing(api.requestJson(Image, (docker) => docker.getImage(ref).inspect()));
}

function splitTag(ref: string): { repo: string; tag: string } {
  const whole = withDefaultTag(ref);
  const colon = whole.lastIndexOf(':');
  return { repo: whole.slice(0, colon), tag: whole.slice(colon + 1) };
}

export class DockerImages implements ImageAccess {
  readonly #api: DockerApi;

  constructor(api: DockerApi) {
    this.#api = api;
  }

  async inspect(ref: string): Promise<ImageInfo | null> {
    const image = await inspectImage(this.#api, ref);
    return image && { id: image.Id, layers: image.RootFS?.Layers ?? [], createdAt: image.Created };
  }

  save(id: string): AsyncIterable<Buffer> {
    return this.#api.stream((docker) => docker.getImage(id).get(), LONG_CALL);
  }

  async load(archive: AsyncIterable<Buffer>): Promise<string> {
    const output = await this.#upload('load', archive, (docker, body) =>
      docker.loadImage(body, { quiet: true }),
    );
    const ref = /^Loaded image(?: ID|\(s\))?: ([^\s,]+)/m.exec(output)?.[1];
    const image = ref && (await inspectImage(this.#api, ref));
    if (image) return image.Id;
    throw new EngineFailure('failed', `${this.#api.address.endpoint} loaded no image from the archive.`);
  }

  async import(archive: AsyncIterable<Buffer>, tag: string): Promise<void> {
    // Podman 4.3 ignores the parameter `tag`.
    await this.#upload('import', archive, (docker, body) => docker.importImage(body, { repo: tag }));
  }

  tag(id: string, tag: string): Promise<void> {
    return this.#api.send((docker) => docker.getImage(id).tag(splitTag(tag)));
  }

  async remove(tag: string): Promise<void> {
    try {
      await this.#api.send((docker) => docker.getImage(tag).remove({ noprune: true }), LONG_CALL);
    } catch (error) {
      if (!(error instanceof StatusFailure && [404, 409].includes(error.status))) throw error;
    }
  }

  /** Returns the engine's output. It reports a failure there once it has sent the status 200. */
  async #upload(
    verb: string,
    archive: AsyncIterable<Buffer>,
    call: (docker: Dockerode, body: Readable) => Promise<unknown>,
  ): Promise<string> {
    const body = Readable.from(archive, { objectMode: false });
    let sourceError: unknown;
    body.on('error', (error) => (sourceError = error));
    const consume = (reply: IncomingMessage): Promise<string> => text(reply);
    const reply = await this.#api
      .read((docker) => call(docker, body), consume, LONG_CALL)
      .catch((error: unknown) => Promise.reject(sourceError ?? error))
      .finally(() => body.destroy());
    const messages = reply.split('\n').flatMap((line) => Progress.safeParse(parseJson(line)).data ?? []);
    const failure = messages.map(({ error, errorDetail }) => errorDetail?.message ?? error).find(Boolean);
    if (!failure) return messages.map(({ stream }) => stream ?? '').join('\n');
    throw new EngineFailure(
      'failed',
      `${this.#api.address.endpoint} could not ${verb} the image: ${failure.split('\n')[0]?.slice(0, 300)}`,
    );
  }
}
