// Fuzzes the parsers of what users type and clients send back.
import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cursorAt, parsePageArgs } from '../../../src/api/pagination.js';
import { parseRequirement } from '../../../src/cli/arguments.js';
import { checkPath, parentsOf } from '../../../src/derive/paths.js';
import { checkRequirements, satisfies, upstreamOf } from '../../../src/derive/versions.js';
import { parseEndpoint, remoteHostOf } from '../../../src/engines/endpoint.js';
import { resolveLinks } from '../../../src/engines/files.js';
import { LocalHost } from '../../../src/engines/local-host.js';
import { formatRevision, parseRevision } from '../../../src/changelog/revision.js';
import { sameImageRef, withDefaultTag } from '../../../src/model/image-refs.js';
import { withoutCredentials } from '../../../src/model/secrets.js';
import { ENGINE_TYPES } from '../../../src/model/vocabulary.js';
import * as setting from '../../../src/server/setting-values.js';
import { parseRequirements } from '../../../src/web/where/requirements.js';
import { checkAccepted, damagedText, flood, refusedAs, runs, unlessBadInput } from '../../support/fuzz.js';
import { temporaryTree } from '../../support/temporary.js';

const RANGES = [
  '>=18',
  'v18+',
  '^20.1',
  '3.11',
  '>=3.10,<3.13',
  '~=3.10',
  '==3.11.*',
  '>=1.8.0_300',
  '18 || 20',
];
const VERSIONS = [
  'v18.20.4',
  'go1.22.1',
  '1.8.0_392',
  '1:2.39.5+dfsg-0+deb12u2',
  '3.13.0rc1',
  '5.6+really5.4-1',
];

test('a range is rejected and matches nothing, or is kept as it was typed', () => {
  const property = fc.property(damagedText(...RANGES), damagedText(...VERSIONS), (range, version) => {
    const checked = unlessBadInput(() => checkRequirements([{ command: 'node', version: range }]));
    const fits = satisfies(version, range.trim() || null);
    expect(checked ? checked[0].version : fits).toBe(checked ? range.trim() || null : false);
    expect(upstreamOf(version) ?? '0').toMatch(/^\d/);
  });
  fc.assert(property, runs());
});

test('each range syntax agrees with comparing the numbers', () => {
  const numbers = fc.tuple(fc.integer({ min: 2, max: 12 }), fc.nat(11), fc.nat(11));
  const printed = fc.constantFrom('#', 'v#', 'go#', '1:#-0+deb12u2', '#+build');
  const property = fc.property(numbers, numbers, printed, (have, [major, minor], form) => {
    const order = have[0] - major || have[1] - minor;
    const expected = {
      '>=#': order >= 0,
      '#+': order >= 0,
      'v#+': order >= 0,
      '<#': order < 0,
      '#': order === 0,
      '==#.*': order === 0,
      '^#': order >= 0 && have[0] === major,
      '~=#': order >= 0 && have[0] === major,
    };
    const fits = (range) =>
      satisfies(form.replace('#', have.join('.')), range.replace('#', `${major}.${minor}`));
    expect(Object.fromEntries(Object.keys(expected).map((range) => [range, fits(range)]))).toEqual(expected);
  });
  fc.assert(property, runs());
});

test('the command line and the dashboard lose nothing of a requirement but its separators', () => {
  const withoutSeparators = (text: string) => text.replaceAll(/[\s,@'"]/g, '');
  const property = fc.property(damagedText('node>=18', 'node >= 18, git python3@3.11', '7z 16+'), (text) => {
    for (const parts of [[parseRequirement(text)], parseRequirements(text)])
      expect(withoutSeparators(parts.map(({ command, version }) => command + (version ?? '')).join(''))).toBe(
        withoutSeparators(text),
      );
  });
  fc.assert(property, runs());
});

const ENDPOINTS = [
  'unix:///run/docker.sock',
  'box:2375',
  'tcp://[::1]:2375',
  'http://box:80/',
  'https://Box:443',
  'ssh://me%40corp@box:22/run/d.sock',
];

test('an endpoint is rejected, or is normalized to a form that every client can parse', () => {
  const property = fc.property(damagedText(...ENDPOINTS), fc.constantFrom(...ENGINE_TYPES), (text, type) => {
    const endpoint = unlessBadInput(() => parseEndpoint(text, 'endpoint', type));
    if (endpoint === null) return;
    expect(endpoint).toMatch(/^(unix:\/\/\/\P{Cc}*|(tcp|https):\/\/[^/]+:(0|[1-9]\d{0,4})|ssh:\/\/.+)$/u);
    if (remoteHostOf(endpoint) === null) return;
    expect(parseEndpoint(endpoint, 'endpoint', type)).toBe(endpoint);
    const { username, pathname } = new URL(endpoint);
    expect(decodeURIComponent(username) + remoteHostOf(endpoint) + pathname).toMatch(
      /^[\p{L}\w:][\p{L}\w.:@/\\-]*$/u,
    );
  });
  fc.assert(property, runs(5));
});

test.each([
  ['tcp://box:02375', 'tcp://box:2375'],
  ['https://box:0443/', 'https://box:443'],
  ['ssh://CORP%5Cme@box', 'ssh://CORP%5Cme@box'],
  ['tcp://box:9999?x', null],
  ['tcp://box#:99999', null],
  ['ssh://me%zz@box', null],
  ['ssh://me%0a@box', null],
  ['ssh://box$(x)', null],
  ['/run/a\nb.sock', null],
])('the endpoint %j is %s', (typed, clean) => {
  expect(unlessBadInput(() => parseEndpoint(typed, 'endpoint'))).toBe(clean);
});

test('no part of a password is shown, whatever is in it and around it', () => {
  const password = damagedText('p@ss', 'a?b', 'a:b/c').map((middle) => `SECRET${middle}SECRET`);
  const forms = fc.constantFrom(
    'postgresql://me:#@db:5432/portolan',
    'postgresql://me@server:#@db/portolan',
    'postgresql://db:5432/portolan?password=#',
    ' dockr=tcp://me:#@box',
    'me:#@box',
    'host=db password=#',
  );
  const property = fc.property(forms, password, (form, secret) => {
    // Without a scheme, `://` in a password would be parsed as one.
    fc.pre(form.includes('://') || !secret.includes('://'));
    expect(withoutCredentials(form.split('#').join(secret))).not.toContain('SECRET');
  });
  fc.assert(property, runs());
});

test.each([
  ['postgresql://me:pw@db:5432/portolan?sslmode=require', 'postgresql://me@db:5432/portolan'],
  ['postgresql://me@server:pw@db/portolan', 'postgresql://me@server@db/portolan'],
  ['ssh://me@box:22', 'ssh://me@box:22'],
  ['box:2375', 'box:2375'],
])('%s is shown as %s', (address, shown) => {
  expect(withoutCredentials(address)).toBe(shown);
});

test('two image references are equal if their parts are', () => {
  const ref = fc.record({
    prefix: fc.constantFrom('', 'docker.io/', 'docker.io/library/', 'localhost/'),
    name: fc.constantFrom('web', 'box:5000/web'),
    tag: fc.constantFrom('', ':latest', ':1'),
    digest: fc.constantFrom('', '', '@sha256:aa', '@sha256:bb'),
  });
  const meaning = ({ name, tag, digest }) => name + (digest || tag || ':latest');
  const spelled = ({ prefix, name, tag, digest }) => prefix + name + tag + digest;
  const property = fc.property(ref, ref, damagedText('box:5000/web:1@sha256:aa'), (a, b, odd) => {
    expect(sameImageRef(spelled(a), spelled(b))).toBe(meaning(a) === meaning(b));
    expect(sameImageRef(odd, withDefaultTag(odd))).toBe(true);
  });
  fc.assert(property, runs());
});

test('a revision round-trips, and any other text parses as a revision or is rejected', async () => {
  const databaseId = '01HZZZZZZZZZZZZZZZZZZZZZZZ';
  const position = fc.record({
    sequence: fc.maxSafeNat(),
    loggedAt: fc.nat(2 ** 44).map((time) => new Date(time).toISOString()),
  });
  const sample = formatRevision(databaseId, { sequence: 7, loggedAt: '2026-01-01T00:00:00.000Z' });
  const property = fc.property(position, (written) => {
    expect(parseRevision(formatRevision(databaseId, written), 'after')).toEqual({ databaseId, ...written });
  });
  fc.assert(property, runs());

  await checkAccepted(
    damagedText(
      sample,
      formatRevision(databaseId, { sequence: 7, loggedAt: new Date(0).toISOString() }).replace(
        /-\d+/,
        '-9007199254740993',
      ),
    ),
    (text) => unlessBadInput(() => parseRevision(text, 'after')),
    (read, text) => {
      const withoutLeadingZeros = text
        .trim()
        .toUpperCase()
        .replace(/-0+(?=\w+$)/, '-');
      expect(formatRevision(read.databaseId, read)).toBe(withoutLeadingZeros);
    },
  );
});

test('a cursor round-trips, and a changelog cursor contains an integer', () => {
  const keyIn = (after: string, ordering) =>
    parsePageArgs({ after }, ordering, { pageSize: 1, maxPageSize: 1 }).afterKey;
  const cursor = fc.oneof(
    damagedText(cursorAt('sequence', 1234)),
    damagedText('1234').map((key) => cursorAt('sequence', key)),
  );
  const property = fc.property(damagedText('node/3'), cursor, (name, text) => {
    expect(keyIn(cursorAt('name', name), 'name')).toBe(name);
    expect(Number(unlessBadInput(() => keyIn(text, 'sequence')))).toSatisfy(Number.isSafeInteger);
  });
  fc.assert(property, runs());
});

test.each<[string, setting.Parse<any>, string[], (value: any) => boolean]>([
  [
    'integer',
    setting.integer(1, 10_000),
    ['1_000', '10,000'],
    (n) => Number.isInteger(n) && n >= 1 && n <= 1e4,
  ],
  ['duration', setting.duration('7d'), ['30s', '1.5 h'], (ms) => ms > 0 && ms <= 7 * 86_400_000],
  ['size', setting.size, ['512kb', '1.5 MB', '100 b'], (bytes) => Number.isInteger(bytes) && bytes > 0],
  ['boolean', setting.boolean, ['true', 'no'], (value) => typeof value === 'boolean'],
  ['path', setting.path, ['~/data', './a'], (path) => path === posix.resolve(path)],
  ['host name', setting.hostName, ['Box', '::1', 'https://box:1/a'], (name) => /^[^\s/[\]]+$/.test(name)],
  ['address', setting.listenAddress, ['0.0.0.0', '[::1]'], (name) => /^[^\s/[\]]+$/.test(name)],
  ['origin', setting.origin, ['http://localhost:5173/'], (origin) => /^[\w-]+:\/\/[^/]+$/.test(origin)],
  [
    'database',
    setting.database,
    ['postgresql://me@db/p', 'file:a.db'],
    ({ url, file }) => url ?? file[0] === '/',
  ],
  [
    'runtime',
    setting.runtime,
    ['docker=/run/d.sock', 'lxd = https://box'],
    (a) => a.endpoint.includes('://'),
  ],
])("a setting's %s is well-formed, or is rejected", (_, parse, samples, isWellFormed) => {
  const read = (text: string) => {
    try {
      return parse(text.trim(), '--flag');
    } catch (error) {
      return error instanceof setting.InvalidValue ? null : refusedAs('BAD_INPUT')(error);
    }
  };
  const property = fc.property(damagedText(...samples), (text) => {
    expect(read(text)).toSatisfy((value) => value === null || Boolean(isWellFormed(value)));
  });
  fc.assert(property, runs());
});

test('a path is rejected, or is absolute and has the root as its last parent', () => {
  const property = fc.property(damagedText('/srv/a b/../c', 'a/b', '~/a'), (text) => {
    const path = unlessBadInput(() => checkPath(text, 'path', '/work')) ?? '/refused';
    expect([path[0], path.includes('\0')]).toEqual(['/', false]);
    const normal = posix.resolve(path);
    expect([normal, ...parentsOf(normal)].at(-1)).toBe('/');
  });
  fc.assert(property, runs());
});

test('symlinks are resolved as the kernel resolves them', async () => {
  const root = temporaryTree({
    'top/a/b/file': 'x',
    'top/a/b/up': '-> ..',
    'top/a/b/self': '-> .',
    'top/a/down': '-> b/self/up/b',
    'top/a/loop': '-> b/up/loop',
    'top/a/b/lost': '-> nothing',
    'top/a/b/to-file': '-> ../down/file',
  });
  const { files } = new LocalHost('here');
  const name = fc.constantFrom(
    'b',
    'b',
    'down',
    'up',
    'self',
    'loop',
    'lost',
    'file',
    'to-file',
    'b/..',
    'down/..',
  );
  const property = fc.asyncProperty(fc.array(name, { minLength: 1, maxLength: 5 }), async (names) => {
    const path = [root, 'top/a', ...names].join('/');
    const real = await Promise.resolve(path)
      .then(realpathSync.native)
      .catch(() => null);
    const found = await resolveLinks(files, path);
    expect(found.stat && found.path).toBe(real);
  });
  await fc.assert(property, runs(0.5));
});

test('megabytes of text are parsed quickly', async () => {
  expect(() => checkRequirements([{ command: 'node', version: flood('.') }])).toThrow(/not a version range/);
  expect(satisfies(`1.2.${flood('0')}\n3`, '1.2')).toBe(true);
  expect(sameImageRef(`${flood(':')}/web`, `${flood(':')}/web:1@a`)).toBe(false);
  expect(parseEndpoint(`ssh://box${flood('/')}a/`, 'endpoint').slice(-2)).toBe('/a');
  expect(withoutCredentials(flood(':')).length).toBe(flood(':').length);
  expect(() => checkPath(flood('/a'), 'path')).toThrow(/longer than a path can be/);
  expect(parentsOf('/a'.repeat(20_000))).toHaveLength(20_000);
  expect((await resolveLinks({ stat: async () => null }, flood('/a'))).stat).toBeNull();
});
