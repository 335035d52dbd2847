// A server process on an engine behind a faulty link. It serves one seed after another, each from an empty engine.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { spawnServer } from '../support/cli.js';
import type { TestEngine } from '../support/engines.js';
import { temporaryDirectory } from '../support/temporary.js';
import { gatherAudience } from './audience.js';
import { IS_LONG } from './extent.js';
import { FaultyLink } from './faulty-link.js';
import { CHANGES, clear, FAULTS, planOf } from './steps.js';
import { expectTrue } from './truth.js';

const SETTLING = { timeout: 60_000, interval: 150 };

/** How many seeds passed, how often each step took effect, and how often a subscriber was reset. */
type Tally = Record<string, number>;

type Server = Awaited<ReturnType<typeof spawnServer>>;

export class Rig {
  readonly #dataDir = temporaryDirectory();
  readonly link: FaultyLink;
  #server!: Server;
  #serverBack: Promise<unknown> | undefined;

  /** Listing on a timer mends every miss in the end. So without `relists`, only a new connection lists again. */
  constructor(
    readonly engine: TestEngine,
    readonly relists: boolean,
    readonly flags: string[],
  ) {
    this.link = new FaultyLink(join(temporaryDirectory(), 'link.sock'), engine.socketPath);
    onTestFinished(() => this.link.close());
  }

  async start() {
    await this.link.open();
    await this.#startServer();
    return this;
  }

  stop = () => this.#server.kill('SIGTERM');

  /** The steps go on while it is down. */
  killServer() {
    this.#serverBack ??= this.#server
      .kill('SIGKILL')
      .then(() => (expectNoBug(this.#server), this.#startServer()))
      .then(() => (this.#serverBack = undefined));
  }

  async restartEngine(downMs: number) {
    await this.engine.stop();
    await sleep(downMs);
    await this.engine.start();
  }

  async run(seed: number, tally: Tally) {
    const count = (name: string, times = 1) => (tally[name] = (tally[name] ?? 0) + times);
    await clear(this.engine);
    const { followers, replicas, expectInStep } = await gatherAudience(() => this.#server.client);
    const refusals: boolean[] = [];
    try {
      for (const { name, a, b, pauseMs } of planOf(seed)) {
        if (name in FAULTS) await FAULTS[name][1](this, followers[a % followers.length], b);
        const isRefused = await CHANGES[name]?.[1](this.engine, a, b).then(() => false, expectRefusal);
        if (name in CHANGES) refusals.push(isRefused);
        count(isRefused ? 'refused' : name);
        if (pauseMs > 0) await sleep(pauseMs);
      }
      expectEnoughChanges(refusals);
      this.link.heal();
      if (this.link.hasGap && !this.relists) this.link.cutEvents();
      await this.#serverBack;
      for (const follower of followers) follower.resume();

      await vi.waitFor(async () => {
        await expectTrue(this.#server.client, this.engine);
        await expectInStep();
      }, SETTLING);
      expectLastingIds(replicas[0].changes);
      expectNoBug(this.#server);
      for (const { resets } of replicas) count('reset', resets - 1);
      count('seeds');
    } finally {
      for (const follower of followers) follower.close();
    }
  }

  async #startServer() {
    const watching = [
      `--runtime=docker=unix://${this.link.socketPath}`,
      `--resync-interval=${this.relists ? '300ms' : '1h'}`,
    ];
    this.#server = await spawnServer(
      [...watching, '--no-auth', '--max-backlog=60', ...this.flags],
      this.#dataDir,
    );
  }
}

/** About half are refused. Without changes, an empty graph would equal an empty engine. */
function expectEnoughChanges(refusals: boolean[]) {
  expect(refusals.filter((isRefused) => !isRefused).length).toBeGreaterThan(refusals.length / 5);
}

/** Anything but an engine's error status is a fault of the step. */
function expectRefusal(error: Error) {
  expect(error.message).toMatch(/^[A-Z]+ \S+: [45]\d\d /);
  return true;
}

/** It has not ended by itself, and has logged nothing worse than a warning. */
function expectNoBug({ child, output }: Server) {
  expect(output.stderr.match(/^(?!\{"level":"(info|warn)").+/gm)).toBeNull();
  expect(child.exitCode).toBeNull();
}

/** No container ever had two ids. */
function expectLastingIds(changes: any[]) {
  const seen = changes.flatMap(({ resource }) => (resource?.type === 'CONTAINER_INSTANCE' ? [resource] : []));
  const engineIds = new Set(seen.map(({ properties }) => properties.container_id));
  expect(engineIds.size).toBeGreaterThan(0);
  expect(new Set(seen.map(({ id }) => id)).size).toBe(engineIds.size);
}

/** Odd seeds run where nothing lists on a timer. `open` gives an engine to each of `lanes` rigs. */
export async function runSeeds(
  seeds: number[],
  lanes: number,
  open: () => Promise<TestEngine>,
  flags: string[],
) {
  const tally: Tally = {};
  for (const relists of [false, true]) {
    const waiting = seeds.filter((seed) => seed % 2 === Number(!relists));
    const lane = async () => {
      const rig = await new Rig(await open(), relists, flags).start();
      for (let seed = waiting.shift(); seed; seed = waiting.shift()) {
        await rig.run(seed, tally).catch((error) => {
          waiting.length = 0;
          throw Object.assign(error, { message: `Seed ${seed}: ${error.message}` });
        });
      }
      await rig.stop();
    };
    await Promise.all(Array.from({ length: Math.min(lanes, waiting.length) }, lane));
  }
  if (IS_LONG) console.log(tally);
  return tally;
}
