import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTarEntries } from '../../../src/engines/tar.js';
import type { IdMap } from '../../../src/engines/snapshot-driver.js';
import { lookUp } from '../../../src/snapshots/trees/blobs.js';
import { applyLayer, layerBetween } from '../../../src/snapshots/trees/overlay.js';
import { mapAttributes, mapId, mapOwners } from '../../../src/snapshots/trees/owners.js';
import { exportTar } from '../../../src/snapshots/trees/tar-export.js';
import { importTar } from '../../../src/snapshots/trees/tar-import.js';
import {
  ATTRIBUTES,
  MemoryBlobs,
  readAllEntries,
  readFiles,
  writeDeepTree,
  writeTree,
  type TreeSpec,
} from '../../support/blobs.js';
import { inChunks, runs } from '../../support/fuzz.js';
import { skipIf } from '../../support/prerequisites.js';
import { temporaryDirectory } from '../../support/temporary.js';

const PREFIX = 'trusted.overlay.';
const WHITEOUT = { type: 'character-device', device: [0, 0] };
const marked = (name: string, value: string, prefix = PREFIX) => ({ xattrs: [[prefix + name, btoa(value)]] });

describe('applyLayer', () => {
  test("resolves only the overlay's own prefix, and drops it and the SELinux label", async () => {
    const blobs = new MemoryBlobs();
    const base = await writeTree(blobs, { 'a/old': 'old', 'b/old': 'old', c: 'c' });
    const layer = await writeTree(blobs, {
      a: { type: 'directory', ...marked('opaque', 'y', 'user.overlay.') },
      b: { type: 'directory', ...marked('opaque', 'y') },
      c: WHITEOUT,
      d: { content: 'd', xattrs: [['security.selinux', btoa('label')]] },
    });
    const merged = await applyLayer(blobs, base, layer, 'user.overlay.');
    expect(await readFiles(blobs, merged)).toEqual({ 'b/old': 'old', d: 'd' });
    const { a, b, d } = await readAllEntries(blobs, merged);
    expect([a.xattrs, b.xattrs, d.xattrs]).toEqual([undefined, marked('opaque', 'y').xattrs, undefined]);
  });

  test('fails for a metacopy file whose content is not in the base, unless it is empty', async () => {
    const blobs = new MemoryBlobs();
    const apply = async (content: string) =>
      applyLayer(
        blobs,
        await writeTree(blobs, {}),
        await writeTree(blobs, { a: { content, ...marked('metacopy', '') } }),
        PREFIX,
      );
    expect(await readFiles(blobs, await apply(''))).toEqual({ a: '' });
    await expect(apply('\0\0')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});

const MOUNT = `mount -t overlay overlay -o lowerdir=lower,upperdir=upper,workdir=work,metacopy=on,redirect_dir=on,index=off merged`;
const inTmpfs = (path: string) => `mount -t tmpfs tmpfs ${path}; cd ${path}; mkdir lower upper work merged`;

describe('on a real overlay', () => {
  const probe = `${inTmpfs('/tmp')}; ${MOUNT}`;
  skipIf(spawnSync('unshare', ['-m', 'sh', '-ec', probe]).status !== 0 && 'an overlay cannot be mounted');

  const BASE: TreeSpec = Object.fromEntries(
    ['a/a/f', 'a/b/f', 'a/f', 'a/g', 'b/a/g', 'b/f', 'f', 'g'].map((path) => [path, `in ${path}`]),
  );
  const directory = fc.constantFrom('a', 'b', 'c', 'a/a', 'a/b', 'a/c', 'b/a', 'c/a');
  const file = fc
    .tuple(fc.oneof(fc.constant('.'), directory), fc.constantFrom('f', 'g', 'h'))
    .map((names) => names.join('/'));
  const step = fc.oneof(
    fc.tuple(directory, directory).map(([from, to]) => `mv -T ${from} ${to}`),
    fc.tuple(fc.constantFrom('mv -T', 'ln', 'ln -s'), file, file).map((words) => words.join(' ')),
    fc
      .tuple(fc.constantFrom('rm -r', 'mkdir -p', 'chmod 700'), fc.oneof(directory, file))
      .map((words) => words.join(' ')),
    fc.tuple(fc.constantFrom('chown 5:6', 'echo more >>'), file).map((words) => words.join(' ')),
  );
  const EVERY_KIND = [
    'mv a/a a/c',
    'mv b/a c',
    'chmod 600 f',
    'mv g h',
    'mv a/f a/h',
    'ln a/g a/c/g',
    'rm -r b',
    'mkdir b',
    'mv a/b b/a',
    'mv c/g b/g',
  ];

  /** Mounts `upper` over `lower`, runs the steps, and reads the upper directory and the merged view. */
  async function mount(blobs: MemoryBlobs, trees: Record<string, any>, steps: string[]) {
    const cwd = temporaryDirectory();
    for (const [name, tree] of Object.entries(trees))
      writeFileSync(`${cwd}/${name}.tar`, await buffer(exportTar(blobs, tree)));
    const script = [
      `mkdir mounts; ${inTmpfs('mounts')}`,
      ...Object.keys(trees).map((name) => `tar -xpf ../${name}.tar -C ${name}`),
      MOUNT,
      `(cd merged; ${steps.map((each) => `(${each}) || true;`).join(' ')})`,
      // The first listing of a directory can change its attributes, which tar would take for an error.
      'find merged >/dev/null',
      ...['merged', 'upper'].map(
        (name) => `tar -cf ../${name}.tar --format=posix --xattrs --xattrs-include='*' -C ${name} .`,
      ),
    ];
    execFileSync('unshare', ['-m', 'sh', '-ec', script.join('\n')], { cwd, stdio: 'pipe' });
    const read = (name: string) =>
      importTar(blobs, readTarEntries(inChunks(readFileSync(`${cwd}/${name}.tar`), [65_536])));
    return { upper: await read('upper'), merged: await read('merged') };
  }

  test('applyLayer gives the merged view, and so does a mount of layerBetween', async () => {
    const markers = new Set<string>();
    const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 25 }), async (steps) => {
      const blobs = new MemoryBlobs();
      const lower = await writeTree(blobs, BASE);
      const { upper, merged } = await mount(blobs, { lower }, steps);
      const expected = await readAllEntries(blobs, merged);
      expect(await readAllEntries(blobs, await applyLayer(blobs, lower, upper, PREFIX))).toEqual(expected);
      const again = await mount(blobs, { lower, upper: await layerBetween(blobs, lower, merged) }, []);
      expect(await readAllEntries(blobs, again.merged)).toEqual(expected);

      for (const { type, xattrs } of Object.values(await readAllEntries(blobs, upper)))
        for (const [name, value] of xattrs ?? [])
          markers.add(
            `${type} ${name.slice(PREFIX.length)}${name.endsWith('redirect') && atob(value)[0] === '/' ? ' /' : ''}`,
          );
    });
    await fc.assert(property, { ...runs(0.03), examples: [[EVERY_KIND]] });
    expect([...markers]).toEqual(
      expect.arrayContaining([
        'directory opaque',
        'directory redirect',
        'directory redirect /',
        'file metacopy',
        'file redirect',
        'file redirect /',
      ]),
    );
  });
});

describe('layerBetween', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const leaf = fc.constantFrom<TreeSpec[string]>(
    'one',
    'two',
    '=> z',
    '=> z',
    { content: 'one', mtime: [1, 0] },
    { type: 'directory' },
    { type: 'fifo' },
  );
  const spec = fc
    .dictionary(
      name,
      fc.oneof(
        leaf.map((each) => ({ '': each })),
        fc.dictionary(name, leaf),
      ),
    )
    .map((all) =>
      Object.entries(all).flatMap(([parent, children]) =>
        Object.entries(children).map(([child, value]) => [`${parent}/${child}`, value]),
      ),
    )
    .map((entries): TreeSpec => ({ z: 'linked', ...Object.fromEntries(entries) }));

  test('applying it gives the merged tree', async () => {
    const property = fc.asyncProperty(spec, spec, async (before, after) => {
      const blobs = new MemoryBlobs();
      const [base, merged] = [await writeTree(blobs, before), await writeTree(blobs, after)];
      const layer = await layerBetween(blobs, base, merged);
      expect(await readAllEntries(blobs, await applyLayer(blobs, base, layer, PREFIX))).toEqual(
        await readAllEntries(blobs, merged),
      );
    });
    await fc.assert(property, runs());
  });

  test('has only what changed, and every name of a file that has a new one', async () => {
    const blobs = new MemoryBlobs();
    const common = { 'a/file': 'x', 'b/second': '=> a/file', 'b/other': 'y', 'c/same': 'z' };
    const base = await writeTree(blobs, { ...common, 'gone/file': 'x' });
    const layer = await layerBetween(blobs, base, await writeTree(blobs, { ...common, third: '=> a/file' }));
    expect(await readFiles(blobs, layer)).toEqual({
      'a/file': 'x',
      'b/second': 'x => a/file',
      third: 'x => a/file',
    });
    expect(Object.keys(await readAllEntries(blobs, layer))).toEqual([
      '',
      'a',
      'a/file',
      'b',
      'b/second',
      'gone',
      'third',
    ]);
    expect(await lookUp(blobs, layer, 'gone')).toMatchObject(WHITEOUT);
  });

  test('repairs the links in a directory that was moved', async () => {
    const blobs = new MemoryBlobs();
    const base = await writeTree(blobs, { 'old/a': 'x', 'old/b': '=> old/a', 'old/c': '=> old/a' });
    const moved = await writeTree(blobs, {
      old: WHITEOUT,
      new: { type: 'directory', ...marked('redirect', 'old') },
    });
    const files = await readFiles(
      blobs,
      await layerBetween(blobs, base, await applyLayer(blobs, base, moved, PREFIX)),
    );
    expect(Object.values(files).map((each) => each[0])).toEqual(['x', 'x', 'x']);
    expect(files['new/c']).toBe('x => new/b');
  });

  test('neither it nor applyLayer reads a subtree that is unchanged', async () => {
    const blobs = new MemoryBlobs();
    const [base, merged] = [
      await writeTree(blobs, { 'same/a': 'a' }),
      await writeTree(blobs, { 'same/a': 'a', b: 'b' }),
    ];
    await applyLayer(blobs, base, await layerBetween(blobs, base, merged), PREFIX);
    const reads = [...blobs.reads];
    expect(reads).not.toContain(((await lookUp(blobs, base, 'same')) as any).listing);
  });
});

test('a very deep tree is subtracted, merged and mapped', async () => {
  const blobs = new MemoryBlobs();
  const [base, merged] = [
    await writeDeepTree(blobs, 12_000, 'old'),
    await writeDeepTree(blobs, 12_000, 'new'),
  ];
  const applied = await applyLayer(blobs, base, await layerBetween(blobs, base, merged), PREFIX);
  expect(await mapOwners(blobs, applied, { uids: [[0, 0, 1]], gids: [[0, 0, 1]] }, 'inward')).toEqual(merged);
});

describe('owners', () => {
  const MAP: IdMap = {
    uids: [
      [0, 1000, 1],
      [1, 100_000, 10],
    ],
    gids: [[0, 2000, 10]],
  };
  const words = (...numbers: number[]) => Buffer.from(Uint32Array.from(numbers).buffer).toString('base64');
  const acl = (user: number, group: number) =>
    words(2, 0x6_0001, 0xffff_ffff, 0x4_0002, user, 0x4_0008, group);
  const capability = (root?: number) =>
    root === undefined ? words(0x200_0001, 1024, 0, 0, 0) : words(0x300_0001, 1024, 0, 0, 0, root);
  const capabilityAfter = (value: string, idMap: IdMap, direction: 'inward' | 'outward') =>
    mapAttributes({ ...ATTRIBUTES, xattrs: [['security.capability', value]] as const }, idMap, direction)
      .xattrs[0][1];

  test('an id is mapped within its range', () => {
    expect([0, 1, 10, 11].map((id) => mapId(id, MAP.uids, 'outward'))).toEqual([
      1000,
      100_000,
      100_009,
      undefined,
    ]);
    expect([0, 1000, 100_009].map((id) => mapId(id, MAP.uids, 'inward'))).toEqual([undefined, 0, 10]);
  });

  test('a tree is mapped outward and back, with its ACLs and capabilities', async () => {
    const blobs = new MemoryBlobs();
    const xattrs = (cap: string, ids: string) => [
      ['security.capability', cap],
      ['system.posix_acl_access', ids],
      ['user.a', acl(1, 1)],
    ];
    const inside = await writeTree(blobs, {
      'a/b': { content: '', uid: 2, gid: 3, xattrs: xattrs(capability(), acl(1, 1)) },
    });
    const outside = await mapOwners(blobs, inside, MAP, 'outward');
    expect(await readAllEntries(blobs, outside)).toMatchObject({
      '': { uid: 1000, gid: 2000 },
      'a/b': { uid: 100_001, gid: 2003, xattrs: xattrs(capability(1000), acl(100_000, 2001)) },
    });
    expect(await mapOwners(blobs, outside, MAP, 'inward')).toEqual(inside);
    expect(await mapOwners(blobs, inside, null, 'outward')).toBe(inside);
  });

  test('an unmapped id becomes 65534, and unknown xattrs stay unknown', () => {
    expect(mapAttributes({ ...ATTRIBUTES, xattrs: null }, MAP, 'inward')).toMatchObject({
      uid: 65_534,
      gid: 65_534,
      xattrs: null,
    });
    expect(capabilityAfter(capability(7), MAP, 'inward')).toBe(capability(65_534));
  });

  test("the parent's capabilities keep version 2", () => {
    expect(capabilityAfter(capability(), MAP, 'inward')).toBe(capability());
    expect(capabilityAfter(capability(), { uids: [[0, 0, 1]], gids: [] }, 'outward')).toBe(capability());
  });
});
