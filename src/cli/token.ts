// `portolan token`.
import type { ServerRole } from '../server/data-directory.js';
import { ensureToken, findAddress, tokenVariable } from '../server/data-directory.js';
import { print, printStderr } from './terminal.js';

/** A frozen server must not hang the command. */
const CHECK_TIMEOUT_MS = 3000;

/**
 * A token that does not exist yet is created, because a script may ask for it while its server is still starting. So that
 * nobody is left with a token that does not work, it warns unless the data directory's server accepts it.
 */
export async function printToken(dataDir: string, role: ServerRole): Promise<void> {
  const token = await ensureToken(dataDir, role, process.env);
  print(token);
  const url = await findAddress(dataDir);
  const status = url && (await readStatus(url, token));
  if (status === 401) {
    printStderr(
      `warning: The server at ${url} does not accept this token. Restart it, or if it was started with ${tokenVariable(role)}, use that value.`,
    );
  } else if (!status && !process.env[tokenVariable(role)]?.trim()) {
    printStderr(
      `warning: No server is running with the data directory ${dataDir}, and only one that is started with it accepts this token. ` +
        'If yours runs as another user, in a container or with another --data-dir, run this command in the same way.',
    );
  }
}

/** The HTTP status of a query with this token, or undefined if no server answers. */
async function readStatus(url: string, token: string): Promise<number | undefined> {
  try {
    const response = await fetch(`${url}/graphql?query={role}`, {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(CHECK_TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response.status;
  } catch {
    return undefined;
  }
}
