import { nullIfUnreadable } from '../../model/errors.js';
import type { FileReader } from '../files.js';
import { ShellTree } from '../trees/shell-tree.js';
import { openHostTree, createTreeReader, unreadable, withMounts } from '../trees/tree.js';
import type { LxcClient } from './client.js';
import type { Container } from './containers.js';
import { attachArgvOf } from './exec.js';

export function openFiles(
  client: LxcClient,
  name: string,
  readContainer: () => Promise<Container | null>,
): FileReader {
  const { host } = client.options;
  return createTreeReader(async () => {
    const container = await readContainer();
    const root = container?.root && (await openHostTree(host, container.root).catch(nullIfUnreadable));
    if (root) return withMounts(root, container.mounts, host);
    if (container?.state !== 'running')
      throw unreadable('its root is no directory that the server can reach, and it does not run');
    return new ShellTree(async (argv) => {
      const { exitCode, stdout } = await client.runUnchecked(attachArgvOf(client, name, argv));
      return exitCode === 0 ? stdout : null;
    });
  });
}
