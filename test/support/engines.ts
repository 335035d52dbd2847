// The engines that the shared suite runs on. A real one is used only in a lab.
import { copyFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, onTestFinished, vi } from 'vitest';
import { inLabDirectory, lab, NO_LAB_REASON, run } from './lab.js';
import { skipIf } from './prerequisites.js';
import type { ApiVersion } from './simulated/replies.js';
import { simulate } from './simulated/start.js';
import { IMAGE } from './simulated/world.js';
import { temporaryTree } from './temporary.js';

/** What an engine's own client lists: a line for each object, sorted. */
export type Listing = Record<'containers' | 'images' | 'volumes' | 'networks', string[]>;

/** Drives any engine through Docker's API. */
export abstract class TestEngine {
  abstract readonly engineType: string;
  abstract start(): Promise<unknown>;
  abstract stop(): Promise<unknown>;
  abstract listing(): Promise<Listing>;

  constructor(readonly socketPath: string) {}

  get endpoint() {
    return `unix://${this.socketPath}`;
  }

  async call(method: string, path: string, body?: object): Promise<any> {
    const options = {
      socketPath: this.socketPath,
      method,
      path,
      agent: false,
      headers: { 'content-type': 'application/json' },
    };
    const response: any = await new Promise((resolve, reject) =>
      request(options, resolve).on('error', reject).end(JSON.stringify(body)),
    );
    const reply = await text(response);
    if (response.statusCode >= 400) throw new Error(`${method} ${path}: ${response.statusCode} ${reply}`);
    return /^[[{]/.test(reply) ? JSON.parse(reply) : reply;
  }

  async create(name: string, config = {}): Promise<string> {
    return (await this.call('POST', `/containers/create?name=${name}`, { Image: IMAGE, ...config })).Id;
  }

  async run(name: string, config = {}) {
    const id = await this.create(name, config);
    await this.act(id, 'start');
    return id;
  }

  act(ref: string, action: 'start' | 'stop' | 'pause' | 'unpause') {
    return this.call('POST', `/containers/${ref}/${action}${action === 'stop' ? '?t=0' : ''}`);
  }

  rename(ref: string, name: string) {
    return this.call('POST', `/containers/${ref}/rename?name=${name}`);
  }

  remove(ref: string) {
    return this.call('DELETE', `/containers/${ref}?force=true&t=0`);
  }
}

export class Simulated extends TestEngine {
  readonly engineType = 'DOCKER';

  constructor(readonly simulation: Awaited<ReturnType<typeof simulate>>) {
    super(simulation.socketPath);
  }

  start = () => this.simulation.start();
  stop = () => this.simulation.stop();

  async listing() {
    const { containers, images, volumes, networks } = this.simulation.world;
    return {
      containers: [...containers.values()]
        .map(({ id, name, state }) => `${id} ${name} ${state.Status}`)
        .toSorted(),
      images: [...images.keys()].toSorted(),
      volumes: [...volumes.keys()].toSorted(),
      networks: [...networks.keys()].toSorted(),
    };
  }
}

export type Daemon = 'docker' | 'docker-containerd' | 'docker-rootless' | 'podman' | 'podman-rootless';

export class LabEngine extends TestEngine {
  readonly name: 'docker' | 'podman';
  readonly engineType: string;

  constructor(readonly daemon: Daemon) {
    super(inLabDirectory(`${daemon}.sock`));
    this.name = daemon.startsWith('docker') ? 'docker' : 'podman';
    this.engineType = this.name.toUpperCase();
  }

  start = () => this.call('GET', '/_ping').catch(() => lab('up', this.daemon));
  stop = () => lab('stop', this.daemon);

  kill = () => lab('stop', this.daemon, 'KILL');

  cli(...args: string[]) {
    return run(
      inLabDirectory('bin', this.name),
      ...(this.name === 'docker' ? ['--host'] : ['--remote', '--url']),
      this.endpoint,
      ...args,
    );
  }

  /** The Debian image takes seconds to import, so that waits until a test needs it. */
  override async create(name: string, config: any = {}) {
    if (config.Image === DEBIAN)
      await this.call('GET', `/images/${DEBIAN}/json`).catch(() => lab('debian', this.daemon));
    return super.create(name, config);
  }

  /** This takes seconds, so it is only for a server that cannot reach the engine's files itself. */
  async importHelper() {
    await this.call('GET', `/images/${HELPER_IMAGE}/json`).catch(() => lab('helper', this.daemon));
  }

  async listing() {
    const lines = async (format: string, ...args: string[]) =>
      [...new Set((await this.cli(...args, '--format', format)).split('\n'))].filter(Boolean).toSorted();
    const containers = await lines('{{.ID}} {{.Names}} {{.State}}', 'ps', '--all', '--no-trunc');
    return {
      // Podman 4 gives a phrase for the state, such as "Up 5 seconds ago".
      containers: containers.map((line) =>
        line.split(' ', 3).join(' ').toLowerCase().replace(/ up$/, ' running'),
      ),
      images: await lines('{{.ID}}', 'images', '--no-trunc'),
      volumes: await lines('{{.Name}}', 'volume', 'ls'),
      networks: await lines('{{.Name}}', 'network', 'ls'),
    };
  }

  async listEngineSnapshots(): Promise<string[]> {
    const tags: string[] = (await this.call('GET', '/images/json')).flatMap(({ RepoTags }) => RepoTags ?? []);
    return tags.filter((tag) => /portolan-(snapshot|restored)/.test(tag)).toSorted();
  }

  inspect(name: string) {
    return this.call('GET', `/containers/${name}/json`);
  }

  sh(name: string, script: string) {
    return this.cli('exec', name, 'sh', '-ec', script);
  }

  /** Removes all but the lab's images and default networks. */
  async clear() {
    await this.start();
    for (const { Id } of this.name === 'podman' ? await this.call('GET', '/v4.0.0/libpod/pods/json') : []) {
      await this.cli('pod', 'rm', '--force', '--time', '0', Id);
    }
    const failed: string[] = [];
    for (const { Id, State } of await this.call('GET', '/containers/json?all=true')) {
      if (State === 'paused') await this.act(Id, 'unpause');
      // Podman would wait ten seconds for a process that ignores SIGTERM.
      await this.act(Id, 'stop').catch(() => {});
      await this.remove(Id).catch(() => failed.push(Id));
    }
    // Podman does not remove a container before those that depend on it.
    for (const id of failed) await this.remove(id).catch(() => {});
    // The engine removes a --rm container by itself, a moment after it has stopped.
    await vi.waitFor(
      async () => {
        for (const { Name } of (await this.call('GET', '/volumes')).Volumes ?? [])
          await this.call('DELETE', `/volumes/${Name}`);
      },
      { timeout: 60_000 },
    );
    await this.call('POST', '/networks/prune');
    for (const tag of (await this.listEngineSnapshots()).toReversed())
      await this.call('DELETE', `/images/${tag}?force=true`);
    await this.pruneOwnImages();
  }

  /** As `image prune --all`, but only for the images that tests have made. */
  pruneOwnImages() {
    // Podman 4 refuses `dangling` in Docker's API.
    const [path, more] =
      this.name === 'podman'
        ? ['/v4.0.0/libpod/images/prune?all=true&', {}]
        : ['/images/prune?', { dangling: ['false'] }];
    return this.call(
      'POST',
      `${path}filters=${encodeURIComponent(JSON.stringify({ ...more, label: [OWN_IMAGE_LABEL] }))}`,
    );
  }

  /** Points OWN_IMAGE at a busybox with `version` in /version. It shares no layer with another image. */
  async importOwnImage(version: string) {
    const directory = temporaryTree({ version });
    const archive = join(directory, 'image.tar');
    copyFileSync(inLabDirectory('rootfs.tar'), archive);
    await run('tar', '--append', '--file', archive, '--directory', directory, './version');
    const changes = ['ENV PATH=/bin', 'CMD ["sleep","86400"]', `LABEL ${OWN_IMAGE_LABEL}=${version}`];
    await this.cli('import', ...changes.flatMap((change) => ['--change', change]), archive, OWN_IMAGE);
  }
}

export const HELPER_IMAGE = 'lab/helper:1';
export const OWN_IMAGE = 'docker.io/own/app:1';
export const OWN_IMAGE_LABEL = 'test.version';
export const DEBIAN = 'lab/debian:1';

/** An empty engine of the lab, which is emptied again after the test. */
export async function labEngine(name: Daemon) {
  const engine = new LabEngine(name);
  await engine.clear();
  onTestFinished(() => engine.clear());
  return engine;
}

export function onEachRealEngine(suite: (open: () => Promise<LabEngine>, name: string) => void) {
  describe.each(['docker', 'podman'] as const)('on real %s', (name) => {
    skipIf(NO_LAB_REASON);
    suite(() => labEngine(name), name);
  });
}

export function onEachEngine(suite: (open: () => Promise<TestEngine>, name: string) => void) {
  describe.each<ApiVersion>(['1.41', '1.52'])('on simulated API %s', (version) => {
    suite(async () => new Simulated(await simulate(version)), version);
  });
  onEachRealEngine(suite);
}
