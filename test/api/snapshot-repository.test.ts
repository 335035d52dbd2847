// What snapshots of host directories store, free and verify.
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Client, TRANSPORTS } from '../support/client.js';
import { eventually } from '../support/portolan.js';
import { OPEN, startProject } from './project.js';

const VERIFY = 'query ($ids: [ID!]) { snapshotVerify(ids: $ids) { snapshot { id } problems } }';
const UNKNOWN_ID = '01ARZ3NDEKTSV4RRFFQ69G5FAV';

/** Random content does not compress, so a pack holds it as it is. */
const holds = (pack: Buffer, content: Buffer) => pack.includes(content.subarray(100, 132));

test.each([
  ['is emptied', (pack: string) => truncateSync(pack)],
  ['is deleted', (pack: string) => rmSync(pack)],
  [
    'has one bit changed',
    (pack: string, content: Buffer) => {
      const bytes = readFileSync(pack);
      bytes[bytes.indexOf(content.subarray(100, 132))] ^= 1;
      writeFileSync(pack, bytes);
    },
  ],
])(
  'when a pack %s, the restore is refused before anything is modified, verify reports it, and the next snapshot is whole',
  async (_, damage) => {
    const { take, write, read, root, restore, mutationError, client, listPacks, addDirectory } =
      await startProject();
    await addDirectory('other', { file: 'other' });
    const other = await take('other');
    const content = randomBytes(4000);
    write(content, 'zz');
    const id = await take('project');
    damage(
      listPacks().find((pack) => holds(readFileSync(pack), content))!,
      content,
    );

    write('later');
    write('later', 'added');
    write('later', 'zz');
    expect(await mutationError(`snapshotRestore(id: "${id}")`)).toMatchObject({
      code: 'NOT_FOUND',
      message: expect.stringContaining('damaged'),
    });
    expect([read(), read('added'), read('zz')]).toEqual(['later', 'later', 'later']);
    expect(readdirSync(root)).toEqual(['added', 'src', 'zz']);
    expect((await client.query(VERIFY)).snapshotVerify).toEqual([
      { snapshot: { id: other }, problems: [] },
      { snapshot: { id }, problems: [expect.stringContaining(root)] },
    ]);

    write(content, 'zz');
    const next = await take('project');
    expect((await client.query(VERIFY, { ids: [next] })).snapshotVerify).toEqual([
      { snapshot: { id: next }, problems: [] },
    ]);
    rmSync(`${root}/zz`);
    await restore(next);
    expect(readFileSync(`${root}/zz`).equals(content)).toBe(true);
  },
);

test('after verify has found damage, the next snapshot reads an unchanged file again', async () => {
  const { take, write, root, restore, client, listPacks } = await startProject();
  const content = randomBytes(4000);
  write(content, 'unchanged');
  // A file that was changed just before a scan is read again by the next one in any case.
  await eventually(() => Date.now() - statSync(`${root}/unchanged`).ctimeMs).toBeGreaterThan(2500);
  await take('project');
  for (const pack of listPacks()) {
    const bytes = readFileSync(pack);
    if (holds(bytes, content)) bytes[bytes.indexOf(content.subarray(100, 132))] ^= 1;
    writeFileSync(pack, bytes);
  }
  expect((await client.query(VERIFY)).snapshotVerify[0].problems).toHaveLength(1);
  const next = await take('project');
  rmSync(`${root}/unchanged`);
  await restore(next);
  expect(readFileSync(`${root}/unchanged`).equals(content)).toBe(true);
});

test('verify refuses the read role, and an id that is no snapshot', async () => {
  const { take, client, url, tokens } = await startProject();
  await take('project');
  expect(await new Client(url, tokens!.read).error(VERIFY)).toMatchObject({ code: 'FORBIDDEN' });
  expect(await client.error(VERIFY, { ids: [UNKNOWN_ID] })).toMatchObject({ code: 'NOT_FOUND' });
  expect(await client.error(VERIFY, { ids: ['../x'] })).toMatchObject({ code: 'BAD_INPUT' });
});

test('ownBytes counts only what no other snapshot shares', async () => {
  const { take, write, drop, list } = await startProject();
  const hundredsOfKb = async () =>
    (await list('snapshots', 'sizeBytes ownBytes')).map(({ sizeBytes, ownBytes }) =>
      [sizeBytes, ownBytes].map((bytes) => Math.round(bytes / 100_000)),
    );
  write(randomBytes(400_000), 'shared');
  write(randomBytes(100_000));
  const first = await take('project');
  expect(await hundredsOfKb()).toEqual([[5, 5]]);
  write(randomBytes(200_000));
  await take('project');
  expect(await hundredsOfKb()).toEqual([
    [5, 1],
    [6, 2],
  ]);
  await drop(first);
  expect(await hundredsOfKb()).toEqual([[6, 6]]);
});

test('deleting a snapshot removes its content from a pack that another snapshot still uses', async () => {
  const { take, write, drop, root, restore, readPacks } = await startProject();
  const [secret, shared] = [randomBytes(1000), randomBytes(400_000)];
  write(secret, 'secret');
  write(shared, 'shared');
  const first = await take('project');
  rmSync(`${root}/secret`);
  const second = await take('project');
  expect(holds(readPacks(), secret)).toBe(true);
  await drop(first);
  await eventually(() => holds(readPacks(), secret)).toBe(false);
  rmSync(`${root}/shared`);
  await restore(second);
  expect(readFileSync(`${root}/shared`).equals(shared)).toBe(true);
});

test.each(TRANSPORTS)(
  'snapshotChanges names what was added, changed and removed over %s',
  async (transport) => {
    const { client, operate, drop } = await startProject();
    const { items } = client.subscribe('subscription { snapshotChanges { ids } }', {}, transport);
    await eventually(() => items).toEqual([{ ids: [] }]);
    const expectNamed = async (...ids: string[]) => {
      await eventually(() => items.flatMap((item) => item.ids)).toEqual(expect.arrayContaining(ids));
      items.length = 0;
    };
    const { id, sandbox, snapshot } = await operate(OPEN);
    await expectNamed(id, sandbox.id, snapshot.id);
    const commit = await operate(`sandboxCommit(id: "${sandbox.id}")`);
    await expectNamed(commit.id, sandbox.id, snapshot.id);
    await drop(snapshot.id);
    await expectNamed(snapshot.id);
  },
);

test.each(['ownBytes', 'diff { totalCount }', 'restorePlan { needsForce }'])(
  'a subscription cannot select %s',
  async (field) => {
    const { client, operate } = await startProject();
    const { id } = await operate(OPEN);
    const stream = client.subscribe(`subscription { operation(id: "${id}") { snapshot { ${field} } } }`);
    expect((await stream.untilEnded()).errors).toMatchObject([{ extensions: { code: 'BAD_INPUT' } }]);
  },
);
