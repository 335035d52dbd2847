// A built server on the lab's Docker, and the way to time things.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

if (!process.env.ENGINE_LAB) throw new Error('ENGINE_LAB must name a running lab. See docs/development.md.');
const endpoint = `unix://${process.env.ENGINE_LAB}/docker.sock`;

export const run = async (program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args)).stdout.trim();
export const docker = (...args: string[]) => run('docker', '--host', endpoint, ...args);

export async function timed(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1];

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
  const closed = once(server, 'close').then(() => rmSync(dataDir, { recursive: true }));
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
  return { ask, pid: server.pid!, url, stop };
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

export const peakMegabytes = (pid: number) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;

export interface Result {
  work: string;
  value: number;
  baseline: string;
  baselineValue: number;
  unit?: 'MB';
}
