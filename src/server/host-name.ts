import { hostname } from 'node:os';
import { text } from 'node:stream/consumers';
import { LocalHost } from '../engines/local-host.js';
import { resolveLinks } from '../engines/files.js';
import type { Settings } from './settings.js';

/** A container's own name changes each time that it is made, and is not the host's. */
export async function openLocalHost(
  { hostName, hostRoot, sharedPath }: Pick<Settings, 'hostName' | 'hostRoot' | 'sharedPath'>,
  home: string,
): Promise<LocalHost> {
  const options = { root: hostRoot, home, sharedPaths: sharedPath };
  const unnamed = new LocalHost(hostname(), options);
  const written = hostName ?? (hostRoot === '/' ? undefined : await nameIn(unnamed).catch(() => undefined));
  return written ? new LocalHost(written, options) : unnamed;
}

async function nameIn({ files }: LocalHost): Promise<string | undefined> {
  const content = await files.read((await resolveLinks(files, '/etc/hostname')).path, text);
  return /^[\s\uFEFF]*([^#\s]\S*)/m.exec(content ?? '')?.[1];
}
