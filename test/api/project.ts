// A server with one registered host directory, for the tests of snapshots that need no engine.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { startPortolan } from '../support/portolan.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { temporaryTree } from '../support/temporary.js';

export const COPY_ON_WRITE = { sandboxStrategy: 'COPY_ON_WRITE' };
export const OPEN = 'sandboxOpen(input: { resources: ["project"] })';

/** The directory is called `project`, and holds `src/file`. */
export async function startProject(flags = {}, engines: any[] = []) {
  const server = await startPortolan(engines, flags);
  const addDirectory = async (name: string, files: Record<string, string>, more = COPY_ON_WRITE) => {
    const root = temporaryTree(files);
    const { id } = await server.add({ fsDirectory: { path: root } }, { name, ...more });
    return {
      root,
      boundaryId: id as string,
      read: (path = 'src/file') => readFileSync(`${root}/${path}`, 'utf8'),
      write: (content: string | Buffer, path = 'src/file') => writeFileSync(`${root}/${path}`, content),
    };
  };
  const packs = `${server.dataDir}/repository/packs`;
  const listPacks = () => (existsSync(packs) ? readdirSync(packs).map((name) => `${packs}/${name}`) : []);
  const readPack = (path: string) => {
    try {
      return readFileSync(path);
    } catch (error: any) {
      // Garbage collection may delete a pack after it was listed.
      if (error.code === 'ENOENT') return Buffer.alloc(0);
      throw error;
    }
  };
  return {
    ...server,
    ...sandboxLookups(server),
    ...(await addDirectory('project', { 'src/file': 'base' })),
    addDirectory,
    listPacks,
    readPacks: () => Buffer.concat(listPacks().map(readPack)),
    snapshot: async (id: string, fields: string) =>
      (await server.client.query(snapshotQuery(id, fields))).node,
  };
}

export const snapshotQuery = (id: string, fields: string) =>
  `{ node(id: "${id}") { ... on Snapshot { ${fields} } } }`;
