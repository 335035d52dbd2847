// The job queue, Graphile Worker. Each server takes the jobs that carry its id.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger, run, runMigrations, type Task } from 'graphile-worker';
import type pg from 'pg';
import { explainOutage } from './connections.js';

const SCHEMA = 'portolan_jobs';
/** A fallback for missed notifications. */
const POLL_INTERVAL_MS = 1000;
const RESTART_MS = 500;

/** The logger is silenced: it would only repeat that the database is unavailable, which the heartbeat logs once. */
const SHARED = { schema: SCHEMA, logger: new Logger(() => () => {}) };

export function migrateJobs(pgPool: pg.Pool): Promise<void> {
  return runMigrations({ ...SHARED, pgPool });
}

export class Jobs {
  constructor(readonly pool: pg.Pool) {}

  /** It is delivered at most once. */
  async send(serverId: string, text: string): Promise<void> {
    await this.pool
      .query(`SELECT FROM ${SCHEMA}.add_job($1, $2, max_attempts => 1)`, [serverId, JSON.stringify({ text })])
      .catch(explainOutage);
  }

  /** Takes the server's jobs until the signal. `receive` must return at once, since jobs come one at a time. */
  async work(
    serverId: string,
    receive: (text: string, ageMs: number) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const task: Task = (payload, { job }) => {
      receive((payload as { text: string }).text, Number(job.locked_at) - Number(job.created_at));
    };
    const stopped = once(signal, 'abort');
    // A worker exits if it loses the database between taking a job and finishing it, so restart it.
    do {
      const runner = await run({
        ...SHARED,
        pgPool: this.pool,
        taskList: { [serverId]: task },
        parsedCronItems: [],
        pollInterval: POLL_INTERVAL_MS,
        noHandleSignals: true,
        // Without batches nothing handles a failure to mark a job as done, and that would end the process.
        preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
      }).catch(() => undefined);
      await Promise.race([runner?.promise.catch(() => {}), stopped]);
      await runner?.stop().catch(() => {});
    } while (await sleep(RESTART_MS, true, { signal }).catch(() => false));
  }
}
