import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HELPER_IMAGE, type LabEngine } from './engines.js';

/** `sleep` ignores SIGTERM as a container's first process, and a stop would wait ten seconds for it. */
export const FAST_STOP = { StopSignal: 'SIGKILL' };
/** An engine has this image after `importHelper`. */
export const HELPER = { helperImage: HELPER_IMAGE };

/** Shell scripts that fill a directory with every kind of file, and then change all of them. */
export const FILL = `echo one > file; echo two > .dot; mkdir -p sub/empty; echo three > "sub/a b"; ln file sub/hard; ln -s ../file sub/soft
  ln -s /etc/passwd out; mkfifo pipe; head -c 2000000 /dev/urandom > large; echo x > "${'long-name-'.repeat(15)}é"
  chown -h 12:34 sub/soft; chown 56:78 file sub; chmod 4711 file; chmod 2750 sub; chown 90:91 .; chmod 751 .`;
export const MODIFY_ALL =
  'echo more >> file; rm -r .dot sub out; ln -s /etc sub; mkdir since; echo new > since/new; chown 0:0 .; chmod 777 .';

/** What a server's repository stores: the ids of its snapshots, and the names of its packs. */
export function listRepository(dataDir: string) {
  const list = (path: string) => (existsSync(path) ? readdirSync(path).toSorted() : []);
  return {
    snapshots: list(join(dataDir, 'repository/snapshots')),
    packs: list(join(dataDir, 'repository/packs')),
  };
}

/** Each container as `name state`. */
export async function listContainerStates(engine: LabEngine): Promise<string[]> {
  const all = await engine.call('GET', '/containers/json?all=true');
  return all.map(({ Names, State }): string => `${Names[0].slice(1)} ${State}`).toSorted();
}
