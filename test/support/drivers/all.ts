import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { describe, onTestFinished } from 'vitest';
import { sharedInSuite } from '../cleanup.js';
import { executableLookups } from '../executables.js';
import { fileLookups } from '../files.js';
import { HAS_CURRENT_ENGINES, LAB_UID, NO_LAB_REASON, serveInLab } from '../lab.js';
import { skipIf } from '../prerequisites.js';
import { HELPER } from '../restores.js';
import { sandboxLookups } from '../sandboxes.js';
import { temporaryTree } from '../temporary.js';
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

const byUser = (driver: Driver): Driver => ({ ...driver, asUser: true });

type Variant = [title: string, driver: Driver, tags?: string[]];

/** Each engine, and each way of running it and the server. Those that add least coverage run only at the level `full`. */
const VARIANTS: Variant[] = [
  // Docker as root is also what test/engines/docker-api runs on.
  ...Object.entries(DRIVERS).map(([name, driver]): Variant => [
    name,
    driver,
    name === 'docker' ? ['full'] : [],
  ]),
  ['docker, as a user', byUser(DRIVERS.docker)],
  ['podman, as a user', byUser(DRIVERS.podman), ['full']],
  ['lxd, as a user', byUser(DRIVERS.lxd), ['full']],
];
if (HAS_CURRENT_ENGINES)
  VARIANTS.push(
    ['docker with the containerd store', dockerDriver('docker-containerd')],
    ['docker with the containerd store, as a user', byUser(dockerDriver('docker-containerd')), ['full']],
    ['rootless docker', byUser(dockerDriver('docker-rootless'))],
    ['rootless podman', byUser(dockerDriver('podman-rootless'))],
  );

/** Clears the engine now, and again after the test. */
export async function resetEngine(driver: Driver) {
  await driver.clear();
  onTestFinished(async () => {
    await driver.clear();
  });
  return driver;
}

/** A directory to bind, which belongs to whoever runs the server. */
export function createProject({ asUser }: Pick<Driver, 'asUser'>, files: Record<string, string> = {}) {
  const directory = temporaryTree(files);
  chmodSync(directory, 0o755);
  if (asUser) execFileSync('chown', ['-R', `${LAB_UID}:${LAB_UID}`, directory]);
  return directory;
}

/** `watch` returns the server that the suite's tests share, after refreshing its runtimes. */
type Suite = (driver: Driver, watch: () => ReturnType<typeof serveEngines>) => void;

export const onEveryEngine = (suite: Suite) => onEnginesThat(() => true, suite);

export function onEnginesThat(can: (driver: Driver) => boolean, suite: Suite) {
  for (const [title, driver, tags] of VARIANTS.filter(([, each]) => can(each)))
    describe(`on real ${title}`, { tags }, () => {
      skipIf(NO_LAB_REASON);
      const shared = sharedInSuite(() => serveEngines([driver]));
      suite(driver, async () => {
        const server = await shared();
        for (const { id } of await server.runtimes('id')) await server.refresh(id);
        return server;
      });
    });
}

/** A server in the lab that watches these engines, with all query helpers. */
export async function serveEngines(
  drivers: Driver[],
  {
    flags = [] as string[],
    helperImage = HELPER.helperImage,
    dataDir = undefined as string | undefined,
    env = {},
  } = {},
) {
  const runtimes = drivers.flatMap(({ runtime }) => ['--runtime', runtime]);
  const server = await serveInLab([...runtimes, '--helper-image', helperImage, ...flags], {
    dataDir,
    env,
    asUser: drivers.some(({ asUser }) => asUser),
  });
  return { ...server, ...executableLookups(server), ...fileLookups(server), ...sandboxLookups(server) };
}
