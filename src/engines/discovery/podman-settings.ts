// Finds engines in the Podman CLI's environment variables and connections.
import { join } from 'node:path';
import { z } from 'zod';
import { isOnThisMachine } from '../endpoint.js';
import { namedLocation, readClientFile, type Location, type Machine } from './locations.js';

const path = z.string().optional();
const Connection = z.object({
  URI: z.string(),
  Identity: path,
  TLSCA: path,
  TLSCert: path,
  TLSKey: path,
  IsMachine: z.boolean().optional(),
});
type Connection = z.infer<typeof Connection>;

const byName = <T>(item: z.ZodType<T>) =>
  z
    .record(z.string(), item)
    .nullish()
    .transform((items) => new Map(Object.entries(items ?? {})));

const ConnectionsFile = z.object({ Connection: z.object({ Connections: byName(Connection) }).optional() });

const Destination = z
  .object({
    uri: z.string(),
    identity: path,
    tls_ca: path,
    tls_cert: path,
    tls_key: path,
    is_machine: z.boolean().optional(),
  })
  .transform((each): Connection => ({
    URI: each.uri,
    Identity: each.identity,
    TLSCA: each.tls_ca,
    TLSCert: each.tls_cert,
    TLSKey: each.tls_key,
    IsMachine: each.is_machine,
  }));
const ContainersConf = z.object({
  engine: z.object({ service_destinations: byName(Destination) }).optional(),
});

export async function findPodmanHost({ env }: Machine): Promise<Location[]> {
  const [url, sshKeyFile] = [env.CONTAINER_HOST?.trim(), env.CONTAINER_SSHKEY?.trim()];
  const access = sshKeyFile ? { sshKeyFile } : undefined;
  return url ? [namedLocation('podman', url, 'CONTAINER_HOST', { access })] : [];
}

export async function findPodmanConnection(machine: Machine): Promise<Location[]> {
  const name = machine.env.CONTAINER_CONNECTION?.trim();
  if (!name) return [];
  const connection = await readConnection(machine, name);
  if (!connection)
    throw new Error(
      `The Podman connection "${name}" does not exist. See \`podman system connection list\`, and correct CONTAINER_CONNECTION.`,
    );
  const { URI, Identity, TLSCA: ca, TLSCert: cert, TLSKey: key, IsMachine } = connection;
  const { address, ...location } = namedLocation('podman', URI, `Podman connection "${name}"`);
  const access = {
    sshKeyFile: Identity || undefined,
    tlsFiles: ca || cert ? { ca, cert, key } : undefined,
    // A Podman machine gets a new host key each time it is created, so Podman's client skips the check too.
    skipHostKeyCheck:
      IsMachine === true && address.endpoint.startsWith('ssh:') && isOnThisMachine(address.endpoint),
  };
  return [{ ...location, address: { ...address, access } }];
}

/** Podman 5 writes its connections to a file of their own. Podman 4 wrote them to containers.conf, which 5 still reads. */
async function readConnection({ env, home, root }: Machine, name: string): Promise<Connection | undefined> {
  const directory = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'containers');
  const file = env.PODMAN_CONNECTIONS_CONF || join(directory, 'podman-connections.json');
  const saved = (await readClientFile(file, ConnectionsFile))?.Connection?.Connections.get(name);
  if (saved) return saved;

  const { parse } = await import('smol-toml');
  const defaults = [directory, join(root, 'etc/containers')].map((each) => join(each, 'containers.conf'));
  for (const conf of env.CONTAINERS_CONF ? [env.CONTAINERS_CONF] : defaults) {
    const found = (await readClientFile(conf, ContainersConf, parse))?.engine?.service_destinations.get(name);
    if (found) return found;
  }
  return undefined;
}
