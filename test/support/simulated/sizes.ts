import { sendJson, type SimulatedEngine } from './engine.js';

/** Answers `/system/df`. Each image has 50 MB, of which it shares 10, a container 1 MB, and a local volume 5 MB. */
export function serveSizes(engine: SimulatedEngine) {
  const { images, containers, volumes } = engine.world;
  engine.serve(/^GET \/system\/df$/, (response) =>
    sendJson(response, {
      LayersSize: 10e6 + 40e6 * images.size,
      Images: [...images.keys()].map((Id) => ({ Id, Size: 50e6, SharedSize: 10e6 })),
      Containers: [...containers.keys()].map((Id) => ({ Id, SizeRw: 1e6 })),
      Volumes: [...volumes.values()].map(({ Name, Driver }) => ({
        Name,
        UsageData: { Size: Driver === 'local' ? 5e6 : -1 },
      })),
      BuildCache: [
        { Size: 3e6, InUse: false, Shared: false },
        { Size: 2e6, InUse: true, Shared: false },
        { Size: 10e6, InUse: false, Shared: true },
      ],
    }),
  );
}
