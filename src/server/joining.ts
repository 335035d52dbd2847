// A server's place among the others on its database.
import type { Logger } from 'pino';
import { Heartbeat, type Follower } from '../peers/heartbeat.js';
import type { Workplace } from '../registry/workplace.js';
import { inBackground } from './background.js';

export interface Membership {
  /** Resolves where the server cannot go on. */
  readonly failed: Promise<Error>;
  /** Gives up its leases, so that others take over at once. */
  readonly leave: () => Promise<void>;
}

export async function joinPeers(
  { ledger, peers, errands }: Workplace,
  follower: Follower,
  logger: Logger,
): Promise<Membership> {
  const { commons } = ledger.store;
  let onFatal: (error: Error) => void = () => {};
  const failed = new Promise<Error>((resolve) => (onFatal = resolve));
  const heartbeat = commons && new Heartbeat({ commons, peers, ledger, follower, logger, onFatal });
  await heartbeat?.beat();
  const stopBeating = inBackground(async (signal) => {
    await Promise.all([heartbeat?.keepUp(signal), errands.work(signal)]);
  });
  const leave = async (): Promise<void> => {
    await stopBeating();
    await peers.leave();
  };
  await peers.takeOwn().catch((error: unknown) => leave().then(() => Promise.reject(error)));
  return { failed, leave };
}
