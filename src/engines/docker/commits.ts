// An engine snapshot is a committed image, tagged `portolan-snapshot:NAME`.
import { z } from 'zod';
import { PortolanError } from '../../model/errors.js';
import { SNAPSHOT_LABEL } from '../snapshot-driver.js';
import { nullIfMissing } from '../http.js';
import { LONG_CALL, nullIfRefused, type DockerApi } from './client.js';
import { imageId, listOf } from '../reply-schemas.js';

const REPOSITORY = 'portolan-snapshot';
/** Docker allows 125 layers, and a container adds two to its image's. */
const MAX_LAYERS = 122;

const Image = z.object({ Size: z.number(), RootFS: z.object({ Layers: listOf(z.string()) }) });
const Images = listOf(z.object({ Id: imageId, ParentId: imageId.nullish(), RepoTags: listOf(z.string()) }));
const Containers = listOf(z.object({ ImageID: imageId }));

export const imageOf = (snapshotName: string): string => `${REPOSITORY}:${snapshotName}`;
const inspectImage = (api: DockerApi, ref: string) =>
  nullIfMissing(api.requestJson(Image, (docker) => docker.getImage(ref).inspect()));

export async function checkLayerLimit(
  api: DockerApi,
  name: string,
  image: string,
  reserve: number,
): Promise<void> {
  const layers = (await inspectImage(api, image))?.RootFS.Layers.length ?? 0;
  if (layers + 1 + reserve <= MAX_LAYERS) return;
  throw new PortolanError(
    'LIMIT_EXCEEDED',
    `The image of ${name} has ${layers} layers, which is near the engine's limit: each round of snapshot and restore adds one. ` +
      'Restore an early snapshot, or make the container afresh from its own image.',
  );
}

export async function commit(
  api: DockerApi,
  containerId: string,
  image: string,
  snapshotName: string,
): Promise<number> {
  // Podman ignores labels in the body.
  const options = {
    repo: REPOSITORY,
    tag: snapshotName,
    pause: false,
    changes: `LABEL ${SNAPSHOT_LABEL}=${snapshotName}`,
  };
  await api.send((docker) => docker.getContainer(containerId).commit(options), LONG_CALL);
  const [committed, base] = await Promise.all([
    inspectImage(api, imageOf(snapshotName)),
    inspectImage(api, image),
  ]);
  if (!committed)
    throw new PortolanError('ENGINE_UNREACHABLE', 'The engine said that it had made an image, and has none.');
  return Math.max(0, committed.Size - (base?.Size ?? 0));
}

export async function hasSnapshot(api: DockerApi, snapshotName: string): Promise<boolean> {
  return (await inspectImage(api, imageOf(snapshotName))) !== null;
}

/**
 * Only an image that nothing is built on is deleted. Any other would merely lose its tag, which alone distinguishes
 * it from an image of the user's: a commit of a restored container inherits the label.
 */
export async function deleteSnapshots(api: DockerApi, snapshotNames: readonly string[]): Promise<string[]> {
  const [listed, containers] = await Promise.all([
    api.requestJson(Images, (docker) => docker.listImages({ all: true })),
    api.requestJson(Containers, (docker) => docker.listContainers({ all: true })),
  ]);
  let images = listed;
  const findImage = (snapshotName: string) =>
    images.find(({ RepoTags }) => RepoTags.some((tag) => `/${tag}`.endsWith(`/${imageOf(snapshotName)}`)));
  // Names sort by creation time, so children come before their parents.
  for (const snapshotName of snapshotNames.toSorted().toReversed()) {
    const image = findImage(snapshotName);
    if (
      !image ||
      containers.some(({ ImageID }) => ImageID === image.Id) ||
      images.some(({ ParentId }) => ParentId === image.Id)
    )
      continue;
    const removal = api.send(
      (docker) => docker.getImage(imageOf(snapshotName)).remove({ noprune: true }),
      LONG_CALL,
    );
    if ((await nullIfRefused(removal)) !== null) images = images.filter((each) => each !== image);
  }
  return snapshotNames.filter(findImage);
}
