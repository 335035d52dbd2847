// The unmodified Dockerfile and docker-compose.yml, on local substitutes for the public images.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../src/server/settings.js';
import { ROOT } from '../support/cli.js';
import { Client } from '../support/client.js';
import { labEngine } from '../support/engines.js';
import { inLabDirectory, NO_LAB_REASON, relayIntoLab, run } from '../support/lab.js';
import { example } from '../support/manual.js';
import { skipIf } from '../support/prerequisites.js';
import { eventually, lookups } from '../support/portolan.js';
import { FAST_STOP, HELPER } from '../support/restores.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { temporaryTree } from '../support/temporary.js';

skipIf(NO_LAB_REASON);

test(
  'the stack starts, lists its own containers, restores a host directory, and keeps its data across down and up',
  { tags: ['full'], timeout: 1_800_000 },
  async () => {
    const docker = await labEngine('docker');
    const before = await docker.cli('images', '--quiet');
    await run(join(ROOT, 'test/support/base-images/build'));
    const { helperImage } = readSettings({}, {});
    await docker.importHelper();
    await docker.cli('tag', HELPER.helperImage, helperImage);
    const env = {
      PATH: process.env.PATH,
      DOCKER_HOST: docker.endpoint,
      DOCKER_SOCKET: docker.socketPath,
      DOCKER_BUILDKIT: '0',
      COMPOSE_PROJECT_NAME: 'stack',
      NODE_IMAGE: 'lab/node:1',
      BUILD_IMAGE: 'lab/node-build:1',
      POSTGRES_IMAGE: 'lab/postgres:1',
    };
    const compose = async (...args: string[]) =>
      (
        await promisify(execFile)(inLabDirectory('bin/docker-compose'), args, {
          cwd: ROOT,
          env,
          maxBuffer: 2 ** 26,
        })
      ).stdout;
    /** Debian ships Compose as a separate program, which assumes a terminal. */
    const asInManual = (command: string) =>
      compose(...command.replace(/ +#.*/, '').replace('exec', 'exec -T').split(' ').slice(2));
    onTestFinished(async () => {
      await docker.clear();
      await docker.cli('rmi', helperImage);
      for (const id of (await docker.cli('images', '--quiet'))
        .split('\n')
        .filter((each) => !before.includes(each)))
        await docker.cli('rmi', '--force', id).catch(() => {});
    }, 300_000);

    async function up() {
      await asInManual(example('docs/deploying.md', 'docker compose up'));
      const id = (await compose('ps', '--quiet', 'portolan')).trim();
      await eventually(async () => (await docker.inspect(id)).State.Health.Status, {
        timeout: 120_000,
        interval: 500,
      }).toBe('healthy');
      const token = (await asInManual(example('docs/deploying.md', 'docker compose exec'))).trim();
      expect(await asInManual(example('docs/deploying.md', 'docker compose logs'))).toContain(
        `#token=${token}`,
      );
      const client = new Client(`http://127.0.0.1:${await relayIntoLab(4000)}`, token);
      return { id, token, client, ...lookups(client), ...sandboxLookups({ client }) };
    }

    const first = await up();
    const listed = await first.list('containers', 'group state ports { hostIp hostPort }');
    expect(listed.toSorted((a, b) => a.ports.length - b.ports.length)).toEqual([
      { group: 'stack', state: 'RUNNING', ports: [] },
      { group: 'stack', state: 'RUNNING', ports: [{ hostIp: '127.0.0.1', hostPort: 4000 }] },
    ]);
    expect(await (await fetch(first.client.url)).text()).toContain('<title>Portolan');
    expect(await docker.cli('exec', first.id, 'portolan', 'resource', 'list')).toContain('postgres');

    const project = temporaryTree({ file: 'early' });
    await docker.run('web', { ...FAST_STOP, HostConfig: { Binds: [`${project}:/app`] } });
    const directory = await first.add(
      { fsDirectory: { path: project } },
      { name: 'project', sandboxStrategy: 'COPY_ON_WRITE' },
    );
    const [snapshot, runtimes] = [await first.take('web'), await first.runtimes('id host')];
    writeFileSync(join(project, 'file'), 'later');
    await compose('down');

    const second = await up();
    expect([second.token, await second.resource('project'), await second.runtimes('id host')]).toEqual([
      first.token,
      directory,
      runtimes,
    ]);
    await second.restore(snapshot);
    expect(readFileSync(join(project, 'file'), 'utf8')).toBe('early');
  },
);
