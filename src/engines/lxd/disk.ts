import { z } from 'zod';
import type { DiskMeasurer } from '../disk.js';
import { nullIfMissing, route } from '../http.js';
import { pathOf, type Instances } from './instances.js';
import { parseVolumeName } from './inventory.js';

const InstanceState = z.object({
  disk: z.object({ root: z.object({ usage: z.number() }).nullish() }).nullish(),
});
const VolumeState = z.object({ usage: z.object({ used: z.number().nullish() }).nullish() });

/** LXD gives -1 or 0 where its storage driver cannot measure, as `dir` cannot without quotas. */
const known = (bytes: number | null | undefined): number | null => (bytes && bytes > 0 ? bytes : null);

export function diskMeasurerOf(instances: Instances): DiskMeasurer {
  const readState = <T>(path: string, project: string, shape: z.ZodType<T>): Promise<T | null> =>
    nullIfMissing(instances.client.requestJson(`${path}/state`, shape, { query: { project } }));
  return {
    async readContainerBytes(containerId) {
      const instance = await instances.get(containerId);
      return (
        instance &&
        known((await readState(pathOf(instance), instance.project, InstanceState))?.disk?.root?.usage)
      );
    },
    async readVolumeBytes(volumeName) {
      const { project, pool, name } = parseVolumeName(volumeName);
      const path = route`/1.0/storage-pools/${pool}/volumes/custom/${name}`;
      return known((await readState(path, project, VolumeState))?.usage?.used);
    },
  };
}
