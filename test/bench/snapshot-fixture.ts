// The container and volume that the snapshot benchmarks work on, and the timed operations on them.
import { randomBytes, randomFillSync } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { docker, run, timed, type Ask } from './harness.js';

const [DIRECTORIES, FILES_PER_DIRECTORY, SMALL_BYTES] = [200, 100, 4096];
const [LARGE_MEGABYTES, EDIT_OFFSET, EDIT_BYTES] = [200, 100_000_000, 100];

export interface Fixture {
  container: string;
  mountPoint: string;
}

/** So that no measurement pays for the writes of the one before it. */
export const timedAfterSync = (work: () => Promise<unknown>) => run('sync').then(() => timed(work));

/** It stops by SIGKILL, so that a restore does not wait for the stop timeout. */
export async function withContainer<T>(name: string, args: string[], work: () => Promise<T>) {
  await docker('run', '--detach', '--network=none', '--stop-signal=SIGKILL', '--name', name, ...args);
  return work().finally(() => docker('rm', '--force', name));
}

/** Random content, which neither compresses nor repeats. */
function writeFiles(root: string, scale: number) {
  const buffer = Buffer.alloc(1_000_000);
  for (let directory = 0; directory < DIRECTORIES * scale; directory++) {
    mkdirSync(`${root}/${directory}`);
    randomFillSync(buffer, 0, FILES_PER_DIRECTORY * SMALL_BYTES);
    for (let n = 0; n < FILES_PER_DIRECTORY; n++)
      writeFileSync(`${root}/${directory}/${n}`, buffer.subarray(n * SMALL_BYTES, (n + 1) * SMALL_BYTES));
  }
  for (let n = 0; n < scale; n++)
    for (let megabytes = 0; megabytes < LARGE_MEGABYTES; megabytes++)
      appendFileSync(`${root}/large-${n}`, randomFillSync(buffer));
}

/** A running container whose volume has `scale` times 20,000 files of 4 KB and one of 200 MB. */
export async function withFixture<T>(scale: number, work: (fixture: Fixture) => Promise<T>) {
  const [container, volume] = [`bench-snapshot-${scale}`, `bench-data-${scale}`];
  await docker('volume', 'create', volume);
  try {
    const mountPoint = await docker('volume', 'inspect', '--format', '{{.Mountpoint}}', volume);
    writeFiles(mountPoint, scale);
    await run('sync');
    const args = ['--volume', `${volume}:/data`, 'lab/busybox:1'];
    return await withContainer(container, args, () => work({ container, mountPoint }));
  } finally {
    await docker('volume', 'rm', volume);
  }
}

function withFile(path: string, work: (descriptor: number) => void) {
  const descriptor = openSync(path, 'r+');
  try {
    work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Overwrites a few bytes of one small and one large file, always the same ones. */
export function editFiles({ mountPoint }: Fixture) {
  const overwrite = (path: string, offset: number) =>
    withFile(join(mountPoint, path), (file) =>
      writeSync(file, randomBytes(EDIT_BYTES), 0, EDIT_BYTES, offset),
    );
  overwrite('0/0', 0);
  overwrite('large-0', EDIT_OFFSET);
}

function readEditedBytes({ mountPoint }: Fixture) {
  const large = Buffer.alloc(EDIT_BYTES);
  withFile(join(mountPoint, 'large-0'), (file) => readSync(file, large, 0, EDIT_BYTES, EDIT_OFFSET));
  return Buffer.concat([readFileSync(join(mountPoint, '0/0')), large]);
}

/** Takes the first snapshot. `checkpoint` and `restore` each edit the files first, and return their time. */
export async function openSandbox(ask: Ask, fixture: Fixture, mechanism: string) {
  let sandbox: { id: string; base: { domains: { mechanism: string }[] } };
  const firstMs = await timedAfterSync(async () => {
    const { it } = await ask(`mutation { it: sandboxOpen(input: { resources: ["${fixture.container}"] }) {
      sandbox { id base { domains { mechanism } } }
    } }`);
    sandbox = it.sandbox;
  });
  const mechanisms = sandbox!.base.domains.map((domain) => domain.mechanism);
  if (!mechanisms.includes(mechanism))
    throw new Error(`Expected the mechanism "${mechanism}", but got: ${mechanisms.join(', ')}.`);

  let checkpointId = '';
  return {
    firstMs,
    checkpoint() {
      editFiles(fixture);
      return timedAfterSync(async () => {
        const { it } = await ask(
          `mutation { it: sandboxCheckpoint(id: "${sandbox.id}") { snapshot { id } } }`,
        );
        checkpointId = it.snapshot.id;
      });
    },
    /** To the checkpoint that was just taken. */
    async restore() {
      const saved = readEditedBytes(fixture);
      editFiles(fixture);
      const ms = await timedAfterSync(() =>
        ask(`mutation { sandboxRollback(id: "${sandbox.id}", checkpoint: "${checkpointId}") { status } }`),
      );
      if (!readEditedBytes(fixture).equals(saved)) throw new Error('The restore did not undo the edits.');
      return ms;
    },
  };
}

export const newSamples = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
