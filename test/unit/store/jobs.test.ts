import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { Jobs, migrateJobs } from '../../../src/store/jobs.js';
import { newPostgres, NO_POSTGRES_REASON } from '../../support/databases.js';
import { skipIf } from '../../support/prerequisites.js';

skipIf(NO_POSTGRES_REASON);

test('jobs still arrive after the database failed to mark one as done', async () => {
  const pool = new pg.Pool({ connectionString: (await newPostgres()).url }).on('error', () => {});
  await migrateJobs(pool);
  await pool.query(`
    CREATE SEQUENCE failures;
    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM nextval('failures'); RAISE 'down'; END $$;
    CREATE TRIGGER fail BEFORE DELETE ON portolan_jobs._private_jobs FOR EACH ROW EXECUTE FUNCTION fail()`);
  const [jobs, received, stop] = [new Jobs(pool), [] as string[], new AbortController()];
  const working = jobs.work('server', (text) => received.push(text), stop.signal);
  onTestFinished(async () => {
    stop.abort();
    await working.then(() => pool.end());
  });

  await jobs.send('server', 'first');
  await expect
    .poll(async () => (await pool.query('SELECT is_called FROM failures')).rows)
    .toEqual([{ is_called: true }]);
  await jobs.send('server', 'second');
  await expect.poll(() => received).toEqual(['first', 'second']);
});
