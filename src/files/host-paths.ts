// Paths on a host, as users give them.
import { posix } from 'node:path';
import { checkPath } from '../derive/paths.js';
import { resolveLinks, type FileStat } from '../engines/files.js';
import { badInput, PortolanError } from '../model/errors.js';
import type { Resource } from '../model/resource.js';
import { knownHost } from '../registry/hosts.js';
import { register, type Labelling } from '../registry/registration.js';
import type { Workplace } from '../registry/workplace.js';
import { contentAt, entryTypeOf } from './content.js';
import { putOnHost, type EntryType } from './rows.js';

export interface PathSpec {
  readonly path: string;
  readonly host?: string | null;
}

/** Symbolic links can be followed, and the path looked at, on the server's own host only. */
export async function resolveHostPath(
  { ledger, host: local }: Workplace,
  spec: PathSpec,
): Promise<{ host: string; path: string; stat: FileStat | null }> {
  const host = knownHost(ledger.graph, local, spec.host);
  const path = checkPath(spec.path, 'path');
  return local.is(host)
    ? { host, ...(await resolveLinks(local.files, path)) }
    : { host, path: posix.resolve(path), stat: null };
}

export async function addHostPath(
  workplace: Workplace,
  type: EntryType,
  spec: PathSpec,
  labelling: Labelling,
): Promise<Resource> {
  const { host, path, stat } = await resolveHostPath(workplace, spec);
  if (workplace.host.is(host) && !stat)
    throw new PortolanError('NOT_FOUND', `There is nothing at ${path} on ${host}.`, { field: 'path' });
  if (stat && entryTypeOf(stat) !== type)
    throw badInput('path', `${path} is no ${type}. Add it as ${entryTypeOf(stat)}.`);
  const content = stat?.kind === 'file' ? await contentAt(workplace.host.files, path) : {};
  return workplace.ledger.write((draft) =>
    register(draft, putOnHost(draft, host, type, path, content), labelling),
  );
}
