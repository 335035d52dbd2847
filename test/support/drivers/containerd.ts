import { randomUUID } from 'node:crypto';
import { ensureUp, runInLab, inLabDirectory } from '../lab.js';
import { assignments, linesOf, type Driver } from './driver.js';

export const ctr = (...args: string[]) =>
  runInLab('ctr', '--address', inLabDirectory('containerd.sock'), ...args);
export const CTR_IMAGE = 'docker.io/lab/busybox:1';

const END = 'end of output';

/** `ctr task exec` loses the output about once in a thousand runs. So that goes to a tmpfs, and is read until it has come whole. */
async function sh(name: string, script: string) {
  const file = `/dev/shm/${randomUUID()}`;
  const exec = (line: string) =>
    ctr('task', 'exec', '--exec-id', randomUUID(), name, 'sh', '-ec', line, 'sh', script);
  const print = `cat ${file}; echo ${END}`;
  let output = await exec(`(eval "$1") > ${file}; ${print}`);
  while (!output.endsWith(END)) output = await exec(print);
  return output.slice(0, -END.length).trim();
}

export function containerdDriver(): Driver {
  const stop = async (name: string) => {
    await ctr('task', 'resume', name).catch(() => {});
    await ctr('task', 'delete', '--force', name);
  };
  const remove = async (name: string) => {
    await stop(name).catch(() => {});
    await ctr('container', 'delete', name);
  };
  const names = async () => linesOf(await ctr('container', 'list', '--quiet'));
  const listEngineSnapshots = async () =>
    linesOf(await ctr('leases', 'list', '--quiet')).filter((id) => id.startsWith('portolan-'));
  return {
    runtime: `containerd=${inLabDirectory('containerd.sock')}`,
    engineType: 'CONTAINERD',
    hasLabels: true,
    canCheckpoint: true,
    daemon: 'containerd',
    run: (name, { env, labels, binds = [] } = {}) =>
      ctr(
        'run',
        '--detach',
        '--null-io',
        ...assignments(env, '--env='),
        ...assignments({ ...labels, 'nerdctl/stop-timeout': '1' }, '--label='),
        ...binds.map(
          ({ source, target, isReadOnly }) =>
            `--mount=type=bind,src=${source},dst=${target},options=rbind:${isReadOnly ? 'ro' : 'rw'}`,
        ),
        CTR_IMAGE,
        name,
      ),
    stop,
    async start(name) {
      // An exited task has to be deleted first.
      await ctr('task', 'delete', name).catch(() => {});
      await ctr('task', 'start', '--detach', '--null-io', name);
    },
    pause: (name) => ctr('task', 'pause', name),
    resume: (name) => ctr('task', 'resume', name),
    remove,
    sh,
    names,
    listEngineSnapshots,
    async clear() {
      await ensureUp('containerd');
      for (const name of await names()) await remove(name);
      for (const lease of await listEngineSnapshots()) await ctr('leases', 'delete', lease);
    },
  };
}
