// Paths on a host, as users give them.
import { posix } from 'node:path';
import { checkPath } from '../derive/paths.js';
import { resolveLinks, type FileStat } from '../engines/files.js';
import { badInput, PortolanError } from '../model/errors.js';
import { defineRemoteCall } from '../cluster/cluster.js';
import { hostOfPath } from '../registry/hosts.js';
import { register, type RegistrationFields } from '../registry/registration.js';
import type { Services } from '../registry/services.js';
import { readContent, entryTypeOf } from './content.js';
import { putOnHost, type EntryType } from './rows.js';

export interface PathSpec {
  readonly path: string;
  readonly host?: string | null;
}

interface HostPath {
  readonly host: string;
  readonly path: string;
}

const RESOLVE = defineRemoteCall('resolvePath', async (services: Services, given: HostPath) => {
  const { path, stat } = await resolveAndStat(services, given);
  return { path, exists: services.host.is(given.host) ? stat !== null : null };
});
const ADD = defineRemoteCall('addPath', addOnHolder);
export const HOST_PATH_CALLS = [RESOLVE, ADD];

/** Symbolic links can be followed only on a host that has a server. Elsewhere, `exists` is null. */
export async function resolveHostPath(
  services: Services,
  spec: PathSpec,
): Promise<HostPath & { exists: boolean | null }> {
  const given = checkPathSpec(services, spec);
  const scope = services.host.is(given.host) ? {} : { host: given.host };
  return { host: given.host, ...(await services.cluster.runOnHolder(scope, RESOLVE, services, given)) };
}

/** Returns the resource's id. */
export function addHostPath(
  services: Services,
  type: EntryType,
  spec: PathSpec,
  fields: RegistrationFields,
): Promise<string> {
  const given = checkPathSpec(services, spec);
  return services.cluster.runOnHolder({ host: given.host }, ADD, services, { ...given, type, fields });
}

function checkPathSpec(services: Services, { host, path }: PathSpec): HostPath {
  return { host: hostOfPath(services, host), path: checkPath(path, 'path') };
}

async function resolveAndStat(
  { host: local }: Services,
  { host, path }: HostPath,
): Promise<{ path: string; stat: FileStat | null }> {
  return local.is(host) ? resolveLinks(local.files, path) : { path: posix.resolve(path), stat: null };
}

async function addOnHolder(
  services: Services,
  { type, fields, ...given }: HostPath & { type: EntryType; fields: RegistrationFields },
): Promise<string> {
  const { host } = given;
  const writer = services.cluster.writerFor({ host });
  const { path, stat } = await resolveAndStat(services, given);
  if (services.host.is(host) && !stat)
    throw new PortolanError('NOT_FOUND', `There is nothing at ${path} on ${host}.`, { field: 'path' });
  if (stat && entryTypeOf(stat) !== type)
    throw badInput('path', `${path} is no ${type}. Add it as ${entryTypeOf(stat)}.`);
  const content = stat?.kind === 'file' ? await readContent(services.host.files, path) : {};
  return writer.write((draft) => register(draft, putOnHost(draft, host, type, path, content), fields).id);
}
