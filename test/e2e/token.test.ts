import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { startPortolan } from '../support/portolan.js';
import { temporaryDirectory } from '../support/temporary.js';

test('`token` warns unless a running server accepts what it prints', async () => {
  const dataDir = temporaryDirectory();
  const { run } = cliRunner({ dataDir });
  const early = await run('token');
  expect(early).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`No server is running with the data directory ${dataDir}`),
  });

  const { url, tokens } = await startPortolan([], { dataDir });
  expect(early.stdout).toBe(`${tokens!.admin}\n`);
  expect(await run('token')).toEqual({ code: 0, stdout: early.stdout, stderr: '' });

  rmSync(join(dataDir, 'read.token'));
  expect((await run('token', '--read')).stderr).toContain(`The server at ${url} does not accept this token`);
});
