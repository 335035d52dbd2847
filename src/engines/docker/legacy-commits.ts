// The images that version 0.1.0 committed, tagged `portolan-snapshot:NAME`. They are still read and deleted.
import { z } from 'zod';
import { PortolanError } from '../../model/errors.js';
import { imageId, listOf } from '../reply-schemas.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import { LONG_CALL, nullIfRefused, type DockerApi } from './client.js';
import type { Dialect } from './handshake.js';
import { createHelper, removeHelper } from './helper-container.js';
import { inspectImage } from './images.js';

const Images = listOf(z.object({ Id: imageId, ParentId: imageId.nullish(), RepoTags: listOf(z.string()) }));
const Containers = listOf(z.object({ ImageID: imageId }));

const imageOf = (snapshotName: string): string => `portolan-snapshot:${snapshotName}`;

export async function* exportSnapshot(
  api: DockerApi,
  dialect: Dialect,
  snapshotName: string,
  name: string,
): AsyncGenerator<TarEntry, void> {
  const image = await inspectImage(api, imageOf(snapshotName));
  if (!image)
    throw new PortolanError(
      'NOT_FOUND',
      `The image ${imageOf(snapshotName)} has been removed, perhaps by a prune.`,
    );
  try {
    await createHelper(api, dialect, {
      name,
      image: image.Id,
      argv: ['never-started'],
      sources: [],
      hasDefaultUsers: true,
    });
    yield* readTarEntries(api.stream((docker) => docker.getContainer(name).export(), LONG_CALL));
  } finally {
    await removeHelper(api, dialect, name);
  }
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
