// Files for a simulated engine: enough of archives, commits and exec for the demo to find tools and roll back.
import type { ServerResponse } from 'node:http';
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { readTarEntries } from '../../../src/engines/tar.js';
import { sendJson, type SimulatedEngine } from './engine.js';
import { newEngineId, Refusal, type World } from './world.js';

/** File content by absolute path. Directories are implied, and running a command prints its file's content. */
export type Disk = Map<string, string>;

const MTIME = new Date('2026-01-01');
const GO_DIRECTORY = 2 ** 31;

const modeOf = (path: string) => (path.includes('/bin/') ? 0o755 : 0o644);
const namesBelow = (disk: Disk, directory: string) =>
  [...disk.keys()]
    .map((path) => posix.relative(directory, path))
    .filter((name) => name && !name.startsWith('..'));

function archiveOf(disk: Disk, path: string) {
  const archive = pack();
  const add = (name: string, file: string) =>
    archive.entry({ name, mode: modeOf(file), mtime: MTIME }, disk.get(file)!);
  if (disk.has(path)) add(posix.basename(path), path);
  else archive.entry({ name: './', type: 'directory', mode: 0o755, mtime: MTIME });
  for (const name of namesBelow(disk, path).toSorted()) add(`./${name}`, posix.join(path, name));
  archive.finalize();
  return buffer(archive as any);
}

function framed(output: Buffer) {
  const header = Buffer.from([1, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(output.length, 4);
  return Buffer.concat([header, output]);
}

export class Disks {
  readonly #world: World;
  readonly #disks = new WeakMap<object, Disk>();
  readonly #execs = new Map<string, { container: any; argv: string[] }>();

  constructor(engine: SimulatedEngine) {
    const world = (this.#world = engine.world);
    const serve = (route: string, answer: (response: ServerResponse, ref: string, call: any) => unknown) =>
      engine.inject(new RegExp(`^${route.replace('*', '[^/]+')}$`), (response, _, call) =>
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
    serve('PUT /containers/*/archive', async (response, ref, { body }) => {
      for await (const { header, content } of readTarEntries(Readable.from([Buffer.from(body)]))) {
        if (header.type === 'file')
          this.#mountedIn(world.container(ref)).set(posix.join('/', header.name), await text(content));
      }
      response.end();
    });
    serve('GET /containers/*/export', async (response, ref) =>
      response.end(await archiveOf(this.ofContainer(ref), '/')),
    );
    serve('POST /commit', (response, _, { query }) => {
      const ref = query.get('container');
      const { Size } = world.image(world.container(ref).imageId);
      const image = world.addImage(`${query.get('repo')}:${query.get('tag')}`, { Size, Env: [] });
      this.#disks.set(image, new Map(this.ofContainer(ref)));
      sendJson(response, { Id: image.Id });
    });
    serve('POST /containers/*/exec', (response, ref, { body }) => {
      const Id = newEngineId();
      this.#execs.set(Id, { container: world.container(ref), argv: JSON.parse(body).Cmd });
      sendJson(response, { Id });
    });
    serve('POST /exec/*/start', async (response, id) => response.end(framed(await this.#run(id))));
    serve('GET /exec/*/json', (response) => sendJson(response, { Running: false, ExitCode: 0 }));
  }

  ofImage(ref: string) {
    return this.#diskOf(this.#world.image(ref));
  }

  ofVolume(name: string) {
    return this.#diskOf(this.#world.volumes.get(name));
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

  #mountedIn(helper: any) {
    return this.ofVolume(helper.mounts[0].Name);
  }

  /** A helper packs its volume with `tar`, and empties it with `find`. */
  async #run(id: string) {
    const { container, argv } = this.#execs.get(id)!;
    this.#execs.delete(id);
    if (argv[0] === 'tar') return archiveOf(this.#mountedIn(container), '/');
    if (argv[0] === 'find') this.#mountedIn(container).clear();
    return Buffer.from(this.ofContainer(container.id).get(argv[0]) ?? '');
  }
}
