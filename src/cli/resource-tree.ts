import { PAGE_INFO, type Client } from './client.js';
import { statusOf, SUMMARY, type ResourceSummary } from './resource-view.js';
import { print } from './terminal.js';

export type TreeNode = ResourceSummary & { readonly children: TreeNode[] };
type Row = ResourceSummary & { readonly parents: readonly { readonly id: string }[] };

/** Lists each resource once, under its first parent in the result: a container under its runtime, not also its image. */
export async function readTree(client: Client, filter: object): Promise<TreeNode[]> {
  const rows = await client.listAll<Row>(
    `query ($filter: ResourceFilter, $after: String) {
      page: resources(filter: $filter, after: $after) { nodes { ${SUMMARY} parents { id } } ${PAGE_INFO} }
    }`,
    { filter },
  );
  const physical = rows.filter(({ typeName }) => typeName !== 'directory' && typeName !== 'file');
  const nodes = new Map(
    physical.map(({ parents, ...row }) => [row.id, { parents, node: { ...row, children: [] } as TreeNode }]),
  );
  const roots: TreeNode[] = [];
  for (const { parents, node } of nodes.values()) {
    const parent = parents.map(({ id }) => nodes.get(id)).find(Boolean);
    (parent?.node.children ?? roots).push(node);
  }
  return roots;
}

export function printTree(nodes: readonly TreeNode[], indent?: string): void {
  const sortKey = (node: TreeNode): string => `${node.typeName} ${node.displayName}`;
  const sorted = nodes.toSorted((a, b) => sortKey(a).localeCompare(sortKey(b), 'en', { numeric: true }));
  for (const [index, node] of sorted.entries()) {
    const [branch, stem] = index === sorted.length - 1 ? ['└── ', '    '] : ['├── ', '│   '];
    const status = statusOf(node);
    print(
      indent === undefined ? '' : indent + branch,
      node.displayName,
      node.name && { text: ` (${node.name})`, style: 'cyan' },
      { text: `  ${node.typeName}`, style: 'dim' },
      ...(status.text ? ['  ', status] : []),
    );
    printTree(node.children, indent === undefined ? '' : indent + stem);
  }
}
