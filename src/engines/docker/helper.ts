// A container whose only job is to mount a volume or directory, at /v.
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Header } from 'tar-stream';
import { z } from 'zod';
import { PortolanError } from '../../model/errors.js';
import { withDefaultTag } from '../../model/image-refs.js';
import { HELPER_LABEL, type HelperDirectory, type HelperSpec } from '../snapshot-driver.js';
import { readTarEntries } from '../tar.js';
import { nullIfMissing } from '../http.js';
import { LONG_CALL, nullIfRefused, type DockerApi } from './client.js';
import { withBody } from './dockerode.js';
import { execStream } from './exec.js';

const SET_ID_BITS = 0o6000;

const imageExists = async (api: DockerApi, image: string): Promise<boolean> =>
  (await nullIfMissing(
    api.requestJson(z.object({ Id: z.string() }), (docker) => docker.getImage(image).inspect()),
  )) !== null;

export async function startHelper(
  api: DockerApi,
  { name, image, source }: HelperSpec,
): Promise<HelperDirectory> {
  await ensureImage(api, image);
  // Without `nocopy`, an empty volume would be filled from the image.
  const mount =
    'volume' in source
      ? { Type: 'volume', Source: source.volume, VolumeOptions: { NoCopy: true } }
      : { Type: 'bind', Source: source.directory };
  await createHelper(api, name, {
    Image: image,
    User: '0',
    Entrypoint: ['sleep', '86400'],
    HostConfig: { NetworkMode: 'none', SecurityOpt: ['label=disable'], Mounts: [{ ...mount, Target: '/v' }] },
  });
  await api.send((docker) => docker.getContainer(name).start());
  const run = (...argv: string[]): Promise<string> => text(execStream(api, name, argv));

  return {
    // Podman's own archive would report every owner as root.
    pack: () => execStream(api, name, ['tar', '-cf', '-', '-C', '/v', '.']),
    async replaceWith(archive) {
      // An upload only merges. And BusyBox's tar would lose the owners of symbolic links, so the engine unpacks.
      await run('find', '/v', '-mindepth', '1', '-maxdepth', '1', '-exec', 'rm', '-rf', '{}', '+');
      const source = Readable.from(archive, { objectMode: false });
      const [upload, copy] = [new PassThrough(), new PassThrough()];
      const target = { path: '/v', copyUIDGID: false };
      const [toRepair] = await Promise.all([
        listEntriesToRepair(copy),
        pipeline(source, upload),
        pipeline(source, copy),
        api.send((docker) => docker.getContainer(name).putArchive(upload, target), LONG_CALL),
      ]).finally(() => source.destroy());

      for (const { name: path, uid, gid, mode, mtime } of toRepair) {
        const attributes = [
          `${uid}:${gid}`,
          mode.toString(8).padStart(5, '0'),
          `@${Math.floor(mtime.getTime() / 1000)}`,
        ];
        await run(
          'sh',
          '-ec',
          'chown "$1" "$0"; chmod "$2" "$0"; touch -d "$3" "$0"',
          `/v/${path}`,
          ...attributes,
        );
      }
    },
  };
}

/** An upload leaves the root's old attributes, and a hard link clears its file's setuid and setgid bits. */
async function listEntriesToRepair(archive: AsyncIterable<Buffer>): Promise<Header[]> {
  const headers: Header[] = [];
  for await (const { header } of readTarEntries(archive)) {
    if (/^\.\/?$/.test(header.name) || (header.type === 'link' && header.mode & SET_ID_BITS))
      headers.push(header);
  }
  return headers;
}

export function createHelper(api: DockerApi, name: string, config: object): Promise<void> {
  const body = { ...config, Labels: { [HELPER_LABEL]: name } };
  return api.send((docker) => docker.createContainer(withBody(body, { name })));
}

/** Also removes the anonymous volumes that its image declared, but never a named volume. */
export async function removeHelper(api: DockerApi, name: string): Promise<void> {
  await nullIfRefused(api.send((docker) => docker.getContainer(name).kill()));
  await nullIfMissing(api.send((docker) => docker.getContainer(name).remove({ force: true, v: true })));
}

async function ensureImage(api: DockerApi, image: string): Promise<void> {
  if (await imageExists(api, image)) return;
  // With no tag, the engine would pull all of them.
  const fromImage = withDefaultTag(image);
  await nullIfRefused(api.read((docker) => docker.createImage({ fromImage }), text, LONG_CALL));
  if (await imageExists(api, image)) return;
  throw new PortolanError(
    'UNSUPPORTED',
    `This storage can only be reached through a helper container, and its image ${image} cannot be pulled. Pull it, or set --helper-image.`,
  );
}
