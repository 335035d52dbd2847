import { ensureUp, inLabDirectory, run } from '../lab.js';
import { assignments, PATH, type Driver } from './driver.js';

export const lxd = (...args: string[]) => run('env', `LXD_DIR=${inLabDirectory('lxd')}`, 'lxc', ...args);
const query = async (path: string): Promise<any[]> => JSON.parse(await lxd('query', path));
const VOLUMES = '/1.0/storage-pools/default/volumes/custom';

export function lxdDriver(): Driver {
  const instances = () => query('/1.0/instances?recursion=2&all-projects=true');
  const volumes = async () => (await query(`${VOLUMES}?recursion=1`)).map(({ name }): string => name);
  return {
    runtime: `lxd=${inLabDirectory('lxd/unix.socket')}`,
    engineType: 'LXD',
    hasLabels: true,
    canCheckpoint: true,
    daemon: 'lxd',
    async run(name, { env, labels, binds = [] } = {}) {
      const config = [
        ...assignments({ PATH, ...env }, '--config=environment.'),
        ...assignments(labels, '--config=user.'),
      ];
      // busybox's init would take seconds to halt.
      await lxd('init', 'busybox', name, ...config, '--config=raw.lxc=lxc.signal.halt=SIGKILL');
      for (const [index, { source, target, isReadOnly = false }] of binds.entries())
        await lxd(
          'config',
          'device',
          'add',
          name,
          `bind${index}`,
          'disk',
          `source=${source}`,
          `path=${target}`,
          `readonly=${isReadOnly}`,
        );
      await lxd('start', name);
    },
    stop: (name) => lxd('stop', '--force', name),
    start: (name) => lxd('start', name),
    pause: (name) => lxd('pause', name),
    resume: (name) => lxd('start', name),
    remove: (name) => lxd('delete', '--force', name),
    sh: (name, script) => lxd('exec', name, '--', 'sh', '-ec', script),
    names: async () => (await instances()).map(({ name }): string => name).toSorted(),
    listEngineSnapshots: async () => [
      ...(await instances()).flatMap(({ snapshots }) => (snapshots ?? []).map(({ name }) => name)),
      ...(await volumes()).filter((name) => name.includes('/')),
    ],
    async clear() {
      await ensureUp('lxd');
      for (const { name, project } of await instances())
        await lxd('delete', '--force', '--project', project, name);
      for (const name of await volumes())
        if (!name.includes('/')) await lxd('storage', 'volume', 'delete', 'default', name);
      for (const { name } of await query('/1.0/projects?recursion=1'))
        if (name !== 'default') await lxd('project', 'delete', name);
      for (const { name, managed } of await query('/1.0/networks?recursion=1'))
        if (managed) await lxd('network', 'delete', name);
    },
  };
}
