// Copies lie with the server that made them. Where another has taken over their runtime since, it hands it back.
import { setTimeout as sleep } from 'node:timers/promises';
import { PortolanError } from '../model/errors.js';
import { errand } from '../peers/errands.js';
import { runtimeSubject } from '../peers/subjects.js';
import type { Peer } from '../store/commons.js';
import { outsideUsers } from './footprint.js';
import type { Domain } from './records.js';
import type { Workshop } from './workshop.js';

const RECONNECT_TIMEOUT_MS = 15_000;

type Holder = { readonly shop: Workshop; readonly operations: { readonly isIdle: boolean } };

export const HAND_OVER = errand(
  'handOver',
  async ({ shop, operations }: Holder, { subject, taker }: { subject: string; taker: Peer }) => {
    if (!operations.isIdle)
      throw new PortolanError(
        'CONFLICT',
        `The server ${shop.peers.self.name} is at work on a snapshot. Try again when it is done.`,
      );
    await shop.peers.handOver(subject, taker);
  },
);

/** Refuses a snapshot or sandbox whose copies another server has. */
export function checkIsHere({ records, peers }: Workshop, id: string): void {
  const owner = records.ownerOf(id);
  if (owner === undefined) return;
  const holder = peers.nameOf(owner);
  throw new PortolanError('UNSUPPORTED', `Its copies are with the server ${holder}. Ask that one.`, {
    holder,
  });
}

export function runtimesOf(shop: Workshop, domains: readonly Domain[]): string[] {
  const users = outsideUsers(shop, domains).map(({ container }) => container);
  return [...domains, ...users].flatMap((each) => ('runtimeId' in each && each.runtimeId) || []);
}

/** Takes back those that this server reaches and another holds, and waits until it is connected to them. */
export async function reclaim(holder: Holder, runtimeIds: readonly string[]): Promise<void> {
  const { fleet, peers, errands } = holder.shop;
  for (const runtimeId of new Set(runtimeIds)) {
    const subject = runtimeSubject(runtimeId);
    if (!peers.elsewhere(subject) || !fleet.standsByFor(runtimeId)) continue;
    await errands.run([subject], HAND_OVER, holder, { subject, taker: peers.self });
    const until = performance.now() + RECONNECT_TIMEOUT_MS;
    while (!fleet.isConnected(runtimeId) && performance.now() < until) await sleep(50);
  }
}
