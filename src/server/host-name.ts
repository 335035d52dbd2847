import { hostname } from 'node:os';
import { text } from 'node:stream/consumers';
import { LocalHost } from '../engines/local-host.js';
import { resolveLinks } from '../engines/files.js';
import type { Settings } from './settings.js';

/** In a container, `hostname()` is not the host's name, and changes whenever the container is recreated. */
export async function openLocalHost(
  { hostName, hostRoot, sharedPath }: Pick<Settings, 'hostName' | 'hostRoot' | 'sharedPath'>,
  home: string,
): Promise<LocalHost> {
  const options = { root: hostRoot, home, sharedPaths: sharedPath };
  const unnamed = new LocalHost(hostname(), options);
  const name =
    hostName ?? (hostRoot === '/' ? undefined : await readEtcHostname(unnamed).catch(() => undefined));
  return name ? new LocalHost(name, options) : unnamed;
}

async function readEtcHostname({ files }: LocalHost): Promise<string | undefined> {
  const content = await files.read((await resolveLinks(files, '/etc/hostname')).path, text);
  return /^[\s\uFEFF]*([^#\s]\S*)/m.exec(content ?? '')?.[1];
}
