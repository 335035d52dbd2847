// Groups the changes of one domain by directory.
import type { ChangeFragment, ChangeKind } from '../api/generated.js';

export interface ChangeNode {
  /** As in `FileChange.path`. */
  readonly path: string;
  /** Undefined for a directory that only holds changes. */
  change?: ChangeFragment;
  readonly children: ChangeNode[];
  /** Of this node and all below it. */
  readonly counts: Record<ChangeKind, number>;
}

/** A directory with fewer changes is not worth a click, so they are listed in its place. */
const SMALLEST_GROUP = 6;

const newNode = (path: string): ChangeNode => ({
  path,
  children: [],
  counts: { ADDED: 0, UPDATED: 0, REMOVED: 0 },
});

export const totalOf = ({ counts }: ChangeNode): number => counts.ADDED + counts.UPDATED + counts.REMOVED;

/** Returns the top-level nodes. */
export function buildChangeTree(changes: readonly ChangeFragment[]): ChangeNode[] {
  const root = newNode('');
  const nodes = new Map<string, ChangeNode>();
  for (const change of changes) {
    const { path, kind } = change;
    let node = root;
    for (let end = 0; end < path.length;) {
      const slash = path.indexOf('/', end + 1);
      end = slash < 0 ? path.length : slash;
      const known = nodes.get(path.slice(0, end));
      const child = known ?? newNode(path.slice(0, end));
      if (!known) {
        nodes.set(child.path, child);
        node.children.push(child);
      }
      child.counts[kind]++;
      node = child;
    }
    node.change = change;
  }
  return root.children;
}

export interface ChangeRow {
  readonly node: ChangeNode;
  /** True if the row stands for the node's children too. */
  readonly isGroup: boolean;
}

/** The rows for sibling nodes. A chain of directories with one child each becomes its last directory. */
export function rowsOf(siblings: readonly ChangeNode[]): ChangeRow[] {
  const rows: ChangeRow[] = [];
  const pending = siblings.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    const isGroup = totalOf(node) >= SMALLEST_GROUP && (node.children.length > 1 || !!node.change);
    if (isGroup || node.change) rows.push({ node, isGroup });
    if (!isGroup) pending.push(...node.children.toReversed());
  }
  return rows;
}

/** A pattern as in .gitignore that matches the path. Each special byte becomes `?`, so it can match similar names too. */
export function patternOf(path: string): string {
  const pattern = path.replaceAll(/\\x([89a-f][\da-f]|5c)|[\\*[\]\n\r\t]| $/g, '?');
  return pattern.startsWith('/') ? pattern : `/${pattern}`;
}
