// Leases that change hands by agreement. That is here because only a server with no snapshot under way agrees.
import { setTimeout as sleep } from 'node:timers/promises';
import { PortolanError } from '../model/errors.js';
import { errand } from '../peers/errands.js';
import { hostSubject, runtimeSubject } from '../peers/subjects.js';
import type { Peer } from '../store/commons.js';
import { outsideUsers } from './footprint.js';
import type { Domain } from './records.js';
import type { Workshop } from './workshop.js';

const RECONNECT_TIMEOUT_MS = 15_000;

/** For a plan or a diff, which are no operations, to end. */
const BORROWED_MS = 60_000;

interface Plea {
  readonly subject: string;
  readonly taker: Peer;
  /** False where the taker is only better placed. */
  readonly isNeeded: boolean;
}

export const HAND_OVER = errand('handOver', (reclaimer: Reclaimer, plea: Plea) => reclaimer.handOver(plea));

export class Reclaimer {
  #borrowedUntil = 0;

  constructor(
    readonly shop: Workshop,
    readonly isIdle: () => boolean,
  ) {}

  /** Gets all that work on these domains needs. Copies stay with their server, while leases move. */
  async reclaimFor(domains: readonly Domain[], moreRuntimeIds: readonly string[] = []): Promise<void> {
    const { peers, host } = this.shop;
    // First, because only a server on the host sees who uses its directories.
    for (const runtimeId of this.#heldFromAfar()) await this.#reclaimRuntime(runtimeId, true);
    const users = outsideUsers(this.shop, domains).map(({ container }) => container);
    const runtimeIds = [...domains, ...users].flatMap(
      (each) => ('runtimeId' in each && each.runtimeId) || [],
    );
    for (const runtimeId of new Set([...runtimeIds, ...moreRuntimeIds]))
      await this.#reclaimRuntime(runtimeId, true);
    if (hasDirectory(domains) && (await this.#ask(hostSubject(host.name), true))) await peers.takeOwn();
  }

  /** A server with an engine's socket also sees its host's files, so it takes over from one that has not. */
  async reclaimFromAfar(): Promise<void> {
    for (const runtimeId of this.#heldFromAfar()) await this.#reclaimRuntime(runtimeId, false);
  }

  async handOver({ subject, taker, isNeeded }: Plea): Promise<void> {
    const { peers } = this.shop;
    if (!this.isIdle() || (!isNeeded && performance.now() < this.#borrowedUntil)) {
      throw new PortolanError(
        'CONFLICT',
        `The server ${peers.self.name} is at work on a snapshot. Try again when it is done.`,
      );
    }
    await peers.handOver(subject, taker);
  }

  #heldFromAfar(): string[] {
    return this.shop.ledger.graph
      .ofType('container-runtime')
      .filter(({ id, facts }) => facts.socketPath === null && this.shop.fleet.standbyFor(id)?.socketPath)
      .map(({ id }) => id);
  }

  async #reclaimRuntime(runtimeId: string, isNeeded: boolean): Promise<void> {
    const { fleet } = this.shop;
    if (!fleet.standbyFor(runtimeId) || !(await this.#ask(runtimeSubject(runtimeId), isNeeded))) return;
    const until = performance.now() + RECONNECT_TIMEOUT_MS;
    while (!fleet.isConnected(runtimeId) && performance.now() < until) await sleep(50);
    await fleet.sessionOf(runtimeId).mirror.readAll({ infers: true });
  }

  /** False where no other server holds it. */
  async #ask(subject: string, isNeeded: boolean): Promise<boolean> {
    const { peers, errands } = this.shop;
    if (!peers.elsewhere(subject)) return false;
    if (isNeeded) this.#borrowedUntil = performance.now() + BORROWED_MS;
    await errands.run([subject], HAND_OVER, this, { subject, taker: peers.self, isNeeded });
    await peers.renew();
    return true;
  }
}

export function hasDirectory(domains: readonly Domain[]): boolean {
  return domains.some(({ kind }) => kind === 'directory');
}

/** Refuses a snapshot or sandbox whose copies another server has. */
export function checkIsHere({ records, peers }: Workshop, id: string): void {
  const owner = records.ownerOf(id);
  if (owner === undefined) return;
  const holder = peers.nameOf(owner);
  throw new PortolanError('UNSUPPORTED', `Its copies are with the server ${holder}. Ask that one.`, {
    holder,
  });
}
