import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { ensureUp, runInLab, inLabDirectory, run } from '../lab.js';
import { assignments, linesOf, PATH, type Driver } from './driver.js';

/** A separate directory for the tests, so that the lab's seed container is not listed. */
export const LXC_PATH = inLabDirectory('lxc-tests');

const lxc = (tool: string, name: string, ...args: string[]) =>
  runInLab(`lxc-${tool}`, '-P', LXC_PATH, '-n', name, ...args);

export function lxcDriver(): Driver {
  const names = async () => linesOf(await runInLab('lxc-ls', '-P', LXC_PATH, '-1'));
  const remove = async (name: string) => {
    await lxc('stop', name, '--kill').catch(() => {});
    rmSync(`${LXC_PATH}/${name}`, { recursive: true });
  };
  return {
    runtime: `lxc=${LXC_PATH}`,
    engineType: 'LXC',
    hasLabels: false,
    canCheckpoint: true,
    async run(name, { env, binds = [] } = {}) {
      const [seed, home] = [inLabDirectory('lxc/seed'), `${LXC_PATH}/${name}`];
      mkdirSync(home);
      await run('cp', '-a', `${seed}/rootfs`, home);
      const settings = [
        readFileSync(`${seed}/config`, 'utf8').replace(seed, home).replace('= seed', `= ${name}`),
        'lxc.signal.halt = SIGKILL',
        ...assignments({ PATH, ...env }, 'lxc.environment = '),
        ...binds.map(
          ({ source, target, isReadOnly }) =>
            `lxc.mount.entry = ${source} ${target.slice(1)} none bind,create=dir${isReadOnly ? ',ro' : ''} 0 0`,
        ),
      ];
      writeFileSync(`${home}/config`, `${settings.join('\n')}\n`);
      await lxc('start', name);
    },
    stop: (name) => lxc('stop', name, '--kill'),
    start: (name) => lxc('start', name),
    pause: (name) => lxc('freeze', name),
    resume: (name) => lxc('unfreeze', name),
    remove,
    sh: (name, script) => lxc('attach', name, '--clear-env', '--', 'sh', '-ec', script),
    names,
    listEngineSnapshots: async () =>
      (await names())
        .map((name) => `${LXC_PATH}/${name}/snaps`)
        .filter(existsSync)
        .flatMap((snaps) => readdirSync(snaps)),
    async clear() {
      await ensureUp('lxc', 'lxc/seed');
      mkdirSync(LXC_PATH, { recursive: true });
      for (const name of readdirSync(LXC_PATH)) await remove(name);
    },
  };
}
