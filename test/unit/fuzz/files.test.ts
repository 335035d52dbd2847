// Fuzzes the parsers of a container's files and of its programs' output.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import fc from 'fast-check';
import Database from 'libsql';
import { expect, test, vi } from 'vitest';
import type { FileReader } from '../../../src/engines/files.js';
import { ShellTree } from '../../../src/engines/trees/shell-tree.js';
import { createTreeReader } from '../../../src/engines/trees/tree.js';
import { readFingerprint } from '../../../src/executables/fingerprint.js';
import { LookupSession } from '../../../src/executables/lookup-session.js';
import { Metadata } from '../../../src/executables/metadata.js';
import { Inventories } from '../../../src/executables/packages/inventory.js';
import { PackageIndex } from '../../../src/executables/packages/package-index.js';
import { Packages } from '../../../src/executables/packages/packages.js';
import { rowsOf } from '../../../src/executables/packages/sqlite-file.js';
import { knownTool } from '../../../src/executables/probe-table.js';
import { chunkSizes, damagedBytes, damagedText, flood, inChunks, runs } from '../../support/fuzz.js';
import { sha256, temporaryDirectory } from '../../support/temporary.js';

const MD5 = 'd41d8cd98f00b204e9800998ecf8427e';

function lookAt(contents: Record<string, string | Buffer>) {
  const namesIn = (directory: string) =>
    Object.keys(contents).flatMap((path) =>
      path.startsWith(posix.join(directory, '/')) ? posix.relative(directory, path).split('/')[0] : [],
    );
  const stat = async (path: string) => {
    const kind = path in contents ? 'file' : namesIn(path).length > 0 && 'directory';
    return kind
      ? { kind, size: contents[path]?.length ?? 0, mode: 0o755, stamp: '', linkTarget: null }
      : null;
  };
  const files: FileReader = createTreeReader(async (): Promise<any> => ({
    stat,
    list: async (directory) => [...new Set(namesIn(directory))].map((name) => ({ name })),
    read: (path, consume) => consume(inChunks(Buffer.from(contents[path]), [1 << 20])),
  }));
  return new LookupSession({
    files,
    pathDirs: [],
    mountTargets: [],
    cacheScope: { shared: '', own: '' },
  } as any);
}

const indexOf = (contents: Record<string, string | Buffer>) => new Packages().readIndex(lookAt(contents));

const uint32 = (...numbers: number[]) =>
  Buffer.from(numbers.map((number) => number.toString(16).padStart(8, '0')).join(''), 'hex');

function rpmHeader(name: string, version: string, directory: string, files: string[], count = files.length) {
  const strings = (texts: string[]) => Buffer.from(texts.map((text) => `${text}\0`).join(''));
  const entries: [number, number, Buffer][] = [
    [1000, 1, strings([name])],
    [1001, 1, strings([version])],
    [1116, count, Buffer.alloc(4 * files.length)],
    [1118, 1, strings([directory])],
    [1035, count, strings(files.map(() => MD5))],
    [1117, count, strings(files)],
  ];
  let size = 0;
  const table = entries.map(([tag, many, data]) => uint32(tag, 0, (size += data.length) - data.length, many));
  return Buffer.concat([uint32(entries.length, size), ...table, ...entries.map(([, , data]) => data)]);
}

function inBerkeleyDb(header: Buffer, pageSize = 512) {
  const pages = [Buffer.alloc(pageSize)];
  pages[0].writeUInt32LE(pageSize, 20);
  for (let at = 0; at < header.length;) {
    const page = Buffer.alloc(pageSize);
    const length = header.copy(page, 26, at, at + Math.min(pageSize - 26, 0xffff));
    page.writeUInt32LE(pages.length - 1, 12);
    page.writeUInt32LE((at += length) < header.length ? pages.length + 1 : 0, 16);
    page.writeUInt16LE(length, 22);
    page[25] = 7;
    pages.push(page);
  }
  return Buffer.concat(pages);
}

function inSqlite(rows: Buffer[], { pageSize = 512, tablesBefore = 0, deleted = 0 } = {}) {
  const file = `${temporaryDirectory()}/rpmdb`;
  const database = new Database(file);
  database.exec(`PRAGMA page_size = ${pageSize}; PRAGMA synchronous = OFF; BEGIN`);
  for (let count = 0; count < tablesBefore; count++)
    database.exec(`CREATE TABLE t${count} (key TEXT UNIQUE)`);
  database.exec("CREATE TABLE 'Packages' (hnum INTEGER PRIMARY KEY AUTOINCREMENT, blob BLOB NOT NULL)");
  for (const row of rows) database.exec(`INSERT INTO Packages (blob) VALUES (x'${row.toString('hex')}')`);
  database.exec(`DELETE FROM Packages WHERE hnum <= ${deleted}; COMMIT`);
  database.close();
  return readFileSync(file);
}

/** Each writes a database in which one package has these files in /usr/bin. */
const DATABASES: Record<
  string,
  (name: string, version: string, files: string[]) => Record<string, string | Buffer>
> = {
  dpkg: (name, version, files) => ({
    '/var/lib/dpkg/status': `Package: old\nStatus: deinstall ok config-files\nVersion: 1\n\nPackage: ${name}\nStatus: install ok installed\nDescription: x\n Version: 0\nVersion: 1:${version}-1\n`,
    [`/var/lib/dpkg/info/${name}:amd64.md5sums`]: files.map((file) => `${MD5}  usr/bin/${file}\n`).join(''),
    '/var/lib/dpkg/info/old.md5sums': `${MD5}  usr/bin/${files[0]}\n`,
  }),
  distroless: (name, version, files) => ({
    [`/var/lib/dpkg/status.d/${name}`]: `Package: ${name}\nVersion: ${version}-1\n`,
    [`/var/lib/dpkg/status.d/${name}.md5sums`]: files.map((file) => `${MD5}  bin/${file}\n`).join(''),
  }),
  apk: (name, version, files) => ({
    '/lib/apk/db/installed': `P:${name}\nV:${version}-r0\nF:usr/bin\n${files.map((file) => `R:${file}\nZ:Q1${Buffer.from(MD5, 'hex').toString('base64')}\n`).join('')}`,
  }),
  'rpm in Berkeley DB': (name, version, files) => ({
    '/var/lib/rpm/Packages': inBerkeleyDb(rpmHeader(name, version, '/usr/bin/', files)),
  }),
  'rpm in SQLite': (name, version, files) => ({
    '/var/lib/rpm/rpmdb.sqlite': inSqlite([rpmHeader(name, version, '/usr/bin/', files)]),
  }),
};

test.each(Object.keys(DATABASES))('a database of %s round-trips', async (kind) => {
  const name = fc.stringMatching(/^p[a-z\d+-]{0,12}$/);
  const version = fc.stringMatching(/^\d{1,3}(\.\d{1,3}){0,3}$/);
  const files = fc.uniqueArray(fc.stringMatching(/^[a-z[][\w +é-]{0,60}$/), { minLength: 1, maxLength: 20 });
  const property = fc.asyncProperty(name, version, files, async (packageName, number, names) => {
    const index = await indexOf(DATABASES[kind](packageName, number, names));
    expect(names.map((file) => index.claimsOn(`/usr/bin/${file}`))).toMatchObject(
      names.map(() => [{ packageName, version: number, digest: MD5 }]),
    );
  });
  await fc.assert(property, runs(kind.includes('SQLite') ? 0.02 : 0.1));
});

test.each(Object.keys(DATABASES))(
  'a corrupt database of %s gives well-formed claims or none',
  async (kind) => {
    const whole = DATABASES[kind]('git', '2.39.5', ['git', ...Array.from('abcdefghijklm')]);
    const damaged = Object.entries(whole).map(([path, content]) =>
      damagedBytes(Buffer.from(content)).map((bytes) => ({ ...whole, [path]: bytes })),
    );
    const property = fc.asyncProperty(fc.oneof(...damaged), async (contents) => {
      for (const { version, algorithm } of (await indexOf(contents)).claimsOn('/usr/bin/git'))
        expect(`${algorithm} ${version}`).toMatch(/^(md5|sha\d+) \d.{0,127}$/s);
    });
    await fc.assert(property, runs(0.5));
  },
);

test.each(Object.keys(DATABASES))(
  'a corrupt database of %s lists packages, or gives a problem',
  async (kind) => {
    const whole = DATABASES[kind]('git', '2.39.5', ['git']);
    const read = (contents: typeof whole) => new Inventories().read(lookAt(contents));
    expect(await read(whole)).toMatchObject({ packages: [{ packageName: 'git' }], problem: null });
    const [[path, content]] = Object.entries(whole);
    const property = fc.asyncProperty(damagedBytes(Buffer.from(content)), async (bytes) => {
      const { packages, problem } = await read({ ...whole, [path]: bytes });
      expect(problem !== null || packages.length > 0).toBe(true);
      expect(packages.filter(({ packageName, version }) => !packageName || !version)).toEqual([]);
    });
    await fc.assert(property, runs(0.2));
  },
);

test('rows that SQLite wrote are read back, at any page size and row size', () => {
  const layout = fc.record({
    pageSize: fc.constantFrom(512, 1024, 4096, 65_536),
    tablesBefore: fc.constantFrom(0, 3, 70),
    deleted: fc.nat(20),
  });
  const sizes = fc.array(fc.noBias(fc.oneof(fc.nat(1100), fc.nat(1100), fc.nat(9000))), {
    maxLength: 150,
    size: 'max',
  });
  const property = fc.property(layout, sizes, fc.nat(140_000), (options, small, large) => {
    const rows = [...small, large].map((size, index) => Buffer.alloc(size, `row ${index} of some`));
    const read = [...rowsOf(inSqlite(rows, options), 'Packages')];
    expect(read.map(([, blob]) => sha256(blob))).toEqual(rows.slice(options.deleted).map(sha256));
  });
  fc.assert(property, runs(0.03));
});

test('a corrupt SQLite file gives no more data than it contains', () => {
  const sample = inSqlite([300, 300, 1200].map((size) => Buffer.alloc(size, 1)));
  // A page has its links and counts in its first bytes.
  const starts = [16, 100, ...Array.from({ length: sample.length / 512 - 1 }, (_, page) => 512 * (page + 1))];
  const relinked = fc
    .array(fc.tuple(fc.constantFrom(...starts), fc.nat(15), fc.oneof(fc.nat(13), fc.nat(255))), {
      minLength: 1,
    })
    .map((all) =>
      all.reduce(
        (file, [start, at, byte]) => file.fill(byte, start + at, start + at + 1),
        Buffer.from(sample),
      ),
    );
  const property = fc.property(fc.oneof(damagedBytes(sample), relinked), (file) => {
    let size = 0;
    try {
      for (const columns of rowsOf(file, 'Packages')) size += Buffer.concat(columns).length;
    } catch {
      // Any error means that the rest is not indexed.
    }
    expect(size).toBeLessThanOrEqual(file.length);
  });
  fc.assert(property, runs(2));
});

test('a SQLite file with text that is not UTF-8, or with a page that is its own child, is read', async () => {
  const file = inSqlite(
    ['git', 'curl', 'make'].map((name) => rpmHeader(name, '2', '/bin/', [name, 'a', 'b', 'c'])),
  );
  file[file.indexOf('hnum')] = 0xff;
  // The table's root is the second page, and its last child holds `make`.
  file.writeUInt32BE(2, 512 + 8);
  const index = await indexOf({ '/var/lib/rpm/rpmdb.sqlite': file });
  expect(['git', 'curl', 'make'].map((name) => index.claimsOn(`/bin/${name}`).length)).toEqual([1, 1, 0]);
});

test('a database that repeats one file, or one long name, uses little memory', async () => {
  const repeated = await indexOf(DATABASES.dpkg('git', '2', Array(200_000).fill('git')));
  expect(repeated.claimsOn('/usr/bin/git')).toHaveLength(16);

  const long = `/${'d'.repeat(2000)}/`;
  const deep = await indexOf({ '/var/lib/rpm/Packages': inBerkeleyDb(rpmHeader('git', '2', long, ['git'])) });
  expect(deep.claimsOn(`${long}git`)).toEqual([]);
  expect((await indexOf(DATABASES.apk('git', '2'.repeat(200), ['git']))).claimsOn('/usr/bin/git')).toEqual(
    [],
  );
});

test('a full index accepts no more entries', () => {
  const index = new PackageIndex();
  const claim = { packageName: 'git', version: '2', algorithm: 'md5', digest: MD5 };
  for (let count = 0; count < 120_000; count++) index.add(`/opt/${'d'.repeat(1000)}`, claim);
  index.add('/usr/bin/git', claim);
  expect([index.isFull, index.claimsOn('/usr/bin/git')]).toEqual([true, []]);
});

test('the count that an rpm header declares does not decide how many names are allocated', async () => {
  const header = Buffer.concat([
    rpmHeader('git', '2', '/usr/bin/', ['git'], 2 ** 32 - 1),
    Buffer.alloc(2 ** 21),
  ]);
  const split = vi.spyOn(String.prototype, 'split');
  const index = await indexOf({ '/var/lib/rpm/Packages': inBerkeleyDb(header, 2 ** 16) });
  const longest = split.mock.results.reduce((most, { value }) => Math.max(most, value.length), 0);
  split.mockRestore();
  expect([index.claimsOn('/usr/bin/git').length, longest]).toEqual([1, 1_000_000]);
});

const GO_RECORD = Buffer.concat([
  Buffer.concat([Buffer.from('\xff Go buildinf:\x08\x02', 'latin1')], 32),
  Buffer.from(`\x08go1.22.1\x7f${'x'.repeat(16)}path\tx/gopls\nmod\tx/gopls\tv0.15.3\th1:a\n`),
]);

test("an executable's fingerprint is well-formed, and the same however its bytes are chunked", async () => {
  const content = damagedBytes(
    Buffer.from('#!/usr/bin/env -S A=1 python3 -u\nprint()\n'),
    Buffer.from(`#! /opt/${'é'.repeat(130)}/sh\n`),
    GO_RECORD,
    Buffer.from(GO_RECORD.toString('latin1').replace('x/gopls', 'cmd/go'), 'latin1'),
    Buffer.concat([Buffer.alloc(1024), GO_RECORD], 2200),
  );
  const property = fc.asyncProperty(content, chunkSizes, async (bytes, sizes) => {
    const print = await readFingerprint(inChunks(bytes, sizes), 'md5');
    expect(print).toEqual(await readFingerprint(inChunks(bytes, [bytes.length]), 'md5'));
    expect(print).toMatchObject({ sizeBytes: bytes.length, contentHash: sha256(bytes) });
    expect(print.interpreter ?? 'none').toMatch(/^[^\p{Cc} /]{1,256}$/u);
    expect(print.goVersion ?? '0').toMatch(/^\d[\w.+-]*$/);
  });
  await fc.assert(property, runs());
});

const SCRIPT_HASH = sha256('script');
const RECORD = '/usr/lib/python3.12/site-packages/black-24.3.0.dist-info/RECORD';
const RECORDED = `black/a.py,sha256=x,1\r\n../../../bin/black,sha256=${Buffer.from(SCRIPT_HASH, 'hex').toString('base64url')},6\r\n`;

function versionBeside(realPath: string, interpreter: string | null, contents: Record<string, string>) {
  const print = { interpreter, contentHash: SCRIPT_HASH, goVersion: null };
  return new Metadata().readVersion(lookAt(contents), { path: realPath, realPath } as any, print as any);
}

test.each([
  [
    '/opt/ts/package.json',
    '{"name":"typescript","version":"5.4.2","bin":{"tsc":"./tsc"}}',
    '/opt/ts/tsc',
    'node',
    '5.4.2',
  ],
  [RECORD, RECORDED, '/usr/bin/black', 'python3', '24.3.0'],
  ['/opt/jdk/release', 'A="b"\nJAVA_VERSION="21.0.2"\n', '/opt/jdk/bin/java', null, '21.0.2'],
])(
  'a corrupt %s gives a well-formed version or none',
  async (file, sample, command, interpreter, version) => {
    expect(await versionBeside(command, interpreter, { [file]: sample })).toBe(version);
    const property = fc.asyncProperty(damagedText(sample), async (text) => {
      expect((await versionBeside(command, interpreter, { [file]: text })) ?? '0').toMatch(/^\d\S{0,63}$/);
    });
    await fc.assert(property, runs(0.5));
  },
);

const PRINTED = {
  node: 'v18.20.4\n',
  npm: 'npm WARN old\n10.2.4\n',
  java: 'openjdk version "1.8.0_392"\n',
  gcc: 'gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0\n',
  perl: 'This is perl 5, version 36 (v5.36.0) built\n',
  mvn: 'Apache Maven 3.9.6 (bc02)\n',
  rustc: 'rustc 1.77.0-nightly (abc)\n',
};

test.each(Object.entries(PRINTED))(
  'the output of %s gives a well-formed version or none',
  (command, sample) => {
    const property = fc.property(damagedText(sample), (output) => {
      expect(knownTool(command)!.output.exec(output)?.[1] ?? '0').toMatch(/^\d[\w.-]{0,127}$/);
    });
    fc.assert(property, runs());
  },
);

const described = (name: string, mode: string, target = '') =>
  `./${name}\0${mode} 12 0 0 7 2026-01-01\n\0${target}\0`;

function listedBy(output: string) {
  const replies = [described('bin', '41ed'), output];
  return new ShellTree(async () => Buffer.from(replies.shift()!)).list('/bin');
}

test("a shell's listing round-trips with any name, and a corrupt one cannot escape its directory", async () => {
  const name = damagedText('a b\n1 2').map((text) => `x${text.replaceAll(/[\0/]/g, '')}`);
  const damaged = damagedText(described('sh', 'a1ff', 'dash\n') + described('dash', '81ed'));
  const property = fc.asyncProperty(name, name, damaged, async (own, linkTarget, output) => {
    expect(await listedBy(described(own, 'a1ff', `${linkTarget}\n`))).toMatchObject([
      { name: own, stat: { kind: 'link', size: 12, mode: 0o777, linkTarget } },
    ]);
    for (const entry of (await listedBy(output))!) {
      expect(posix.join('/bin', entry.name)).toMatch(/^\/bin\/[^/]+$/);
      expect(entry.stat!.size).toSatisfy(Number.isSafeInteger);
    }
  });
  await fc.assert(property, runs());
});

test('megabytes of text are parsed quickly', async () => {
  const sums = { '/var/lib/dpkg/info/git.md5sums': `${MD5}  usr/bin/git\n` };
  const status = `Package:${flood(' ')}\n\nPackage: git\nVersion: 2\n`;
  expect((await indexOf({ ...sums, '/var/lib/dpkg/status': status })).claimsOn('/bin/git')).toHaveLength(1);
  const record = `${flood('../\r')}\n${RECORDED}`;
  expect(await versionBeside('/usr/bin/black', 'python3', { [RECORD]: record })).toBe('24.3.0');
  expect(await listedBy(flood('a'))).toEqual([]);
});
