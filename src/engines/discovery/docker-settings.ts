// Finds engines in the Docker CLI's environment variables and contexts.
import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { namedLocation, readClientFile, type Location, type Machine } from './locations.js';

const Config = z.object({ currentContext: z.string().optional() });
const Context = z.object({
  Endpoints: z.object({ docker: z.object({ Host: z.string(), SkipTLSVerify: z.boolean().optional() }) }),
});

function configDirectory({ env, home }: Machine): string {
  return env.DOCKER_CONFIG || join(home, '.docker');
}

export async function findDockerHost(machine: Machine): Promise<Location[]> {
  const { DOCKER_HOST, DOCKER_TLS, DOCKER_TLS_VERIFY, DOCKER_CERT_PATH } = machine.env;
  if (!DOCKER_HOST?.trim()) return [];
  const tlsDirectory = DOCKER_TLS || DOCKER_TLS_VERIFY ? DOCKER_CERT_PATH || configDirectory(machine) : null;
  const access = DOCKER_TLS && !DOCKER_TLS_VERIFY ? { skipTlsVerify: true } : undefined;
  return [namedLocation('docker', DOCKER_HOST, 'DOCKER_HOST', { tlsDirectory, access })];
}

export async function findDockerContext(machine: Machine): Promise<Location[]> {
  const directory = configDirectory(machine);
  const name =
    machine.env.DOCKER_CONTEXT ||
    (await readClientFile(join(directory, 'config.json'), Config))?.currentContext;
  if (!name || name === 'default') return [];

  const folder = createHash('sha256').update(name).digest('hex');
  const context = await readClientFile(join(directory, 'contexts', 'meta', folder, 'meta.json'), Context);
  if (!context)
    throw new Error(
      `The Docker context "${name}" does not exist. Choose another with \`docker context use\`.`,
    );
  const { Host, SkipTLSVerify } = context.Endpoints.docker;
  const tls = join(directory, 'contexts', 'tls', folder, 'docker');
  const tlsDirectory = (await stat(tls).catch(() => null)) && tls;
  const access = SkipTLSVerify ? { skipTlsVerify: true } : undefined;
  return [namedLocation('docker', Host, `Docker context "${name}"`, { tlsDirectory, access })];
}
