import { sendJson, type SimulatedEngine } from './engine.js';

/** Answers `/system/df`. Unless `megabytes` names it, an image has 50 MB, a container 1 and a local volume 5. Images share 10. */
export function serveSizes(engine: SimulatedEngine, megabytes: Record<string, number> = {}) {
  const sizeOf = (name: string, usual: number) => (megabytes[name] ?? usual) * 1e6;
  const { images, containers, volumes } = engine.world;
  engine.serve(/^GET \/system\/df$/, (response) =>
    sendJson(response, {
      LayersSize: [...images.values()].reduce(
        (sum, { RepoTags }) => sum + sizeOf(RepoTags[0], 50) - 10e6,
        10e6,
      ),
      Images: [...images.values()].map(({ Id, RepoTags }) => ({
        Id,
        Size: sizeOf(RepoTags[0], 50),
        SharedSize: 10e6,
      })),
      Containers: [...containers.values()].map(({ id, name }) => ({ Id: id, SizeRw: sizeOf(name, 1) })),
      Volumes: [...volumes.values()].map(({ Name, Driver }) => ({
        Name,
        UsageData: { Size: Driver === 'local' ? sizeOf(Name, 5) : -1 },
      })),
      BuildCache: [
        { Size: 3e6, InUse: false, Shared: false },
        { Size: 2e6, InUse: true, Shared: false },
        { Size: 10e6, InUse: false, Shared: true },
      ],
    }),
  );
}
