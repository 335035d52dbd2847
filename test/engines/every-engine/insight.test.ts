import { expect, test } from 'vitest';
import { onEveryEngine, resetEngine } from '../../support/drivers/all.js';
import { packageLookups } from '../../support/packages.js';
import { eventually } from '../../support/portolan.js';
import { FULL } from '../../support/prerequisites.js';

/** The lab's LXD has the storage driver `dir`, which measures nothing. */
const UNMEASURED = ['LXD', 'LXC'];

onEveryEngine((engine, watch) => {
  test("a container's packages are found, and it has a size or the reason for none", FULL, async () => {
    await resetEngine(engine);
    await engine.run('web');
    await engine.sh(
      'web',
      "mkdir -p /lib/apk/db; printf 'P:libssl3\\nV:3.0.8-r3\\no:openssl\\n' > /lib/apk/db/installed; head -c 2000000 /dev/urandom > /file; sync",
    );
    const server = await watch();
    expect(await packageLookups(server).search('openssl', '<3.1', { names: ['web'] })).toEqual({
      found: ['web libssl3 3.0.8-r3'],
      unknown: {},
    });
    const readSize = async () => {
      const query = '{ diskUsage(maxAgeSeconds: 0) { nodes { resource { displayName } ownBytes problem } } }';
      const { nodes } = (await server.client.query(query)).diskUsage;
      const { ownBytes, problem } = nodes.find(({ resource }) => resource.displayName === 'web');
      return problem ?? `${Math.round(ownBytes / 1e6)} MB`;
    };
    await eventually(readSize, { interval: 1000 }).toBe(
      UNMEASURED.includes(engine.engineType) ? 'Its engine does not measure it.' : '2 MB',
    );
  });
});
