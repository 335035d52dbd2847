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
  return {
    operate,
    mutationError: (call: string) => client.error(`mutation { ${call} { __typename } }`),
    take: async (...refs: string[]): Promise<string> =>
      (await operate(`snapshotCreate(${inputOf(refs)})`)).snapshot.id,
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
    async diff(id: string): Promise<string[]> {
      const { node } = await client.query(
        `{ node(id: "${id}") { ... on Snapshot { diff { nodes { kind path } } } } }`,
      );
      return node.diff.nodes.map(({ kind, path }) => `${kind} ${path}`);
    },
  };
}
