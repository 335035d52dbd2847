// Packages, disk usage and the past on real engines, beside what dpkg, rpm and the engines' own commands say.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEBIAN, labEngine, onEachRealEngine, OWN_IMAGE } from '../../support/engines.js';
import { HAS_CURRENT_ENGINES, isOldPodman, NO_LAB_REASON } from '../../support/lab.js';
import { packageLookups } from '../../support/packages.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { FULL, reasonIfMissing, skipIf } from '../../support/prerequisites.js';
import { FAST_STOP } from '../../support/restores.js';
import { temporaryTree } from '../../support/temporary.js';

const linesOf = (text: string) => text.split('\n').filter(Boolean);
const SPEC = `Name: open-ssl\nVersion: 3.0.7\nRelease: 27.el9\nEpoch: 1\nSummary: x\nLicense: MIT\nBuildArch: noarch
%description\nx\n%package libs\nSummary: x\n%description libs\nx\n%files\n%files libs\n`;

onEachRealEngine((open) => {
  test(
    'each source package has what dpkg-query lists, also in a stopped container and after a change',
    FULL,
    async () => {
      const engine = await open();
      for (const name of ['same', 'changed', 'stopped'])
        await engine.run(name, { Image: DEBIAN, ...FAST_STOP });
      await engine.act('stopped', 'stop');
      await engine.run('bare');
      const { search } = packageLookups(await startPortolan([engine]));
      const readSources = async (name: string) =>
        Map.groupBy(
          linesOf(
            await engine.sh(
              name,
              "dpkg-query -W -f '${db:Status-Status} ${source:Package} ${Package} ${Version}\\n'",
            ),
          )
            .map((line) => line.split(' '))
            .filter(([status]) => status === 'installed'),
          ([, source]) => source,
        );
      const sources = await readSources('same');
      expect(sources.size).toBeGreaterThan(50);
      for (const [source, packages] of sources) {
        const expected = packages.map(([, , name, version]) => `same ${name} ${version}`);
        expect((await search(source, undefined, { names: ['same'] })).found).toEqual(
          expect.arrayContaining(expected),
        );
      }

      const version = await engine.sh('same', "dpkg-query -W -f '${Version}' libssl3");
      const everywhere = ['changed', 'same', 'stopped'].map((name) => `${name} libssl3 ${version}`);
      expect(await search('libssl3', `=${version}`)).toEqual({
        found: everywhere,
        unknown: { bare: expect.any(String) },
      });
      expect((await search('openssl', `<${version}`)).found).toEqual([]);
      await engine.sh('changed', 'dpkg --remove --force-all libssl3');
      expect((await search('libssl3', '<3.1')).found).toEqual(everywhere.slice(1));
    },
  );

  describe('with rpm', () => {
    skipIf(reasonIfMissing('rpmbuild'));

    test('packages are those that rpm lists', async () => {
      const root = temporaryTree({ spec: SPEC });
      chmodSync(root, 0o755);
      const script = `rpmbuild --define "_topdir $PWD" -bb spec >&2; rpm --dbpath $PWD/db --justdb --nodeps -U RPMS/noarch/*.rpm >&2
        rpm --dbpath $PWD/db -qa --qf 'el %{NAME} %{EVR}\\n'`;
      const listed = linesOf(
        execFileSync('sh', ['-ec', script], { cwd: root, encoding: 'utf8', stdio: 'pipe' }),
      );
      const engine = await open();
      await engine.create('el', { HostConfig: { Binds: [`${root}/db:/var/lib/rpm:ro`] } });
      const { search } = packageLookups(await startPortolan([engine]));
      expect(listed).toHaveLength(2);
      expect(await search('open-ssl', '<3.0.7-28.el9')).toEqual({ found: listed.toSorted(), unknown: {} });
      expect((await search('open-ssl', '<1:3.0.7-3.el9')).found).toEqual([]);
    });
  });

  test('a container that was replaced is there as of an earlier time', FULL, async () => {
    const engine = await open();
    const containerId = await engine.run('web', { HostConfig: { Binds: ['data:/data'] } });
    const server = await startPortolan([engine]);
    const fields =
      '{ container(ref: "web") { containerId state presence mounts { volume { volumeName } } } }';
    const [then, time] = [await server.client.query(fields), new Date().toISOString()];
    await engine.remove('web');
    const next = await engine.create('web');
    await eventually(() => server.list('containers', 'containerId')).toEqual([{ containerId: next }]);
    expect(then.container).toMatchObject({ containerId, state: 'RUNNING', presence: 'PRESENT' });
    expect(await server.client.query(`query @asOf(time: "${time}") ${fields}`)).toEqual(then);
  });
});

/** As the engines print it, with three or four digits. */
function bytesOf(text: string) {
  const [, number, unit] = /^([\d.]+)(\w*)B/.exec(text)!;
  return Number(number) * 1000 ** ['', 'k', 'M', 'G'].indexOf(unit);
}
const near = (text: string) =>
  expect.toSatisfy((bytes: number) => Math.abs(bytes - bytesOf(text)) <= bytesOf(text) / 200, text);

const ONLY_CURRENT = ['docker-containerd', 'docker-rootless', 'podman-rootless'] as const;

describe.each(['docker', 'podman', ...(HAS_CURRENT_ENGINES ? ONLY_CURRENT : [])] as const)(
  'on real %s',
  (name) => {
    skipIf(NO_LAB_REASON);

    test('sizes are those of `system df`', name.includes('-') ? FULL : {}, async () => {
      const engine = await labEngine(name);
      await engine.importOwnImage('1');
      await engine.run('web', { Image: OWN_IMAGE, HostConfig: { Binds: ['data:/data'] }, ...FAST_STOP });
      await engine.sh(
        'web',
        'head -c 3000000 /dev/urandom > /data/file; head -c 1000000 /dev/urandom > /file',
      );
      await engine.cli('commit', 'web', 'docker.io/own/child:1');
      const { client } = await startPortolan([engine]);
      const { nodes, totals } = (
        await client.query(`{ diskUsage {
        nodes { resource { displayName } totalBytes ownBytes inUse } totals { category count totalBytes problem }
      } }`)
      ).diskUsage;

      const rowsOf = async (...flags: string[]) =>
        linesOf(await engine.cli('system', 'df', ...flags)).map((line) => line.split(/ {2,}/));
      const [, ...sums] = await rowsOf();
      const untold = { totalBytes: null, problem: expect.stringContaining('does not say') };
      expect(totals.slice(0, 3)).toMatchObject(
        sums.slice(0, 3).map(([category, count, , size]) => ({
          count: Number(count),
          ...(category === 'Images' && isOldPodman({ name })
            ? untold
            : { totalBytes: near(size), problem: null }),
        })),
      );
      const rows = await rowsOf('--verbose');
      const [size, shared, own] = rows.find(([repository]) => repository.endsWith('own/child'))!.slice(4);
      const itemOf = (part: string) => nodes.find(({ resource }) => resource.displayName.includes(part));
      expect(bytesOf(shared)).toBeGreaterThan(0);
      expect(itemOf('own/child')).toMatchObject({
        totalBytes: near(size),
        ownBytes: near(own),
        inUse: false,
      });
      expect(itemOf('data')).toMatchObject({
        ownBytes: near(rows.find(([volume]) => volume === 'data')![2]),
        inUse: true,
      });
    });
  },
);
