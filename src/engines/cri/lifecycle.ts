import type { StateChange } from '../../model/vocabulary.js';
import { unsupported } from '../control.js';
import { containerGone } from '../failures.js';
import type { CriClient } from './client.js';

/** The kubelet's default grace period. */
const STOP_SECONDS = 30;

export async function changeState(
  client: CriClient,
  id: string,
  change: StateChange,
  stopSeconds = STOP_SECONDS,
): Promise<void> {
  if (change === 'stop') return client.stop(id, stopSeconds);
  if (change === 'pause' || change === 'unpause')
    throw unsupported('CRI has no call to pause or unpause a container.');
  const state = (await client.findContainer(id))?.status.state;
  if (!state) throw containerGone(id);
  if (state === 'CREATED') return client.start(id);
  if (state !== 'RUNNING' || change === 'restart')
    throw unsupported('CRI starts a container only once. The kubelet replaces one that has stopped.');
}
