// Finds out why an executable file would fail to start. Its shared libraries are not checked.
import { posix } from 'node:path';
import { nullIfUnreadable } from '../model/errors.js';
import type { Hit, LookupSession } from './lookup-session.js';
import { readProgramHeader, type ProgramHeader } from './program-header.js';

/** Linux follows no longer chain of interpreters. */
const MAX_INTERPRETERS = 5;

const shown = (path: string): string => path.replace('\r', '\\r');

export interface StartBlocker {
  readonly clause: string;
  /** The kernel then answers as if the file itself were missing. */
  readonly lacksFile?: boolean;
}

/** Null if it can start. */
export async function findStartBlocker(
  session: LookupSession,
  hit: Hit,
  { shebang, architecture, loader }: ProgramHeader,
  depth = 0,
): Promise<StartBlocker | null> {
  if (architecture && !(await session.target.runsArchitecture(architecture)))
    return { clause: `it is built for ${architecture}` };
  if (loader && !(await session.exists(loader)))
    return {
      clause: `its loader ${loader} is missing, so it is built for another C library or system`,
      lacksFile: true,
    };
  if (!shebang) return null;
  if (!(await session.mayRead(hit))) return { clause: 'it is a script that its user may not read' };
  if (depth === MAX_INTERPRETERS) return { clause: 'its interpreters form a loop' };
  // A relative path depends on the working directory.
  const programs = [shebang.program.startsWith('/') ? shebang.program : [], shebang.command ?? []].flat();
  for (const program of programs.filter((each) => posix.isAbsolute(each) || !each.includes('/'))) {
    const found = await session.search(program);
    if ('reason' in found) {
      const why = program.endsWith('\r')
        ? 'is missing, since the script has Windows line ends'
        : found.isAbsent
          ? 'is missing'
          : `cannot run: ${found.reason.slice(0, -1)}`;
      return { clause: `its interpreter ${shown(program)} ${why}`, lacksFile: program === shebang.program };
    }
    const readHeader = () =>
      session.target.files.read(found.realPath, readProgramHeader).catch(nullIfUnreadable);
    const header = await session.once(`header ${found.realPath}`, readHeader);
    const blocker = header && (await findStartBlocker(session, found, header, depth + 1));
    if (blocker)
      return depth === 0
        ? { clause: `its interpreter ${program} cannot start, as ${blocker.clause}` }
        : blocker;
  }
  return null;
}
