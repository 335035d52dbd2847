// Paths on a host, as users give them.
import { posix } from 'node:path';
import { checkPath } from '../derive/paths.js';
import { resolveLinks, type FileStat } from '../engines/files.js';
import { badInput, PortolanError } from '../model/errors.js';
import { errand } from '../peers/errands.js';
import { hostSubject } from '../peers/subjects.js';
import { hostOfPath } from '../registry/hosts.js';
import { register, type Labelling } from '../registry/registration.js';
import type { Workplace } from '../registry/workplace.js';
import { contentAt, entryTypeOf } from './content.js';
import { putOnHost, type EntryType } from './rows.js';

export interface PathSpec {
  readonly path: string;
  readonly host?: string | null;
}

interface HostPath {
  readonly host: string;
  readonly path: string;
}

const RESOLVE = errand(
  'resolvePath',
  async (workplace: Workplace, given: HostPath) => (await look(workplace, given)).path,
);
const ADD = errand('addPath', addHere);
export const HOST_PATH_ERRANDS = [RESOLVE, ADD];

/** Symbolic links can be followed only on a host that has a server. */
export async function resolveHostPath(workplace: Workplace, spec: PathSpec): Promise<HostPath> {
  const given = checked(workplace, spec);
  const subjects = workplace.host.is(given.host) ? [] : [hostSubject(given.host)];
  return { host: given.host, path: await workplace.errands.run(subjects, RESOLVE, workplace, given) };
}

/** Gives its id. */
export function addHostPath(
  workplace: Workplace,
  type: EntryType,
  spec: PathSpec,
  labelling: Labelling,
): Promise<string> {
  const given = checked(workplace, spec);
  return workplace.errands.run([hostSubject(given.host)], ADD, workplace, { ...given, type, labelling });
}

function checked(workplace: Workplace, { host, path }: PathSpec): HostPath {
  return { host: hostOfPath(workplace, host), path: checkPath(path, 'path') };
}

async function look(
  { host: local }: Workplace,
  { host, path }: HostPath,
): Promise<{ path: string; stat: FileStat | null }> {
  return local.is(host) ? resolveLinks(local.files, path) : { path: posix.resolve(path), stat: null };
}

async function addHere(
  workplace: Workplace,
  { type, labelling, ...given }: HostPath & { type: EntryType; labelling: Labelling },
): Promise<string> {
  const { host } = given;
  const writer = workplace.peers.writerFor(hostSubject(host));
  const { path, stat } = await look(workplace, given);
  if (workplace.host.is(host) && !stat)
    throw new PortolanError('NOT_FOUND', `There is nothing at ${path} on ${host}.`, { field: 'path' });
  if (stat && entryTypeOf(stat) !== type)
    throw badInput('path', `${path} is no ${type}. Add it as ${entryTypeOf(stat)}.`);
  const content = stat?.kind === 'file' ? await contentAt(workplace.host.files, path) : {};
  return writer.write((draft) => register(draft, putOnHost(draft, host, type, path, content), labelling).id);
}
