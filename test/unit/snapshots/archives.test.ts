import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import fc from 'fast-check';
import { pack } from 'tar-stream';
import { describe, expect, test } from 'vitest';
import { InvalidArchive, readTarEntries } from '../../../src/engines/tar.js';
import { readImageArchive, writeImageArchive } from '../../../src/snapshots/repository/image-archive.js';
import { lookUp, writeDirectory } from '../../../src/snapshots/trees/blobs.js';
import { CHUNK_BYTES, streamChunks } from '../../../src/snapshots/trees/chunks.js';
import { exportTar } from '../../../src/snapshots/trees/tar-export.js';
import { importTar, TreeBuilder } from '../../../src/snapshots/trees/tar-import.js';
import {
  ATTRIBUTES,
  MemoryBlobs,
  readAllEntries,
  readFiles,
  writeFileEntry,
  writeTree,
} from '../../support/blobs.js';
import { chunkSizes, inChunks, runs } from '../../support/fuzz.js';
import { skipIf } from '../../support/prerequisites.js';
import { sha256, temporaryDirectory } from '../../support/temporary.js';

type Member = [header: Record<string, unknown> & { name: string }, content?: string | Buffer];

function archiveOf(...members: Member[]) {
  const archive = pack();
  for (const [header, content = ''] of members) archive.entry({ mtime: new Date(0), ...header }, content);
  archive.finalize();
  return buffer(archive as any);
}

const importBytes = (blobs: MemoryBlobs, archive: Buffer, sizes = [70_000]) =>
  importTar(blobs, readTarEntries(inChunks(archive, sizes)));
const noise = (size: number, seed: string) =>
  createHash('shake256', { outputLength: size }).update(seed).digest();
const base64 = (bytes: string) => Buffer.from(bytes, 'latin1').toString('base64');

describe('tar', () => {
  const bytes = (maxLength: number, ...more: string[]) =>
    fc.string({
      unit: fc.constantFrom(...'a \n=%\xfe\xc3\xa9'.split(''), '%3D', ...more),
      minLength: 1,
      maxLength,
      size: 'max',
    });
  const id = fc.constantFrom(0, 1000, 2 ** 21 - 1, 2 ** 21, 2 ** 32 - 2);
  const attributes = fc.record({
    uid: id,
    gid: id,
    mode: fc.nat(0o7777),
    mtime: fc.tuple(fc.constantFrom(0, -1, -5, 1_700_000_000, 2 ** 33), fc.constantFrom(0, 1, 999_999_999)),
    xattrs: fc
      .dictionary(bytes(5), bytes(100, '\0').map(base64), { maxKeys: 2 })
      .map((all) => Object.entries(all).toSorted(([a], [b]) => (a < b ? -1 : 1))),
  });
  const own = fc.oneof(
    fc.record({ content: fc.string({ maxLength: 1100, size: 'max' }).map((text) => `.${text}`) }),
    fc.record({ type: fc.constant('symlink'), target: bytes(120, '/') }),
    fc.record({ type: fc.constantFrom('directory', 'fifo') }),
    fc.record({
      type: fc.constantFrom('block-device', 'character-device'),
      device: fc.tuple(fc.nat(4095), fc.nat(2 ** 20 - 1)),
    }),
  );

  test('any tree round-trips, however the archive is chunked', async () => {
    const entries = fc.array(fc.tuple(bytes(110), bytes(20), attributes, own), { maxLength: 5 });
    const property = fc.asyncProperty(entries, chunkSizes, async (all, sizes) => {
      const blobs = new MemoryBlobs();
      const spec = all.map(([parent, name, ...fields]) => [
        `${parent}/${name}`,
        { ...fields[0], ...fields[1] },
      ]);
      const root = await writeTree(blobs, Object.fromEntries(spec));
      const again = await importBytes(blobs, await buffer(exportTar(blobs, root)), [...sizes, 2000]);
      expect(await readAllEntries(blobs, again)).toEqual(await readAllEntries(blobs, root));
    });
    await fc.assert(property, runs(0.3));
  });

  test('entries come in any order, with any prefix, and without their parents', async () => {
    const members: Member[] = [
      [{ name: './z/file' }, 'shared'],
      [{ name: '/a-b', type: 'link', linkname: 'z/file' }],
      [{ name: 'a//b', type: 'link', linkname: './a-b' }],
      [{ name: 'z/', type: 'directory', mode: 0o700 }],
      [{ name: './', type: 'directory', uid: 7 }],
    ];
    const property = fc.asyncProperty(fc.shuffledSubarray(members, { minLength: 5 }), async (shuffled) => {
      const blobs = new MemoryBlobs();
      const root = await importBytes(blobs, await archiveOf(...shuffled));
      expect(await readFiles(blobs, root)).toEqual({
        'a/b': 'shared',
        'a-b': 'shared => a/b',
        'z/file': 'shared => a/b',
      });
      expect(await readAllEntries(blobs, root)).toMatchObject({
        '': { uid: 7 },
        a: ATTRIBUTES,
        z: { mode: 0o700 },
      });
    });
    await fc.assert(property, runs(0.1));
  });

  test.each<[string, Member[]]>([
    ['contains ".."', [[{ name: 'a/../b' }]]],
    ['is the root', [[{ name: '.' }]]],
    ['is below something', [[{ name: 'a', type: 'symlink', linkname: 'c' }], [{ name: 'a/b' }]]],
    ['hard link to no file', [[{ name: 'a', type: 'link', linkname: 'b' }]]],
    ['hard link to no file', [[{ name: 'a', type: 'link', linkname: 'a' }]]],
    ['sparse format', [[{ name: 'a', pax: { 'GNU.sparse.major': '1' } }]]],
  ])('an archive is refused: %s', async (message, members) => {
    await expect(importBytes(new MemoryBlobs(), await archiveOf(...members))).rejects.toThrow(message);
  });

  test('an entry without exact fields is read from its header, without the SELinux label', async () => {
    const archive = await archiveOf(
      [{ name: 'é', pax: { 'SCHILY.xattr.user.a': 'b', 'SCHILY.xattr.security.selinux': 'label' } }],
      [{ name: 'lossy', pax: { 'SCHILY.xattr.user.a': '\ufffd' } }],
    );
    async function* entries() {
      for await (const { header, content } of readTarEntries(inChunks(archive, [700])))
        yield { header, content };
    }
    const blobs = new MemoryBlobs();
    expect(await readAllEntries(blobs, await importTar(blobs, entries()))).toMatchObject({
      '\xc3\xa9': { xattrs: [['user.a', base64('b')]] },
      lossy: { xattrs: null },
    });
  });

  test('content is not kept with the headers, and endless padding is refused', async () => {
    const zeros = Buffer.alloc(CHUNK_BYTES);
    const root = await writeTree(new MemoryBlobs(), {});
    const blobs = new MemoryBlobs();
    const large = { type: 'file', ...ATTRIBUTES, chunks: [[40 * CHUNK_BYTES + 1]] } as const;
    const tree = await writeDirectory(
      blobs,
      root,
      new Map([
        ['a', large],
        ['b', large],
      ]),
    );
    const sizes = [];
    for await (const { headerBytes } of readTarEntries(exportTar(blobs, tree)))
      sizes.push(headerBytes!.length);
    expect(sizes).toEqual([512, 512, 1023]);
    async function* endless() {
      for (;;) yield zeros;
    }
    await expect(readTarEntries(endless()).next()).rejects.toThrow(InvalidArchive);
  });

  test('an export has no sockets or mounts, and no hard link to another file', async () => {
    const blobs = new MemoryBlobs();
    const root = await writeTree(blobs, {
      a: 'one',
      b: '=> a',
      c: { content: 'two', link: 'a' },
      d: { content: 'one', link: 'a', mode: 0o600 },
      e: { content: 'one', link: 'gone' },
      mount: { type: 'mount' },
      socket: { type: 'socket' },
    });
    const again = await importBytes(blobs, await buffer(exportTar(blobs, root)));
    expect(await readFiles(blobs, again)).toEqual({ a: 'one', b: 'one => a', c: 'two', d: 'one', e: 'one' });
    expect(Object.keys(await readAllEntries(blobs, again))).toEqual(['', 'a', 'b', 'c', 'd', 'e']);
  });

  test('a directory that is added with its listing keeps those entries', async () => {
    const blobs = new MemoryBlobs();
    const tree = new TreeBuilder(blobs);
    tree.add('a/new', await writeFileEntry(blobs, 'new'));
    tree.add('a', await writeTree(blobs, { old: 'old' }));
    expect(await readFiles(blobs, await tree.finish())).toEqual({ 'a/new': 'new', 'a/old': 'old' });
  });
});

describe('GNU tar', () => {
  skipIf(process.platform !== 'linux' && 'GNU tar and user xattrs need Linux');
  const XATTRS = ['--xattrs', '--xattrs-include=user.*'];
  // The hundredth byte of the path is a slash.
  const LONG = `${'d'.repeat(97)}/n\xfe${'e'.repeat(60)}`;

  test.each(['posix', 'gnu'])(
    'extracts an export, and its %s archive gives the same tree',
    async (format) => {
      const isPax = format === 'posix';
      const common = {
        uid: process.getuid!(),
        gid: process.getgid!(),
        mtime: [1_700_000_000, isPax ? 123_456_789 : 0],
      };
      const blobs = new MemoryBlobs();
      const root = await writeTree(blobs, {
        '': { type: 'directory', ...common },
        ['d'.repeat(97)]: { type: 'directory', ...common, mode: 0o1770 },
        [LONG]: { content: 'long', ...common, xattrs: isPax ? [['user.a=\xff', base64('\0\xff\n')]] : [] },
        'n\xfe': { content: 'x'.repeat(513), ...common, mtime: [-2, isPax ? 250_000_000 : 0] },
        'n\xff': `=> ${LONG}`,
        fifo: { type: 'fifo', ...common },
        symlink: { type: 'symlink', ...common, mode: 0o777, target: LONG },
      });
      const directory = temporaryDirectory();
      const input = await buffer(exportTar(blobs, root));
      execFileSync('tar', ['-xp', ...XATTRS, '--warning=no-timestamp', '-C', directory], { input });
      expect(readFileSync(Buffer.from(`${directory}/${LONG}`, 'latin1'), 'utf8')).toBe('long');
      const archive = execFileSync('tar', [
        '-c',
        `--format=${format}`,
        ...(isPax ? XATTRS : []),
        '--sort=name',
        '-C',
        directory,
        '.',
      ]);
      expect(await readAllEntries(blobs, await importBytes(blobs, archive))).toEqual(
        await readAllEntries(blobs, root),
      );
    },
  );
});

describe('image archives', () => {
  const LARGE = noise(CHUNK_BYTES + 5, 'large');

  async function sample(compress = (layer: Buffer) => layer) {
    const lowest = await archiveOf(
      [{ name: 'large' }, LARGE],
      [{ name: 'removed' }, 'removed'],
      [{ name: 'second', type: 'link', linkname: 'removed' }],
      [{ name: 'opaque/old' }, 'old'],
      [{ name: 'merged/old' }, 'old'],
    );
    const upper = await archiveOf(
      [{ name: '.wh.removed' }],
      [{ name: 'opaque/-new' }, 'new'],
      [{ name: 'opaque/.wh..wh..opq' }],
      [{ name: 'merged/new' }, 'new'],
    );
    // The third ends at its last file's last byte, and the last is there twice.
    const layers = [lowest, await archiveOf(), upper.subarray(0, -1024 - 509), await archiveOf()];
    const config = JSON.stringify({ rootfs: { diff_ids: layers.map((layer) => `sha256:${sha256(layer)}`) } });
    const manifest = [
      { Config: 'config', RepoTags: ['a:1'], Layers: [0, 1, 2, 3].map((at) => `${at}/layer.tar`) },
    ];
    const members: Member[] = [
      ...layers.slice(0, 3).map((layer, at): Member => [{ name: `${at}/layer.tar` }, compress(layer)]),
      [{ name: '3/layer.tar', type: 'symlink', linkname: '../1/layer.tar' }],
      [{ name: 'config' }, config],
      [{ name: 'manifest.json' }, JSON.stringify(manifest)],
    ];
    return { layers, config, members };
  }

  async function read(blobs: MemoryBlobs, archive: Buffer | AsyncIterable<Buffer>) {
    const directory = temporaryDirectory();
    try {
      return await readImageArchive(
        blobs,
        Buffer.isBuffer(archive) ? inChunks(archive, [70_000]) : archive,
        directory,
      );
    } finally {
      expect(readdirSync(directory)).toEqual([]);
    }
  }

  test.each([
    ['plain', (layer: Buffer) => layer],
    ['gzip', (layer: Buffer) => zlib.gzipSync(layer)],
  ])('%s layers are merged, stored once and reproduced', async (_, compress) => {
    const { layers, config, members } = await sample(compress);
    const blobs = new MemoryBlobs();
    const image = (await read(blobs, await archiveOf(...members)))!;
    const digestOf = async (chunks: typeof image.config) => sha256(await buffer(streamChunks(blobs, chunks)));
    expect(await Promise.all([image.config, ...image.layers].map(digestOf))).toEqual(
      [config, ...layers].map(sha256),
    );
    const { large: _large, ...files } = await readFiles(blobs, image.root);
    expect(files).toEqual({
      second: 'removed',
      'opaque/-new': 'new',
      'merged/old': 'old',
      'merged/new': 'new',
    });
    const { chunks }: any = await lookUp(blobs, image.root, 'large');
    expect(image.layers[0].slice(1, 3)).toEqual(chunks);
    expect(Buffer.concat([...blobs.stored.values()]).length).toBeLessThan(LARGE.length + 20_000);

    const written = await buffer(writeImageArchive(blobs, image));
    expect(await read(blobs, written)).toEqual(image);
    expect(written.includes('"RepoTags":[]')).toBe(true);
  });

  test('zstd layers are read if Node can, and otherwise give null', async () => {
    // A frame of uncompressed blocks, which needs no compressor.
    function inFrame(layer: Buffer) {
      const parts: Buffer[] = [Buffer.from('28b52ffd0058', 'hex')];
      for (let offset = 0; offset < layer.length; offset += 100_000) {
        const [block, header] = [layer.subarray(offset, offset + 100_000), Buffer.alloc(3)];
        header.writeUIntLE(block.length * 8 + Number(offset + block.length === layer.length), 0, 3);
        parts.push(header, block);
      }
      return Buffer.concat(parts);
    }
    const blobs = new MemoryBlobs();
    const plain = await read(blobs, await archiveOf(...(await sample()).members));
    const image = await read(blobs, await archiveOf(...(await sample(inFrame)).members));
    expect(image).toEqual('createZstdDecompress' in zlib ? plain : null);
  });

  test('an incomplete or damaged archive gives null', async () => {
    const { members } = await sample();
    const archives = [
      ...members.map((_, at) => archiveOf(...members.toSpliced(at, 1))),
      archiveOf(...members, [{ name: 'manifest.json' }, '[]']),
      archiveOf(...members, [{ name: 'config' }, '{']),
      archiveOf(...members).then((whole) => whole.subarray(0, 100_000)),
      archiveOf(...(await sample((layer) => Buffer.from(layer).fill(1, 600, 601))).members),
      archiveOf(...(await sample((layer) => zlib.gzipSync(layer).subarray(0, -20))).members),
    ];
    for (const archive of archives) expect(await read(new MemoryBlobs(), await archive)).toBeNull();
  });

  test("a failure of the engine or the repository is not taken for the archive's", async () => {
    const archive = await archiveOf(...(await sample()).members);
    const failure = new Error('failed');
    async function* interrupted(size: number) {
      yield archive.subarray(0, size);
      throw failure;
    }
    for (const size of [0, 100, 100_000, archive.length])
      await expect(read(new MemoryBlobs(), interrupted(size))).rejects.toBe(failure);
    const full = new MemoryBlobs();
    const put = full.put.bind(full);
    full.put = (content) => (content.length === CHUNK_BYTES ? Promise.reject(failure) : put(content));
    await expect(read(full, archive)).rejects.toBe(failure);
  });
});
