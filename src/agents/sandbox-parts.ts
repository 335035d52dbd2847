import { isA, type Container } from '../model/resource.js';
import type { SnapshotContext } from '../snapshots/context.js';
import type { Sandbox } from '../snapshots/records.js';

export function containersOf({ records, changelog }: SnapshotContext, sandbox: Sandbox): Container[] {
  return (records.allServers.readySnapshot(sandbox.baseId)?.domains ?? [])
    .flatMap((domain) => (domain.kind === 'container' && changelog.graph.get(domain.boundaryId)) || [])
    .filter((each) => isA(each, 'container-instance'));
}

export function isInForkCopies(_context: SnapshotContext, _sandbox: Sandbox, _path: string): boolean {
  return false;
}
