// The API does not report whether a container has written a file, so this looks in its overlay upper directory.
import { z } from 'zod';
import { nullIfUnreadable } from '../../model/errors.js';
import { socketPathOf } from '../endpoint.js';
import type { FileOrigin } from '../engine.js';
import { nullIfMissing } from '../http.js';
import type { LocalHost } from '../local-host.js';
import { nullIfRefused, type DockerApi } from './client.js';
import type { Dialect } from './handshake.js';

const UpperDirectory = z
  .object({ GraphDriver: z.object({ Data: z.object({ UpperDir: z.string().startsWith('/') }) }) })
  .transform(({ GraphDriver }) => GraphDriver.Data.UpperDir)
  .nullable()
  .catch(null);

export async function readFileOrigin(
  api: DockerApi,
  host: LocalHost,
  containerId: string,
  path: string,
): Promise<FileOrigin> {
  if (process.platform !== 'linux' || socketPathOf(api.address.endpoint) === null) return 'unknown';
  const upper = await nullIfMissing(
    api.requestJson(UpperDirectory, (docker) => docker.getContainer(containerId).inspect()),
  );
  if (!upper) return 'unknown';
  // Loaded here, since it needs a native module.
  const { openOverlayTree } = await import('../trees/overlay.js');
  // The directory's name is random, so if it exists on this host it is this container's.
  const layer = await openOverlayTree(host, [upper], []);
  const origin = layer?.stat(path).then((stat): FileOrigin => (stat ? 'container' : 'image'));
  return (await origin?.catch(nullIfUnreadable)) ?? 'unknown';
}

const LayerSize = z.object({ SizeRw: z.number().optional() });
/** Reading a smaller file is quicker than having the engine add up a layer. */
const MIN_COMPARED_BYTES = 2 * 1024 * 1024;

/** Such a file is the image's. Without its native diff, the engine leaves out of the sum an edit that keeps the file's time. */
export async function isLargerThanLayer(
  api: DockerApi,
  { storage }: Dialect,
  containerId: string,
  sizeBytes: number,
): Promise<boolean> {
  if (sizeBytes < MIN_COMPARED_BYTES || storage?.status.get('Native Overlay Diff') !== 'true') return false;
  const inspect = await nullIfRefused(
    api.requestJson(LayerSize, (docker) =>
      docker.getContainer(containerId).inspect({ size: true } as object),
    ),
  );
  // Docker gives -1 if it has failed.
  const { SizeRw = -1 } = inspect ?? {};
  return SizeRw >= 0 && SizeRw < sizeBytes;
}
