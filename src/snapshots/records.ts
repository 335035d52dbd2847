// What is stored about snapshots, sandboxes and operations. None of it holds a secret.
import type { RunState } from '../engines/snapshot-driver.js';
import type { Place } from '../model/facts.js';
import type { Container } from '../model/resource.js';
import type { SandboxStrategy } from '../model/vocabulary.js';

export interface Warning {
  readonly code: 'strategy_unavailable' | 'not_covered' | 'shared_storage' | 'not_restored' | 'image_moved';
  readonly message: string;
  readonly resourceId: string | null;
}

interface DomainBase {
  readonly boundaryId: string;
  /** The display name: the container's or volume's name, or the directory's path. */
  readonly title: string;
  readonly strategy: SandboxStrategy;
  readonly mechanism: string | null;
}

export type ContainerDomain = DomainBase & { readonly kind: 'container'; readonly runtimeId: string };
export type VolumeDomain = DomainBase & {
  readonly kind: 'volume';
  readonly runtimeId: string;
  /** True if the copy is an engine snapshot, and not a tree in the repository. */
  readonly isCaptured: boolean;
};
export type DirectoryDomain = DomainBase & { readonly kind: 'directory'; readonly place: Place };
export type StorageDomain = VolumeDomain | DirectoryDomain;
type UnkeptDomain = DomainBase & { readonly kind: 'none'; readonly reason?: string };
export type Domain = ContainerDomain | StorageDomain | UnkeptDomain;

export interface Plan {
  readonly domains: readonly Domain[];
  readonly warnings: readonly Warning[];
}

export interface Snapshot extends Plan {
  readonly kind: 'snapshot';
  readonly id: string;
  readonly label: string | null;
  readonly createdAt: string;
  /** Only a ready snapshot is visible. The other records list what garbage collection has to delete. */
  readonly status: 'making' | 'ready' | 'deleted';
  readonly isUndo: boolean;
  readonly sandboxId: string | null;
  readonly sizeBytes: number | null;
  /** What matches in a volume or directory is neither kept nor restored. */
  readonly exclude?: readonly string[];
  /** True if it has the processes of at least one container. */
  readonly hasMemory?: boolean;
  /** Left out for never. */
  readonly expiresAt?: string;
}

export interface Sandbox {
  readonly kind: 'sandbox';
  readonly id: string;
  readonly label: string | null;
  readonly createdAt: string;
  readonly state: 'open' | 'committed' | 'rolled_back' | 'discarded';
  readonly baseId: string;
  /** For a fork: the id of the snapshot that it came from. */
  readonly forkOf?: string;
  /** For a fork: the id of the sandbox that this snapshot belongs to, if any. */
  readonly parentId?: string;
  readonly fork?: ForkDetails;
}

interface ForkDetails {
  readonly runtimeId: string;
  /** The boundary ids of each host directory in `forkOf`, and of its copy in the base. */
  readonly directories: readonly { readonly originalId: string; readonly copyId: string }[];
  /** The snapshot of the copies as they were last applied. */
  readonly appliedId?: string;
  /** True if an original has been restored since, which may have undone that apply. */
  readonly wasRestored?: boolean;
}

export type Fork = Sandbox & { readonly forkOf: string; readonly fork: ForkDetails };

export function isFork(sandbox: Sandbox): sandbox is Fork {
  return sandbox.fork !== undefined;
}

/** A container that an operation pauses or stops, with the state to return it to. */
export interface Interrupted {
  readonly runtimeId: string;
  readonly containerId: string;
  readonly state: RunState;
  /** Containers are started in this order, since each is younger than those that it depends on. */
  readonly createdAt?: string;
  /** True if a stop would delete it. A restore pauses it, and removes it when its replacement is ready. */
  readonly isEphemeral?: boolean;
  /** True if a snapshot checkpoints it. If it is stopped then, it is resumed from that checkpoint. */
  readonly isCheckpointed?: boolean;
}

/** The replacement of one container during a restore. */
export interface Swap {
  readonly domain: ContainerDomain;
  /** The container's name, both before and after the restore. */
  readonly name: string;
  /** Null if the container no longer existed. */
  readonly old: Interrupted | null;
  /** True if the container is restored in place, so that the old and the new container are the same. */
  readonly isInPlace: boolean;
  readonly newId: string | null;
  readonly newState: RunState;
  /** True if it goes on from its saved memory. */
  readonly resumesMemory?: boolean;
  /** That of the saved container. */
  readonly createdAt?: string;
  /** The old container's id in the undo, if it is not the saved one but its successor. */
  readonly undoBoundaryId?: string;
}

/**
 * Written before the step that it names. Up to `swapping` a crash is reverted. From `starting` on it is finished,
 * because the new containers may have taken writes.
 */
export interface RestoreJournal {
  readonly phase: 'building' | 'saving' | 'writing' | 'swapping' | 'starting' | 'finishing';
  /** Set after a failure: the restore is then reverted, whatever its phase. */
  readonly isReverting: boolean;
  /** Set if the revert could not put everything back, so that the undo is the only copy of the rest. */
  readonly keepsUndo?: boolean;
  readonly snapshotId: string;
  readonly undoId: string;
  readonly swaps: readonly Swap[];
  /** Containers outside the snapshot that use its storage. They are stopped for the restore, then resumed. */
  readonly bystanders: readonly Interrupted[];
  /** The id of the sandbox to close when the restore is done. */
  readonly closes: string | null;
}

export interface Operation {
  readonly kind: 'operation';
  readonly id: string;
  readonly status: 'running' | 'succeeded' | 'failed';
  readonly step: string;
  readonly bytesDone: number | null;
  readonly bytesTotal: number | null;
  readonly error: { readonly code: string; readonly message: string } | null;
  readonly snapshotId: string | null;
  readonly sandboxId: string | null;
  readonly undoId: string | null;
  readonly warnings: readonly Warning[];
  /** The containers that a snapshot has paused, and the restore in progress. Both are recovered after a crash. */
  readonly paused: readonly Interrupted[];
  readonly journal: RestoreJournal | null;
  /** The forks that it makes. If it fails, whatever has their labels is removed. */
  readonly forks?: { readonly ids: readonly string[]; readonly runtimeId: string };
  /** The git branches that an apply has added. */
  readonly branches?: readonly string[];
}

export interface SandboxToken {
  readonly kind: 'token';
  readonly id: string;
  readonly sandboxId: string;
  /** The SHA-256 of its text, in hex. */
  readonly hash: string;
  /** The containers whose settings were checked when it was made. */
  readonly checkedIds: readonly string[];
  readonly expiresAt: string;
}

export type AnyRecord = Snapshot | Sandbox | Operation | SandboxToken;

export function isUnfinished({ status, paused, journal }: Operation): boolean {
  return status === 'running' || paused.length > 0 || journal !== null;
}

/** Whether the operation has paused or stopped the container, or is restoring it. */
export function interrupts(
  { status, paused, journal }: Operation,
  { id, runtimeId, facts }: Container,
): boolean {
  const isIt = (each: Interrupted | null): boolean =>
    each?.runtimeId === runtimeId && each.containerId === facts.containerId;
  const isRestored = journal?.swaps.some(({ domain, old }) => domain.boundaryId === id || isIt(old));
  return status === 'running' && (isRestored || [...paused, ...(journal?.bystanders ?? [])].some(isIt));
}

export function isStorage(domain: Domain): domain is StorageDomain {
  return domain.kind === 'volume' || domain.kind === 'directory';
}

export function usesEngineSnapshot(domain: Domain): domain is VolumeDomain & { readonly isCaptured: true } {
  return domain.kind === 'volume' && domain.isCaptured;
}

/** True for a Docker or Podman container that version 0.1.0 committed to an image. */
export function isCommitted(domain: Domain): boolean {
  return domain.kind === 'container' && /^(docker|podman) commit$/.test(domain.mechanism ?? '');
}

/** The mechanisms of a container whose files are in the repository. */
export const CONTAINER_MECHANISMS = { layer: 'writable layer', export: 'export' } as const;

/** True if deleting the snapshot also has to delete something in the engine. */
export function isStoredByEngine(domain: Domain): domain is ContainerDomain | VolumeDomain {
  const isInRepository = Object.values<unknown>(CONTAINER_MECHANISMS).includes(domain.mechanism);
  return (isContainer(domain) && !isInRepository) || usesEngineSnapshot(domain);
}

export function isContainer(domain: Domain): domain is ContainerDomain {
  return domain.kind === 'container';
}
