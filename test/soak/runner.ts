// A server process that reaches its engine through a fault proxy. It runs one seed after another, each on an empty engine.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { spawnServer } from '../support/cli.js';
import type { TestEngine } from '../support/engines.js';
import { temporaryDirectory } from '../support/temporary.js';
import { startSubscribers } from './subscribers.js';
import { IS_LONG } from './run-length.js';
import { FaultProxy } from './fault-proxy.js';
import { CHANGES, clear, FAULTS, planOf } from './steps.js';
import { expectGraphMatchesEngine } from './state-comparison.js';

const CONVERGENCE_WAIT = { timeout: 60_000, interval: 150 };

/** How many seeds passed, how often each step took effect, and how often a subscriber was reset. */
type Counts = Record<string, number>;

type Server = Awaited<ReturnType<typeof spawnServer>>;

export class SoakRunner {
  readonly #dataDir = temporaryDirectory();
  readonly proxy: FaultProxy;
  #server!: Server;
  #serverRestarted: Promise<unknown> | undefined;

  /** Periodic listing eventually repairs every missed event. So without `relists`, only a new connection lists again. */
  constructor(
    readonly engine: TestEngine,
    readonly relists: boolean,
    readonly flags: string[],
  ) {
    this.proxy = new FaultProxy(join(temporaryDirectory(), 'link.sock'), engine.socketPath);
    onTestFinished(() => this.proxy.close());
  }

  async start() {
    await this.proxy.open();
    await this.#startServer();
    return this;
  }

  stop = () => this.#server.kill('SIGTERM');

  /** The steps continue while the server is down. */
  killServer() {
    this.#serverRestarted ??= this.#server
      .kill('SIGKILL')
      .then(() => (expectNoBug(this.#server), this.#startServer()))
      .then(() => (this.#serverRestarted = undefined));
  }

  async restartEngine(downMs: number) {
    await this.engine.stop();
    await sleep(downMs);
    await this.engine.start();
  }

  async run(seed: number, counts: Counts) {
    const count = (name: string, times = 1) => (counts[name] = (counts[name] ?? 0) + times);
    await clear(this.engine);
    const { subscribers, replicas, expectInSync } = await startSubscribers(() => this.#server.client);
    const refusals: boolean[] = [];
    try {
      for (const { name, a, b, pauseMs } of planOf(seed)) {
        if (name in FAULTS) await FAULTS[name][1](this, subscribers[a % subscribers.length], b);
        const isRefused = await CHANGES[name]?.[1](this.engine, a, b).then(() => false, expectRefusal);
        if (name in CHANGES) refusals.push(isRefused);
        count(isRefused ? 'refused' : name);
        if (pauseMs > 0) await sleep(pauseMs);
      }
      expectEnoughChanges(refusals);
      this.proxy.heal();
      if (this.proxy.hasGap && !this.relists) this.proxy.cutEvents();
      await this.#serverRestarted;
      for (const subscriber of subscribers) subscriber.resume();

      await vi.waitFor(async () => {
        await expectGraphMatchesEngine(this.#server.client, this.engine);
        await expectInSync();
      }, CONVERGENCE_WAIT);
      if (expectStableIds(replicas[0].changes) === 0) count('sawNoContainer');
      expectNoBug(this.#server);
      for (const { resets } of replicas) count('reset', resets - 1);
      count('seeds');
    } finally {
      for (const subscriber of subscribers) subscriber.close();
    }
  }

  async #startServer() {
    const runtimeFlags = [
      `--runtime=docker=unix://${this.proxy.socketPath}`,
      `--resync-interval=${this.relists ? '300ms' : '1h'}`,
    ];
    this.#server = await spawnServer(
      [...runtimeFlags, '--no-auth', '--max-backlog=60', ...this.flags],
      this.#dataDir,
    );
  }
}

/** About half are refused. Without changes, an empty graph would equal an empty engine. */
function expectEnoughChanges(refusals: boolean[]) {
  expect(refusals.filter((isRefused) => !isRefused).length).toBeGreaterThan(refusals.length / 5);
}

/** Anything but an engine's error status is a bug in the step. */
function expectRefusal(error: Error) {
  expect(error.message).toMatch(/^[A-Z]+ \S+: [45]\d\d /);
  return true;
}

/** The server has not exited by itself, and has logged nothing worse than a warning. */
function expectNoBug({ child, output }: Server) {
  expect(output.stderr.match(/^(?!\{"level":"(info|warn)").+/gm)).toBeNull();
  expect(child.exitCode).toBeNull();
}

/** No container ever had two ids. Returns how many were seen. */
function expectStableIds(changes: any[]) {
  const seen = changes.flatMap(({ resource }) => (resource?.type === 'CONTAINER_INSTANCE' ? [resource] : []));
  const engineIds = new Set(seen.map(({ properties }) => properties.container_id));
  expect(new Set(seen.map(({ id }) => id)).size).toBe(engineIds.size);
  return engineIds.size;
}

/** Odd seeds run without periodic listing. `open` creates an engine for each of the `concurrency` parallel runners. */
export async function runSeeds(
  seeds: number[],
  concurrency: number,
  open: () => Promise<TestEngine>,
  flags: string[],
) {
  const counts: Counts = {};
  for (const relists of [false, true]) {
    const waiting = seeds.filter((seed) => seed % 2 === Number(!relists));
    const worker = async () => {
      const runner = await new SoakRunner(await open(), relists, flags).start();
      for (let seed = waiting.shift(); seed; seed = waiting.shift()) {
        await runner.run(seed, counts).catch((error) => {
          waiting.length = 0;
          throw Object.assign(error, { message: `Seed ${seed}: ${error.message}` });
        });
      }
      await runner.stop();
    };
    await Promise.all(Array.from({ length: Math.min(concurrency, waiting.length) }, worker));
  }
  if (IS_LONG) console.log(counts);
  // In about one seed in 100, every container comes and goes while faults keep the server from reconnecting.
  expect(counts.sawNoContainer ?? 0).toBeLessThanOrEqual(Math.ceil(seeds.length / 20));
  return counts;
}
