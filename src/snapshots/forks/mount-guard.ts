// An engine follows links in a bind mount's source each time it starts the container.
import { resolveLinks } from '../../engines/files.js';
import { PortolanError } from '../../model/errors.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';
import { forkIdOfPath } from './paths.js';

/** Call it before starting a container. It rejects if a source in a fork's copies has become a link that leads out of them. */
export async function checkForkMounts(
  context: SnapshotContext,
  runtimeId: string,
  containerId: string,
): Promise<void> {
  const driver = snapshotDriverOf(context, runtimeId);
  if (driver.restorer.kind !== 'rebuild') return;
  const config = await driver.readContainerConfig(containerId);
  for (const { type, source, target } of config ? driver.restorer.forker.listMounts(config) : []) {
    const forkId = type === 'bind' && forkIdOfPath(context, source);
    if (forkId && forkIdOfPath(context, (await resolveLinks(context.host.files, source)).path) !== forkId)
      throw new PortolanError(
        'CONFLICT',
        `What ${config?.name} mounts at ${target} now leads out of its fork through a symbolic link, so it is not started.`,
      );
  }
}
