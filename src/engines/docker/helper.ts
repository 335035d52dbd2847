// Runs a Node program in a helper container, attached to its standard input and output.
import { posix } from 'node:path';
import type { Duplex } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { z } from 'zod';
import { messageOf, PortolanError } from '../../model/errors.js';
import { withDefaultTag } from '../../model/image-refs.js';
import { explainConnectionError } from '../failures.js';
import type { HelperProcess, HelperSpec } from '../snapshot-driver.js';
import { LONG_CALL, nullIfRefused, type DockerApi } from './client.js';
import { withBody } from './dockerode.js';
import { demultiplex } from './frames.js';
import type { Dialect } from './handshake.js';
import { createHelper, mountPathOf } from './helper-container.js';
import { DockerImages, inspectImage } from './images.js';

const PROGRAM_DIRECTORY = 'portolan';
const STDERR_LENGTH = 1000;
const IMAGE_ADVICE = 'set --helper-image to an image that has Node 20.12 or later and glibc';

const Version = z.object({ Arch: z.string().optional() });

interface HelperImage {
  readonly name: string;
  readonly architecture: string;
}

export async function startHelper(
  api: DockerApi,
  dialect: Dialect,
  helper: HelperSpec,
): Promise<HelperProcess> {
  const { name, sources } = helper;
  const image = await provideImage(api, helper);
  const files = await helper.readProgram(image.architecture);
  const [program = ''] = files.keys();
  const argv = [
    'node',
    posix.join('/', PROGRAM_DIRECTORY, program),
    ...sources.map((_, index) => mountPathOf(index)),
  ];
  const [archive] = await Promise.all([
    packProgram(files),
    createHelper(api, dialect, { ...helper, image: image.name, argv }),
  ]);
  await api.send((docker) => docker.getContainer(name).putArchive(archive, { path: '/' }), LONG_CALL);

  const socket = await attachAndStart(api, name).catch((error: unknown) => {
    if (!/executable file.*not found|exec: "node"/.test(messageOf(error))) throw error;
    throw new PortolanError(
      'UNSUPPORTED',
      `The helper image ${image.name} has no node. Remove the setting, or ${IMAGE_ADVICE}.`,
    );
  });
  return { input: socket, output: readOutput(api, socket) };
}

async function attachAndStart(api: DockerApi, name: string): Promise<Duplex> {
  const streams = { stream: true, stdin: true, stdout: true, stderr: true };
  const socket = await api.upgrade((docker) =>
    docker.getContainer(name).attach({ hijack: true, ...withBody({}, streams) }),
  );
  try {
    await api.send((docker) => docker.getContainer(name).start(), LONG_CALL);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function* readOutput(api: DockerApi, frames: AsyncIterable<Buffer>): AsyncGenerator<Buffer, never> {
  let stderr = '';
  try {
    yield* demultiplex(frames, (piece) => (stderr = (stderr + piece.toString()).slice(-STDERR_LENGTH)));
  } catch (error) {
    // A program that ends with input unread resets the connection.
    if (!stderr || error instanceof PortolanError) throw explainConnectionError(error, api.address);
  }
  const reason = stderr.trim().replaceAll(/\s*\n\s*/g, '; ');
  throw new PortolanError('ENGINE_UNREACHABLE', `The helper container ended${reason ? `: ${reason}` : '.'}`);
}

function packProgram(files: ReadonlyMap<string, Buffer>): Promise<Buffer> {
  const archive = pack();
  for (const [path, content] of files)
    archive.entry({ name: posix.join(PROGRAM_DIRECTORY, path), mode: 0o755 }, content);
  archive.finalize();
  return buffer(archive as AsyncIterable<Buffer>);
}

/** Pulls or imports it if need be. The fallback comes before a pull, which may take long to fail again. */
async function provideImage(
  api: DockerApi,
  { image: ref, fallbackImage: fallback }: HelperSpec,
): Promise<HelperImage> {
  const find = async (name: string): Promise<HelperImage | null> => {
    const image = await inspectImage(api, name);
    return image && { name, architecture: image.Architecture ?? 'amd64' };
  };
  const pull = async (): Promise<HelperImage | null> => {
    // With no tag, the engine would pull all of them.
    const fromImage = withDefaultTag(ref);
    await nullIfRefused(api.read((docker) => docker.createImage({ fromImage }), text, LONG_CALL));
    return find(ref);
  };
  const image = (await find(ref)) ?? (fallback && (await find(fallback.tag))) ?? (await pull());
  if (image) return image;
  if (
    fallback &&
    fallback.architecture === (await api.requestJson(Version, (docker) => docker.version())).Arch
  ) {
    await new DockerImages(api).import(fallback.readArchive(), fallback.tag);
    return { name: fallback.tag, architecture: fallback.architecture };
  }
  throw new PortolanError(
    'UNSUPPORTED',
    `These files can only be reached through a helper container, and its image ${ref} cannot be pulled. Pull it, or ${IMAGE_ADVICE}.`,
  );
}
