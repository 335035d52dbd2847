// A wrapper or dispatcher runs some other program, so its version is never that of the command.
import { posix } from 'node:path';
import type { Hit } from './lookup-session.js';

const DISPATCHERS =
  /^(busybox|toybox|s?ccache|distcc|rustup|mise|asdf|proto|snap|flatpak|corepack)\b|wrapper|shim|dispatch/;
/** Debian's packages that choose between several installed versions of a program. */
const SELECTING_PACKAGES = /-(common|defaults|wrappers?)$|^default-/;

/** Under another name, a binary is a shim or a bundle. */
export function hasOwnName({ path, realPath }: Hit): boolean {
  return posix.basename(realPath).startsWith(posix.basename(path));
}

/** Such a package's other commands run whichever version is selected. */
export function isDispatcherFor(packageName: string, command: string): boolean {
  return /^(corepack|volta)$/.test(packageName) && packageName !== command;
}

export function isWrapper(hit: Hit, isScript: boolean, packageName: string): boolean {
  if (isScript && SELECTING_PACKAGES.test(packageName)) return true;
  if (hasOwnName(hit)) return false;
  // Another name for a script among the commands is an alias, as `bzcmp` is for `bzdiff`.
  return (
    DISPATCHERS.test(posix.basename(hit.realPath)) ||
    (isScript && !/\/s?bin$/.test(posix.dirname(hit.realPath)))
  );
}
