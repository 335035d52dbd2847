// An engine snapshot is a native LXC snapshot, `snaps/portolan-NAME` in the container's directory. `lxc-snapshot` cannot
// snapshot a frozen container, so `lxc-copy` creates it. `lxc-snapshot` also restores by first destroying the container,
// with everything else in its directory, so the files are copied back in place instead.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PortolanError } from '../../model/errors.js';
import { EngineFailure } from '../failures.js';
import {
  LONG_TIMEOUT_MS,
  type ContainerConfig,
  type SnapshotDriver,
  type Rewinder,
  type RunState,
} from '../snapshot-driver.js';
import { listMountPointsBelow } from '../processes.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import { listConfigs, type Container } from './containers.js';
import type { LxcClient } from './client.js';
import { runStateOf, setRunState } from './lifecycle.js';

const LONG_LIMITS = { timeoutMs: LONG_TIMEOUT_MS };
/** LXC's own rsync flags, but comparing content, since equal sizes and times do not prove that files are equal. */
const RSYNC = ['rsync', '-aHXS', '--delete', '--checksum', '--numeric-ids', '--one-file-system'];

interface Details {
  readonly config: string;
  readonly root: string | null;
  readonly hasCloneHooks: boolean;
}

const detailsOf = (containerConfig: ContainerConfig): Details => containerConfig.details as Details;

export class LxcSnapshotDriver implements SnapshotDriver, Rewinder {
  readonly mechanism = 'lxc snapshot';
  readonly kind = 'rewind';
  readonly restorer: Rewinder = this;

  constructor(
    readonly client: LxcClient,
    readonly readContainer: (name: string) => Promise<Container | null>,
  ) {}

  async readContainerConfig(name: string): Promise<ContainerConfig<Details> | null> {
    const container = await this.readContainer(name);
    if (!container) return null;
    const { root, settings, mounts } = container;
    const isEphemeral = settings.get('ephemeral')?.[0] === '1';
    return {
      containerId: name,
      isEphemeral,
      name,
      state: runStateOf(container),
      whyNotStopped: isEphemeral ? 'it is ephemeral, so stopping it would delete it' : null,
      mountTargets: mounts.map(({ target }) => target),
      volumes: [],
      details: {
        config: await readFile(this.#containerPath(name, 'config'), 'utf8'),
        root,
        hasCloneHooks: !!settings.get('hook.clone')?.length,
      },
    };
  }

  async findRestoreBlockers(containerConfig: ContainerConfig): Promise<string[]> {
    const now = await this.readContainer(containerConfig.name);
    const [mounted] = now?.root ? await listMountPointsBelow(now.root) : [];
    return [
      mounted !== undefined && `the host has mounted something at ${mounted}, which would be written too`,
      process.geteuid?.() !== 0 && 'only a server that runs as root can give its files their owners',
      detailsOf(containerConfig).hasCloneHooks && 'its clone hook would change the copy',
      now && now.root !== detailsOf(containerConfig).root && 'its root has been moved since',
    ].filter((each) => typeof each === 'string');
  }

  async capture({ name }: ContainerConfig, snapshotName: string): Promise<number> {
    const snaps = this.#containerPath(name, 'snaps');
    await mkdir(snaps, { recursive: true, mode: 0o770 });
    const flags = ['--allowrunning', '--keepname', '--keepmac', '--backingstorage=dir'];
    await this.#runLocked(
      name,
      this.client.argvOf('copy', name, `--newpath=${snaps}`, `--newname=portolan-${snapshotName}`, ...flags),
    );
    await this.#flush(snaps);
    // LXC lists a snapshot by this file, which here also marks the copy as complete.
    await writeFile(
      this.#snapshotPath(name, snapshotName, 'ts'),
      new Date().toISOString().slice(0, 19).replaceAll('-', ':').replace('T', ' '),
    );
    await this.#flush(snaps);
    return 0;
  }

  async hasSnapshot({ name }: ContainerConfig, snapshotName: string): Promise<boolean> {
    return ['ts', 'rootfs'].every((part) => existsSync(this.#snapshotPath(name, snapshotName, part)));
  }

  async deleteSnapshots(snapshotNames: readonly string[]): Promise<string[]> {
    for (const name of (await listConfigs(this.client)).keys()) {
      const found = snapshotNames
        .map((snapshotName) => this.#snapshotPath(name, snapshotName))
        .filter((path) => existsSync(path));
      if (found.length > 0) await this.#runLocked(name, ['rm', '-rf', '--one-file-system', '--', ...found]);
    }
    return [];
  }

  async rewind(containerConfig: ContainerConfig, snapshotName: string): Promise<void> {
    const [{ name }, { config, root }] = [containerConfig, detailsOf(containerConfig)];
    const now = await this.readContainer(name);
    if (!root || now?.state !== 'stopped' || now.root !== root)
      throw new PortolanError('CONFLICT', `${name} has been started, moved or removed meanwhile.`);
    if (!(await this.hasSnapshot(containerConfig, snapshotName)))
      throw new PortolanError('NOT_FOUND', `This snapshot of ${name} has been removed.`);
    await this.#runLocked(name, [
      ...RSYNC,
      `${this.#snapshotPath(name, snapshotName, 'rootfs')}/`,
      `${root}/`,
    ]);
    await this.#flush(root);
    const file = this.#containerPath(name, 'config');
    if ((await readFile(file, 'utf8')) === config) return;
    // Replaced atomically, since a container with a partly written configuration could not be restored.
    await cp(file, `${file}.portolan`);
    await writeFile(`${file}.portolan`, config, { flush: true });
    await rename(`${file}.portolan`, file);
  }

  exportContainer(containerConfig: ContainerConfig): AsyncIterable<TarEntry> {
    return readAsTar(detailsOf(containerConfig).root ?? '');
  }

  exportSnapshot({ name }: ContainerConfig, snapshotName: string): AsyncIterable<TarEntry> {
    return readAsTar(this.#snapshotPath(name, snapshotName, 'rootfs'));
  }

  async setRunState(name: string, state: RunState): Promise<void> {
    await setRunState(this.client, name, await this.readContainer(name), state);
  }

  /** A copy keeps running if the server is killed, so the next command has to wait for it. */
  async #runLocked(name: string, argv: readonly string[]): Promise<void> {
    await this.client.run(['flock', this.#containerPath(name, 'snaps'), ...argv], LONG_LIMITS);
  }

  /** A copy has to survive a power failure before the journal relies on it. */
  async #flush(directory: string): Promise<void> {
    await this.client.run(['sync', '--file-system', directory], LONG_LIMITS);
  }

  #containerPath(name: string, ...parts: string[]): string {
    return join(this.client.directory, name, ...parts);
  }

  #snapshotPath(name: string, snapshotName: string, ...parts: string[]): string {
    return this.#containerPath(name, 'snaps', `portolan-${snapshotName}`, ...parts);
  }
}

async function* readAsTar(directory: string): AsyncGenerator<TarEntry, void> {
  const tar = spawn(
    'tar',
    [
      '--create',
      '--format=posix',
      '--xattrs',
      '--xattrs-include=*',
      '--one-file-system',
      '--numeric-owner',
      `--directory=${directory}`,
      '.',
    ],
    { stdio: ['ignore', 'pipe', 'ignore'] },
  );
  const ended = once(tar, 'close').catch(() => [null]);
  try {
    yield* readTarEntries(tar.stdout);
    // Exit code 1 means that a file changed while it was read, as it may in a running container.
    const [code] = (await ended) as [number | null];
    if (code !== 0 && code !== 1)
      throw new EngineFailure('failed', `tar could not read all of ${directory}.`);
  } finally {
    tar.kill();
  }
}
