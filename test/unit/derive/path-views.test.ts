import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewsOfContainerPath, viewsOfHostPath, type PathView } from '../../../src/derive/path-views.js';
import { Graph } from '../../../src/graph/graph.js';
import { Draft } from '../../../src/changelog/draft.js';
import { replaceCollection } from '../../../src/sync/inventory-rows.js';
import { allPaths, hostPath, mounts, storageInModel, VOLUMES } from '../../support/mount-model.js';
import { addRuntime, putContainer } from '../../support/rows.js';

const HOSTS = ['here', 'here', 'there'];
const PATHS = allPaths(5);
const format = ({ host, container, path, writable }: PathView) =>
  `${container?.facts.containerName ?? host} ${path} ${writable}`;

test('the views of a path are all the paths that resolve to the same place in a reference model of mounts', () => {
  const property = fc.property(fc.tuple(mounts, mounts, mounts), hostPath, (world, asked) => {
    const draft = new Draft(new Graph(), '');
    const runtimes = { here: addRuntime(draft).id, there: addRuntime(draft, 'there').id };
    for (const id of Object.values(runtimes)) replaceCollection(draft, id, 'volumes', VOLUMES);
    const containers = world.map((each, n) =>
      putContainer(draft, runtimes[HOSTS[n]], `c${n}`, { mounts: each }),
    );
    const seenBy = (place: string) => [
      ...(place.startsWith('volume') ? [] : [`${place} true`]),
      ...world.flatMap((each, n) =>
        PATHS.flatMap((path) => {
          const storage = storageInModel(each, HOSTS[n], path);
          return storage?.place === place ? [`c${n} ${path} ${!storage.readOnly}`] : [];
        }),
      ),
    ];

    const fromHost = viewsOfHostPath(draft, 'here', asked).map(format);
    expect(fromHost[0]).toBe(`here ${asked} true`);
    expect(fromHost.toSorted()).toEqual(seenBy(`here ${asked}`).toSorted());

    const inside = asked.split('/').slice(0, 3).join('/');
    const storage = storageInModel(world[0], 'here', inside);
    const fromContainer = viewsOfContainerPath(draft, containers[0], inside);
    expect([fromContainer[0].container, fromContainer[0].path]).toEqual([containers[0], inside]);
    expect(fromContainer.map(format).toSorted()).toEqual(
      storage ? seenBy(storage.place).toSorted() : [format(fromContainer[0])],
    );
  });
  fc.assert(property, { seed: 2026, numRuns: 300 });
});
