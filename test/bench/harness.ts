// A built server on the lab's Docker, and timing utilities.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startPostgres } from '../support/postgres.js';
import { SimulatedEngine } from '../support/simulated/engine.js';

if (!process.env.ENGINE_LAB) throw new Error('ENGINE_LAB must name a running lab. See docs/development.md.');
export const DOCKER_SOCKET = join(process.env.ENGINE_LAB, 'docker.sock');
const endpoint = `unix://${DOCKER_SOCKET}`;

// Each server adds one, and a benchmark has up to ten.
process.setMaxListeners(20);

export const run = async (program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args)).stdout.trim();
export const docker = (...args: string[]) => run('docker', '--host', endpoint, ...args);

export async function requireImage(name: 'debian' | 'helper') {
  await docker('image', 'inspect', `lab/${name}:1`).catch((cause: unknown) => {
    throw new Error(`This part needs the image lab/${name}:1. Run \`npm run lab -- ${name} docker\`.`, {
      cause,
    });
  });
}

export async function timed(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const percentile = (times: number[], percent: number) =>
  times.toSorted((a, b) => a - b)[Math.floor((times.length * percent) / 100)];
export const median = (times: number[]) => percentile(times, 50);

export async function withDirectory<T>(work: (directory: string) => Promise<T>) {
  const directory = mkdtempSync(join(tmpdir(), 'portolan-bench-'));
  return work(directory).finally(() => rmSync(directory, { recursive: true }));
}

/** A PostgreSQL with fsync on. */
export async function withPostgres<T>(work: (postgres: { url: string; directory: string }) => Promise<T>) {
  const postgres = await startPostgres({ fsync: 'on' });
  return work(postgres).finally(postgres.remove);
}

/** Each of its containers runs, with a volume and a port. */
export const withSimulated = <T>(count: number, work: (engine: SimulatedEngine) => Promise<T>) =>
  withDirectory(async (directory) => {
    const engine = await new SimulatedEngine(join(directory, 'engine.sock')).start();
    for (let n = 0; n < count; n++) {
      const PortBindings = { '80/tcp': [{ HostIp: '127.0.0.1', HostPort: '' }] };
      engine.world.run(`job-${n}`, { HostConfig: { Binds: [`data-${n >> 4}:/data`], PortBindings } });
    }
    return work(engine).finally(() => engine.stop());
  });

export type Ask = (query: string) => Promise<any>;

export async function until(isDone: () => unknown, pauseMs = 20) {
  while (!(await isDone())) await sleep(pauseMs);
}

/** A server that is ready, and watches only what the flags name. */
export async function launch(...more: string[]) {
  const dataDir = mkdtempSync(join(tmpdir(), 'portolan-bench-'));
  const flags = ['--port', '0', '--no-auth', '--no-auto-detect', '--data-dir', dataDir];
  const server = spawn(process.execPath, ['dist/cli/main.js', 'serve', ...flags, ...more], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const killServer = () => server.kill();
  process.once('exit', killServer);
  const closed = once(server, 'close').then(() => {
    process.off('exit', killServer);
    rmSync(dataDir, { recursive: true });
  });
  const [url] = /http:\S+/.exec(String((await once(server.stdout, 'data'))[0]))!;
  await until(async () => (await fetch(`${url}/readyz`)).ok, 50);
  const ask: Ask = async (query) => {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ query }),
    };
    const { data, errors }: any = await (await fetch(`${url}/graphql`, init)).json();
    if (errors) throw new Error(errors[0].message);
    return data;
  };
  const stop = (signal?: NodeJS.Signals) => {
    server.kill(signal);
    return closed;
  };
  /** Resolves once the engine's containers are all in the graph. */
  const watch = (socketPath: string) =>
    ask(`mutation { resourceAdd(input: { spec: {
      containerRuntime: { engineType: DOCKER, socketPath: ${JSON.stringify(socketPath)} }
    } }) { resource { id } } }`);
  return { ask, watch, pid: server.pid!, url, stop };
}

export type Server = Awaited<ReturnType<typeof launch>>;

export const ON_DOCKER = `--runtime=docker=${endpoint}`;

export async function withServer<T>(
  work: (ask: Ask, pid: number, url: string) => Promise<T>,
  ...more: string[]
) {
  const { ask, pid, url, stop } = await launch(ON_DOCKER, ...more);
  return work(ask, pid, url).finally(stop);
}

const readMegabytes = (pid: number, field: string) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
export const peakMegabytes = (pid: number) => readMegabytes(pid, 'VmHWM');
export const residentMegabytes = (pid: number) => readMegabytes(pid, 'VmRSS');

/** In user and kernel mode, which Linux counts in hundredths of a second. */
export function cpuMs(pid: number) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
  return (user + system) * 10;
}

type Figure = readonly [name: string, value: number];

export interface Result {
  work: Figure;
  baseline: Figure;
  /** The highest acceptable ratio, and the target ratio. */
  target?: number;
  goal?: number;
  unit?: 'MB';
}
