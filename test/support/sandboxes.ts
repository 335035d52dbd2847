import { execFileSync } from 'node:child_process';
import type { Client } from './client.js';

const OPERATION =
  'id status error { code message } warnings { code message } snapshot { id } undo { id } sandbox { id sandboxState }';

/** A shell script that prints everything in the working directory that a restore must preserve, except times. */
export const TREE = `find . -xdev ! -type s | sort | while IFS= read -r f; do
  if [ -L "$f" ]; then echo "$f $(stat -c %u:%g "$f") -> $(readlink "$f")"
  elif [ -f "$f" ]; then echo "$f $(stat -c '%u:%g %a %h' "$f") $(md5sum < "$f")"
  else echo "$f $(stat -c '%u:%g %a %F' "$f")"; fi
done`;

export const shellIn = (cwd: string, script: string) =>
  execFileSync('sh', ['-ec', script], { cwd, encoding: 'latin1' });
export const describeTree = (directory: string) => shellIn(directory, TREE);

export function sandboxLookups({ client }: { client: Client }) {
  const operate = async (call: string) =>
    (await client.query(`mutation { it: ${call} { ${OPERATION} } }`)).it;
  const inputOf = (refs: string[]) => `input: { resources: ${JSON.stringify(refs)} }`;
  const readSnapshot = async (id: string, fields: string) =>
    (await client.query(`{ node(id: "${id}") { ... on Snapshot { ${fields} } } }`)).node;
  const readSandbox = async (id: string, fields: string) =>
    (await client.query(`{ node(id: "${id}") { ... on Sandbox { ${fields} } } }`)).node;
  return {
    operate,
    mutationError: (call: string) => client.error(`mutation { ${call} { __typename } }`),
    take: async (...refs: string[]): Promise<string> =>
      (await operate(`snapshotCreate(${inputOf(refs)})`)).snapshot.id,
    /** Returns the ids of the sandbox and of its base snapshot. */
    async openSandbox(refs: string[], more = ''): Promise<{ id: string; base: string }> {
      const { sandbox, snapshot } = await operate(`sandboxOpen(${inputOf(refs)} ${more})`);
      return { id: sandbox.id, base: snapshot.id };
    },
    rollBack: (id: string, more = '') => operate(`sandboxRollback(id: "${id}" ${more})`),
    readSnapshot,
    readSandbox,
    /** Each fork has `nameOf`, which gives the name of its copy of a container or volume. */
    async fork(snapshotId: string, more = '') {
      const { it } = await client.query(`mutation { it: snapshotFork(id: "${snapshotId}" ${more}) {
        warnings { message } forks { id base { id domains { displayName } } }
      } }`);
      return (it.forks as { id: string; base: any }[]).map(({ id, base }) => ({
        id,
        base: base.id as string,
        warnings: it.warnings.map(({ message }) => message) as string[],
        directory: base.domains.find(({ displayName }) => displayName.startsWith('/'))?.displayName as string,
        nameOf: (name: string) => `${name}-fork-${id.slice(-8).toLowerCase()}`,
      }));
    },
    discard: (id: string) => operate(`sandboxDiscard(id: "${id}")`),
    readOperation: async (id: string) =>
      (await client.query(`{ node(id: "${id}") { ... on Operation { ${OPERATION} } } }`)).node,
    /** What is wrong with any of the server's snapshots. */
    verifySnapshots: async (): Promise<string[]> =>
      (await client.query('{ snapshotVerify { problems } }')).snapshotVerify.flatMap(
        ({ problems }) => problems,
      ),
    /** Returns the id of the undo snapshot. */
    restore: async (id: string, more = ''): Promise<string> =>
      (await operate(`snapshotRestore(id: "${id}" ${more})`)).undo.id,
    drop: (id: string) => client.query(`mutation { snapshotDelete(id: "${id}") { removedId } }`),
    plan: async (...refs: string[]) =>
      (
        await client.query(
          `{ sandboxPlan(${inputOf(refs)}) { domains { displayName strategy mechanism } warnings { code message } } }`,
        )
      ).sandboxPlan,
    async diff(id: string, args = ''): Promise<string[]> {
      const { diff } = await readSnapshot(id, `diff${args && `(${args})`} { nodes { kind path } }`);
      return diff.nodes.map(({ kind, path }) => `${kind} ${path}`);
    },
  };
}
