// Kills a command and its children. A runtime makes each command the leader of a process group, but no engine's API
// signals that group, or gives its number inside the container.
import { readFile } from 'node:fs/promises';
import type { ProcessGroup } from '../engines/commands.js';
import type { LocalHost } from '../engines/local-host.js';
import { nullIfPortolanError } from '../model/errors.js';
import { engineIdOf, newId } from '../model/ids.js';
import type { Target } from './targets.js';

const MARK_VARIABLE = 'PORTOLAN_EXEC';
const KILL_TIMEOUT_MS = 10_000;

/**
 * Kills the group `$2`, and that of each process with `$1` in its environment, until none is left. Under LXC the
 * group lies outside the container, so there it kills each such process. It fails if it finds none, or cannot end them.
 * It uses only the shell's built-in commands, whose `read` drops the NULs.
 */
const KILL_SCRIPT = `
is_marked() { while IFS= read -r line || [ -n "$line" ]; do case $line in *"$mark"*) return 0;; esac; done; return 1; }
mark=$1 groups=" $2 " status=1 round=0
while [ $((round += 1)) -le 50 ]; do
  found=
  for process in /proc/[0-9]*; do
    read -r stat <"$process/stat" || continue
    set -- \${stat##*) }
    [ "$1" != Z ] || continue
    case $groups in *" $3 "*) ;; *) is_marked <"$process/environ" || continue;; esac
    found=1 status=0
    if [ "$3" -gt 1 ]; then groups="$groups$3 "; kill -9 "-$3"; else kill -9 "\${process#/proc/}"; fi
  done 2>/dev/null
  [ "$found" ] || exit $status
done
exit 1`;

export function createProcessGroup(
  host: LocalHost,
  { engine, containerId }: Target,
  user: string | undefined,
): ProcessGroup {
  const mark = newId();
  return {
    env: { [MARK_VARIABLE]: mark },
    async kill(hostPid) {
      const leader =
        hostPid !== null && engine.sharesHostFiles ? await findLeader(host, containerId, hostPid) : null;
      const argv = ['sh', '-c', KILL_SCRIPT, 'sh', `${MARK_VARIABLE}=${mark}`, leader?.innerPid ?? ''];
      // As the command's own user, since a container's root may not read another user's environment.
      const result = await engine
        .run?.(containerId, { argv, user, env: {}, timeoutMs: KILL_TIMEOUT_MS, maxOutputBytes: 0 })
        .catch(nullIfPortolanError);
      if (result?.exitCode === 0) return true;
      // For an image without a shell. The process is looked up again, since its number may have been reused.
      return (
        hostPid !== null &&
        leader !== null &&
        host.root === '/' &&
        (await findLeader(host, containerId, hostPid)) !== null &&
        killOnHost(hostPid)
      );
    },
  };
}

/** Null unless the host's process of that number is in the container, and leads a group. */
async function findLeader(
  host: LocalHost,
  containerId: string,
  pid: number,
): Promise<{ innerPid: string } | null> {
  const read = (name: string): Promise<string> =>
    readFile(host.toLocalPath(`/proc/${pid}/${name}`), 'utf8').catch(() => '');
  const [cgroup, status] = await Promise.all([read('cgroup'), read('status')]);
  const groupIds = /^NSpgid:\s+(.+)$/m.exec(status)?.[1]?.split(/\s+/) ?? [];
  const isInContainer = cgroup
    .split(/[/\n]/)
    .some((name) => name.replace(/^\w+-(?=[\da-f]{64})|\.scope$/g, '') === engineIdOf(containerId));
  return pid > 1 && isInContainer && groupIds[0] === String(pid) ? { innerPid: groupIds.at(-1) ?? '' } : null;
}

/** It takes root, or the user of a rootless engine. */
function killOnHost(groupId: number): boolean {
  try {
    return process.kill(-groupId, 'SIGKILL');
  } catch {
    return false;
  }
}
