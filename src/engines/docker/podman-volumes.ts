// Podman fills a new volume from the image and sets its owner when a container first starts, not when it is created.
import { route } from '../http.js';
import { HELPER_LABEL } from '../snapshot-driver.js';
import { libpod, LONG_CALL, nullIfRefused, type DockerApi } from './client.js';
import type { Details } from './container-config.js';
import type { Dialect } from './handshake.js';
import { removeHelper } from './helper-container.js';
import { mappedUsersOf, readIdMap } from './podman-namespaces.js';
import { createOnPodman, storageOf } from './podman-spec.js';

export const volumeHelperOf = (containerId: string): string => `portolan-helper-${containerId.slice(0, 26)}`;

/**
 * A helper with the same image, user and volumes is initialized, and never runs. The container itself would need its
 * ports and its dependencies for that, and with `--rm` it would be removed afterwards.
 */
export async function initializeVolumes(
  api: DockerApi,
  dialect: Dialect,
  { inspect, native }: Details,
): Promise<void> {
  if (!native?.Mounts.some(({ Name }) => Name)) return;
  const name = volumeHelperOf(inspect.Id);
  const spec = {
    name,
    labels: { [HELPER_LABEL]: name },
    image: inspect.Image,
    entrypoint: [inspect.Path],
    user: native.Config.User,
    volumes: storageOf(native).volumes,
    image_volume_mode: 'ignore',
    netns: { nsmode: 'none' },
    healthconfig: { Test: ['NONE'] },
    ...mappedUsersOf(await readIdMap(api, native)),
  };
  try {
    // One may be left from an attempt that was interrupted.
    await nullIfRefused(createOnPodman(api, spec));
    await nullIfRefused(api.send(libpod('POST', route`/containers/${name}/init`), LONG_CALL));
  } finally {
    await removeHelper(api, dialect, name);
  }
}
