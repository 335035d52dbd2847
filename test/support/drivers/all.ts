import { describe, onTestFinished } from 'vitest';
import { executableLookups } from '../executables.js';
import { fileLookups } from '../files.js';
import { LACKING_LAB, serveInLab } from '../lab.js';
import { skipFor } from '../needs.js';
import { sandboxLookups } from '../sandboxes.js';
import { containerdDriver } from './containerd.js';
import { criDriver } from './cri.js';
import { dockerDriver } from './docker.js';
import type { Driver } from './driver.js';
import { lxcDriver } from './lxc.js';
import { lxdDriver } from './lxd.js';

export const DRIVERS = {
  docker: dockerDriver('docker'),
  podman: dockerDriver('podman'),
  containerd: containerdDriver(),
  cri: criDriver(),
  lxd: lxdDriver(),
  lxc: lxcDriver(),
};

/** Empty now, and again after the test. */
export async function emptied(driver: Driver) {
  await driver.clear();
  onTestFinished(async () => {
    await driver.clear();
  });
  return driver;
}

export const onEveryEngine = (suite: (driver: Driver) => void) => onEnginesThat(() => true, suite);

export function onEnginesThat(can: (driver: Driver) => boolean, suite: (driver: Driver) => void) {
  describe.each(Object.entries(DRIVERS).filter(([, driver]) => can(driver)))('on real %s', (_, driver) => {
    skipFor(LACKING_LAB);
    suite(driver);
  });
}

/** A server beside these engines, with every kind of question. */
export async function watching(
  drivers: Driver[],
  { flags = [] as string[], dataDir = undefined as string | undefined, env = {} } = {},
) {
  const server = await serveInLab(
    [...drivers.flatMap(({ runtime }) => ['--runtime', runtime]), ...flags],
    dataDir,
    env,
  );
  return { ...server, ...executableLookups(server), ...fileLookups(server), ...sandboxLookups(server) };
}
