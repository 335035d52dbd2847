import { expect, test } from 'vitest';
import { resetEngine, onEveryEngine, createProject, serveEngines } from '../../support/drivers/all.js';
import { eventually } from '../../support/portolan.js';
import { FULL } from '../../support/prerequisites.js';
import { sha256 } from '../../support/temporary.js';

const install = (path: string, body: string) =>
  `mkdir -p "$(dirname ${path})"; printf '#!/bin/sh\\n%s\\n' '${body}' > ${path}; chmod +x ${path}`;

onEveryEngine((engine) => {
  test("the commands found match those that the container's shell finds, whether it is running or not", async () => {
    await resetEngine(engine);
    const source = createProject(engine, { mounted: '#!/bin/sh\n' });
    await engine.run('web', {
      env: { PATH: '/tools:/usr/local/bin:/sbin:/bin' },
      binds: [{ source, target: '/tools' }],
    });
    // A file of the image is deleted, and a directory of it is replaced.
    await engine.sh(
      'web',
      `rm /bin/vi; rm -r /sbin; ${install('/sbin/fresh', 'true')}; ${install('/opt/node/bin/node', 'echo v20.11.1')}
       mkdir -p /usr/local/bin; cd /usr/local/bin; ln -s /opt/node/bin/node node; ln -s /nowhere broken; ln -s loop loop; echo text > plain; mkfifo -m 755 pipe`,
    );
    // Hundreds of BusyBox's commands are one file, which is hashed once.
    const discovery = `for f in /tools/* /usr/local/bin/* /sbin/* /bin/*; do [ -f "$f" -a -x "$f" ] || continue
      [ "$f" -ef "$last" ] || { last=$f; hash=$(sha256sum < "$f"); }; echo "\${hash%% *}  $f"; done`;
    const expected = (await engine.sh('web', discovery)).split('\n').toSorted();
    const { wholePath, which, where, container } = await serveEngines([engine]);
    const found = async () =>
      (await wholePath('web')).map(({ contentHash, path }) => `${contentHash}  ${path}`).toSorted();

    expect(await found()).toEqual(expected);
    expect(await which('web', 'node')).toMatchObject({
      realPath: '/opt/node/bin/node',
      version: '20.11.1',
      versionSource: 'PROBE',
    });
    expect((await where('node>=20')).web.satisfied).toBe(true);
    expect((await where('node>=22')).web.verdict).toBe('WRONG_VERSION');
    expect((await where('vi')).web.verdict).toBe('NOT_FOUND');

    await engine.sh('web', install('/opt/node/bin/node', 'echo v22.0.10'));
    expect((await where('node>=22', {}, 0)).web.satisfied).toBe(true);

    await engine.stop('web');
    await eventually(() => container('web', 'state')).toEqual({ state: 'STOPPED' });
    const stopped = (await where('fresh', { containers: { states: ['STOPPED'] } }, 0)).web;
    expect(stopped).toMatchObject({ executable: { contentHash: sha256('#!/bin/sh\ntrue\n') } });
  });

  // It waits for the timeout. test/engines/docker-api has the same for Docker and Podman.
  const level = engine.engineType === 'containerd' ? {} : FULL;

  test(
    'a probe that hangs or floods its output ends within its timeout, and the result says so',
    level,
    async () => {
      await resetEngine(engine);
      await engine.run('web');
      await engine.sh(
        'web',
        `${install('/usr/local/bin/node', 'sleep 600')}; ${install('/usr/local/bin/git', 'yes')}`,
      );
      const { where } = await serveEngines([engine], { flags: ['--probe-timeout', '2s'] });
      for (const typed of ['node>=1', 'git>=1'])
        expect((await where(typed)).web).toMatchObject({
          verdict: 'VERSION_UNKNOWN',
          reason: expect.stringContaining('did not finish'),
        });
      expect((await where('sh')).web.satisfied).toBe(true);
    },
  );
});
