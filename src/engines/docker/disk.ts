// What `docker system df` and `podman system df` show.
import { z } from 'zod';
import { unshared, type DiskReading, type Size } from '../disk.js';
import { imageId, listOf } from '../reply-schemas.js';
import { LONG_CALL, type DockerApi } from './client.js';

/** From 1.52 on, the reply has another shape, and lists no items unless asked in a way that dockerode cannot. */
const LAST_API_WITH_ITEMS = 51;

/** Docker gives -1 for what it has not measured, and leaves out a 0. */
const bytes = z
  .number()
  .nullish()
  .transform((count) => ((count ?? 0) < 0 ? null : (count ?? 0)));

const DataUsage = z.object({
  LayersSize: bytes,
  Images: listOf(z.object({ Id: imageId, Size: bytes, SharedSize: bytes })),
  Containers: listOf(z.object({ Id: z.string(), SizeRw: bytes })),
  Volumes: listOf(z.object({ Name: z.string(), UsageData: z.object({ Size: bytes }).nullish() })),
  BuildCache: listOf(
    z.object({ Size: bytes, InUse: z.boolean().optional(), Shared: z.boolean().optional() }),
  ),
});

export async function readDisk(api: DockerApi, apiVersion: string): Promise<DiskReading> {
  const { LayersSize, Images, Containers, Volumes, BuildCache } = await api.requestJson(
    DataUsage,
    (docker) => {
      if (Number(apiVersion.split('.')[1]) > LAST_API_WITH_ITEMS)
        Object.assign(docker.modem, { version: `v1.${LAST_API_WITH_ITEMS}` });
      return docker.df();
    },
    LONG_CALL,
  );
  const imageSizeOf = (total: number | null, shared: number | null): Size => ({
    totalBytes: total,
    ownBytes: total === null || shared === null ? null : Math.max(0, total - shared),
  });
  // A shared record is a layer of an image, and is counted there.
  const cacheBytes = (records: typeof BuildCache): number =>
    records.reduce((sum, { Size: size, Shared }) => sum + (Shared ? 0 : (size ?? 0)), 0);
  return {
    images: new Map(Images.map((each) => [each.Id, imageSizeOf(each.Size, each.SharedSize)])),
    containers: new Map(Containers.map(({ Id, SizeRw }) => [Id, unshared(SizeRw)])),
    volumes: new Map(Volumes.map(({ Name, UsageData }) => [Name, unshared(UsageData?.Size ?? null)])),
    // Podman 4 always says 0.
    imageBytes: LayersSize === 0 && Images.some((each) => each.Size) ? null : LayersSize,
    ...(BuildCache.length > 0 && {
      buildCache: {
        count: BuildCache.length,
        totalBytes: cacheBytes(BuildCache),
        reclaimableBytes: cacheBytes(BuildCache.filter(({ InUse }) => !InUse)),
      },
    }),
  };
}
