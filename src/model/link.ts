import type { Coherence, LinkKind } from './vocabulary.js';

export interface Link {
  readonly id: string;
  readonly kind: LinkKind;
  readonly fromId: string;
  readonly toId: string;
  readonly coherence: Coherence | null;
}

/**
 * A link as it is stored: on exactly one of its ends, its owner. A child owns the links to its parents, so a
 * runtime's row does not change when a container comes or goes.
 */
export interface Edge {
  readonly kind: LinkKind;
  /** The resource at the other end of the link. */
  readonly peerId: string;
  /** True if the link leads from `peerId` to the owner. */
  readonly inbound: boolean;
  readonly coherence: Coherence | null;
}

export function containedIn(parentId: string): Edge {
  return { kind: 'contains', peerId: parentId, inbound: true, coherence: null };
}

export function refersTo(targetId: string): Edge {
  return { kind: 'references', peerId: targetId, inbound: false, coherence: null };
}

export function usedBy(userId: string): Edge {
  return { kind: 'references', peerId: userId, inbound: true, coherence: null };
}

export function memberOf(virtualId: string, coherence: Coherence): Edge {
  return { kind: 'equivalence', peerId: virtualId, inbound: true, coherence };
}

export function linkOf(ownerId: string, { kind, peerId, inbound, coherence }: Edge): Link {
  const [fromId, toId] = inbound ? [peerId, ownerId] : [ownerId, peerId];
  return { id: `${kind}:${fromId}:${toId}`, kind, fromId, toId, coherence };
}

export function ownLinks(owner: { readonly id: string; readonly edges: readonly Edge[] }): Link[] {
  return owner.edges.map((edge) => linkOf(owner.id, edge));
}
