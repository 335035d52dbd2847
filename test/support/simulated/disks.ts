// Files for a simulated engine: enough of archives, imports and exec for the demo to find tools and roll back.
import { mkdirSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { dirname, join, posix } from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { readTarEntries } from '../../../src/engines/tar.js';
import { sendJson, type SimulatedEngine } from './engine.js';
import { framed } from './frames.js';
import { runHelpers } from './helpers.js';
import { newEngineId, Refusal, type World } from './world.js';

/** File content by absolute path. Directories are implied. */
export type Disk = Map<string, string>;

export type RunCommand = (disk: Disk, argv: string[]) => { output: string; exitCode: number };

const printOwnFile: RunCommand = (disk, [program]) => ({ output: disk.get(program) ?? '', exitCode: 0 });

const MTIME = new Date('2026-01-01');
const GO_DIRECTORY = 2 ** 31;

const modeOf = (path: string) => (path.includes('/bin/') ? 0o755 : 0o644);
export const namesBelow = (disk: Disk, directory: string) =>
  [...disk.keys()]
    .map((path) => posix.relative(directory, path))
    .filter((name) => name && !name.startsWith('..'));

function archiveOf(disk: Disk, path: string) {
  const archive = pack();
  const add = (name: string, file: string) =>
    archive.entry({ name, mode: modeOf(file), mtime: MTIME }, disk.get(file)!);
  const addDirectory = (name: string) =>
    archive.entry({ name, type: 'directory', mode: 0o755, mtime: MTIME });
  if (disk.has(path)) add(posix.basename(path), path);
  else addDirectory('./');
  const directories = new Set<string>();
  for (const name of namesBelow(disk, path).toSorted()) {
    for (const { index } of name.matchAll(/\//g)) {
      const directory = `./${name.slice(0, index)}/`;
      if (!directories.has(directory)) addDirectory(directory);
      directories.add(directory);
    }
    add(`./${name}`, posix.join(path, name));
  }
  archive.finalize();
  return buffer(archive as any);
}

export class Disks {
  readonly #world: World;
  readonly #volumesDirectory: string;
  readonly #disks = new WeakMap<object, Disk>();
  readonly #execs = new Map<string, ReturnType<RunCommand>>();

  constructor(engine: SimulatedEngine, runCommand = printOwnFile) {
    const world = (this.#world = engine.world);
    this.#volumesDirectory = join(dirname(engine.socketPath), 'volumes');
    runHelpers(engine, (name) => this.directoryOfVolume(name));
    const serve = (route: string, answer: (response: ServerResponse, ref: string, call: any) => unknown) =>
      engine.serve(new RegExp(`^${route.replace('*', '[^/]+')}$`), (response, _, call) =>
        answer(response, call.path.split('/')[2], call),
      );

    serve('(HEAD|GET) /containers/*/archive', async (response, ref, { query }) => {
      const [disk, path] = [this.ofContainer(ref), posix.resolve(query.get('path'))];
      const content = disk.get(path);
      if (content === undefined && path !== '/' && namesBelow(disk, path).length === 0)
        throw new Refusal(404, `Could not find the file ${path}`);
      const stat = {
        size: content?.length ?? 0,
        mode: content === undefined ? GO_DIRECTORY : modeOf(path),
        mtime: MTIME,
      };
      response.setHeader('X-Docker-Container-Path-Stat', btoa(JSON.stringify(stat)));
      response.end(await archiveOf(disk, path));
    });
    // Only a helper is sent files, and it runs the worker from dist.
    serve('PUT /containers/*/archive', (response) => response.end());
    serve('GET /containers/*/export', async (response, ref) =>
      response.end(await archiveOf(this.ofContainer(ref), '/')),
    );
    serve('POST /images/create', async (response, _, { query, bytes }) => {
      if (query.get('fromSrc') !== '-') throw new Refusal(404, 'A simulated engine has no registry');
      const disk: Disk = new Map();
      for await (const { header, content } of readTarEntries(Readable.from([bytes])))
        if (header.type === 'file') disk.set(posix.join('/', header.name), await text(content));
      const tag = [query.get('repo'), query.get('tag')].filter(Boolean).join(':');
      const image = world.addImage(tag, { Size: bytes.length, Env: [] });
      this.#disks.set(image, disk);
      sendJson(response, { status: image.Id });
    });
    serve('POST /containers/*/exec', (response, ref, { body }) => {
      const Id = newEngineId();
      this.#execs.set(Id, runCommand(this.ofContainer(ref), JSON.parse(body).Cmd));
      sendJson(response, { Id });
    });
    serve('POST /exec/*/start', (response, id) => {
      const { output, exitCode } = this.#execs.get(id)!;
      response.end(framed(Buffer.from(output), exitCode === 0 ? 1 : 2));
    });
    serve('GET /exec/*/json', (response, id) =>
      sendJson(response, { Running: false, ExitCode: this.#execs.get(id)!.exitCode }),
    );
  }

  ofImage(ref: string) {
    return this.#diskOf(this.#world.image(ref));
  }

  /** A real directory beside the engine's socket. The volume's `Mountpoint` is another, so a server needs a helper. */
  directoryOfVolume(name: string) {
    const directory = join(this.#volumesDirectory, name);
    mkdirSync(directory, { recursive: true });
    return directory;
  }

  writeToVolume(name: string, path: string, content: string) {
    const file = join(this.directoryOfVolume(name), path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }

  /** Without its mounts. */
  ofContainer(ref: string) {
    const container = this.#world.container(ref);
    return this.#diskOf(container, this.ofImage(container.imageId));
  }

  #diskOf(owner: object, first?: Disk) {
    if (!this.#disks.has(owner)) this.#disks.set(owner, new Map(first));
    return this.#disks.get(owner)!;
  }
}
