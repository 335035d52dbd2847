// A capture is one of LXC's own snapshots, `snaps/portolan-NAME` in the container's directory. `lxc-snapshot` takes none
// of a frozen container, so `lxc-copy` makes it. And its restore destroys the container first, with whatever else lies in
// its directory, so the files are copied back in place.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PortolanError } from '../../model/errors.js';
import { EngineFailure } from '../failures.js';
import {
  LONG_TIMEOUT_MS,
  transitionsOf,
  type ContainerConfig,
  type SnapshotDriver,
  type Rewinder,
  type RunState,
} from '../snapshot-driver.js';
import { listMountPointsBelow } from '../processes.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import { listConfigs, type Container } from './containers.js';
import type { Tools } from './client.js';

const TOOLS = { start: 'start', stop: 'stop', pause: 'freeze', unpause: 'unfreeze' } as const;
const LONG = { timeoutMs: LONG_TIMEOUT_MS };
/** As LXC copies, but by content, since sizes and times prove nothing. */
const RSYNC = ['rsync', '-aHXS', '--delete', '--checksum', '--numeric-ids', '--one-file-system'];

interface Details {
  readonly config: string;
  readonly root: string | null;
  readonly hasCloneHooks: boolean;
}

const detailsOf = (blueprint: ContainerConfig): Details => blueprint.details as Details;

export class LxcSnapshotDriver implements SnapshotDriver, Rewinder {
  readonly mechanism = 'lxc snapshot';
  readonly kind = 'rewind';
  readonly restorer: Rewinder = this;

  constructor(
    readonly tools: Tools,
    readonly read: (name: string) => Promise<Container | null>,
  ) {}

  async readContainerConfig(name: string): Promise<ContainerConfig<Details> | null> {
    const container = await this.read(name);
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
        config: await readFile(this.#pathIn(name, 'config'), 'utf8'),
        root,
        hasCloneHooks: !!settings.get('hook.clone')?.length,
      },
    };
  }

  async findRestoreBlockers(blueprint: ContainerConfig): Promise<string[]> {
    const now = await this.read(blueprint.name);
    const [mounted] = now?.root ? await listMountPointsBelow(now.root) : [];
    return [
      mounted !== undefined && `the host has mounted something at ${mounted}, which would be written too`,
      process.geteuid?.() !== 0 && 'only a server that runs as root can give its files their owners',
      detailsOf(blueprint).hasCloneHooks && 'its clone hook would change the copy',
      now && now.root !== detailsOf(blueprint).root && 'its root has been moved since',
    ].filter((each) => typeof each === 'string');
  }

  async capture({ name }: ContainerConfig, capture: string): Promise<number> {
    const snaps = this.#pathIn(name, 'snaps');
    await mkdir(snaps, { recursive: true, mode: 0o770 });
    const flags = ['--allowrunning', '--keepname', '--keepmac', '--backingstorage=dir'];
    await this.#alone(
      name,
      this.tools.argvOf('copy', name, `--newpath=${snaps}`, `--newname=portolan-${capture}`, ...flags),
    );
    await this.#flush(snaps);
    // LXC lists a snapshot by this file, and here it also says that the copy is whole.
    await writeFile(
      this.#snapshotOf(name, capture, 'ts'),
      new Date().toISOString().slice(0, 19).replaceAll('-', ':').replace('T', ' '),
    );
    await this.#flush(snaps);
    return 0;
  }

  async hasSnapshot({ name }: ContainerConfig, capture: string): Promise<boolean> {
    return ['ts', 'rootfs'].every((part) => existsSync(this.#snapshotOf(name, capture, part)));
  }

  async deleteSnapshots(captures: readonly string[]): Promise<string[]> {
    for (const name of (await listConfigs(this.tools)).keys()) {
      const found = captures
        .map((capture) => this.#snapshotOf(name, capture))
        .filter((path) => existsSync(path));
      if (found.length > 0) await this.#alone(name, ['rm', '-rf', '--one-file-system', '--', ...found]);
    }
    return [];
  }

  async rewind(blueprint: ContainerConfig, capture: string): Promise<void> {
    const [{ name }, { config, root }] = [blueprint, detailsOf(blueprint)];
    const now = await this.read(name);
    if (!root || now?.state !== 'stopped' || now.root !== root)
      throw new PortolanError('CONFLICT', `${name} has been started, moved or removed meanwhile.`);
    if (!(await this.hasSnapshot(blueprint, capture)))
      throw new PortolanError('NOT_FOUND', `This snapshot of ${name} has been removed.`);
    await this.#alone(name, [...RSYNC, `${this.#snapshotOf(name, capture, 'rootfs')}/`, `${root}/`]);
    await this.#flush(root);
    const file = this.#pathIn(name, 'config');
    if ((await readFile(file, 'utf8')) === config) return;
    // Through a second file, since a container with half a configuration could not be put back.
    await cp(file, `${file}.portolan`);
    await writeFile(`${file}.portolan`, config, { flush: true });
    await rename(`${file}.portolan`, file);
  }

  exportContainer(blueprint: ContainerConfig): AsyncIterable<TarEntry> {
    return pack(detailsOf(blueprint).root ?? '');
  }

  exportSnapshot({ name }: ContainerConfig, capture: string): AsyncIterable<TarEntry> {
    return pack(this.#snapshotOf(name, capture, 'rootfs'));
  }

  async setRunState(name: string, state: RunState): Promise<void> {
    const container = await this.read(name);
    for (const transition of transitionsOf(name, container ? runStateOf(container) : undefined, state))
      await this.tools.run(this.tools.argvOf(TOOLS[transition], name), LONG);
  }

  /** A copy goes on when the server is killed, and the next has to wait for it. */
  async #alone(name: string, argv: readonly string[]): Promise<void> {
    await this.tools.run(['flock', this.#pathIn(name, 'snaps'), ...argv], LONG);
  }

  /** A copy has to outlast a power cut before the journal relies on it. */
  async #flush(directory: string): Promise<void> {
    await this.tools.run(['sync', '--file-system', directory], LONG);
  }

  #pathIn(name: string, ...parts: string[]): string {
    return join(this.tools.directory, name, ...parts);
  }

  #snapshotOf(name: string, capture: string, ...parts: string[]): string {
    return this.#pathIn(name, 'snaps', `portolan-${capture}`, ...parts);
  }
}

/** Only what LXC calls stopped is taken to be. */
function runStateOf({ state }: Container): RunState {
  return state === 'stopped' || state === 'paused' ? state : 'running';
}

async function* pack(directory: string): AsyncGenerator<TarEntry, void> {
  const tar = spawn(
    'tar',
    ['--create', '--one-file-system', '--numeric-owner', `--directory=${directory}`, '.'],
    { stdio: ['ignore', 'pipe', 'ignore'] },
  );
  const ended = once(tar, 'close').catch(() => [null]);
  try {
    yield* readTarEntries(tar.stdout);
    // 1 says that a file changed meanwhile, as it may in a running container.
    const [code] = (await ended) as [number | null];
    if (code !== 0 && code !== 1)
      throw new EngineFailure('failed', `tar could not read all of ${directory}.`);
  } finally {
    tar.kill();
  }
}
