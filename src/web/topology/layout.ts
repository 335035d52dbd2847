// Node positions. dagre does a full layout on a user's action; a live change moves as few nodes as possible.
import dagre from '@dagrejs/dagre';
import { COLUMNS, memberIdsOf, type Block, type Column, type Diagram } from './diagram.js';

export interface Frame {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** For each block and each member. */
export type Layout = ReadonlyMap<string, Frame & { readonly column: Column }>;

const WIDTHS: Readonly<Record<Column, number>> = {
  hosts: 140,
  runtimes: 190,
  images: 180,
  projects: 310,
  parts: 190,
  shared: 190,
};
const CARD_HEIGHT = 44;
const MEMBER_HEIGHT = 32;
const PADDING = 6;
const ROW_GAP = 12;
/** Wider where more lines cross. */
const GAPS_AFTER: Readonly<Record<Column, number>> = {
  hosts: 32,
  runtimes: 64,
  images: 112,
  projects: 112,
  parts: 80,
  shared: 0,
};

function heightOf(block: Block): number {
  if (block.kind !== 'project') return CARD_HEIGHT;
  const rows = block.members.length + Number(block.isOpen && block.members.length < block.containers.length);
  return CARD_HEIGHT + rows * (MEMBER_HEIGHT + PADDING);
}

const usedColumns = ({ blocks }: Diagram): Column[] =>
  COLUMNS.filter((column) => blocks.some((block) => block.column === column));

/** An open project is passed to dagre as its members, so that each member's linked nodes are placed beside it. */
export function layOut(diagram: Diagram): Layout {
  const columns = usedColumns(diagram);
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: 'LR', nodesep: ROW_GAP, edgesep: 0 });
  const nodesOf = (block: Block): string[] =>
    memberIdsOf(block).length > 0 ? memberIdsOf(block) : [block.id];
  const ranks = new Map<string, number>();
  for (const block of diagram.blocks) {
    const ids = nodesOf(block);
    for (const id of ids) {
      graph.setNode(id, {
        width: WIDTHS[block.column],
        height: (heightOf(block) + ROW_GAP) / ids.length - ROW_GAP,
      });
      ranks.set(id, columns.indexOf(block.column));
    }
  }
  const firstNodes = new Map(diagram.blocks.map((block) => [block.id, nodesOf(block)[0]]));
  for (const line of diagram.lines) {
    const [from, to] = [firstNodes.get(line.from) ?? line.from, firstNodes.get(line.to) ?? line.to];
    graph.setEdge(from, to, { minlen: (ranks.get(to) ?? 0) - (ranks.get(from) ?? 0) });
  }

  // Projects stay in the order of their names, whichever are open.
  const projects = diagram.blocks.filter(({ column }) => column === 'projects');
  const order = projects.flatMap(nodesOf);
  dagre.layout(graph, {
    constraints: order.slice(1).map((right, index) => ({ left: order[index] ?? '', right })),
  });
  const levels = new Map(graph.nodes().map((id) => [id, (graph.node(id) as { y: number }).y]));
  // dagre can break a chain of constraints, so the y positions are reassigned in order.
  const sortedLevels = order.map((id) => levels.get(id) ?? 0).toSorted((a, b) => a - b);
  for (const [index, id] of order.entries()) levels.set(id, sortedLevels[index] ?? 0);
  return stackBlocks(
    diagram,
    (block) => meanOf(nodesOf(block).map((id) => levels.get(id) ?? 0)) - heightOf(block) / 2,
  );
}

const meanOf = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** Existing blocks keep their position unless one above needs the space. New blocks go beside their linked nodes. */
export function adjust(earlier: Layout, diagram: Diagram): Layout {
  const previousY = (block: Block): number | undefined => {
    const frame = earlier.get(block.id);
    return frame?.column === block.column ? frame.y : undefined;
  };
  const taken = diagram.blocks.flatMap((block) => {
    const y = previousY(block);
    return y === undefined ? [] : [{ column: block.column, y, height: heightOf(block) }];
  });
  const freeSpotFor = (block: Block): number => {
    const ids = new Set([block.id, ...memberIdsOf(block)]);
    const levels = diagram.lines.flatMap(({ from, to }) =>
      ids.has(from) || ids.has(to) ? (earlier.get(ids.has(from) ? to : from)?.y ?? []) : [],
    );
    const [preferredY, height] = [meanOf(levels), heightOf(block)];
    const others = taken.filter(({ column }) => column === block.column);
    const [y = preferredY] = [
      preferredY,
      ...others.flatMap((other) => [other.y + other.height + ROW_GAP, other.y - height - ROW_GAP]),
    ]
      .map(Math.round)
      .filter((top) =>
        others.every((other) => top >= other.y + other.height + ROW_GAP || top + height + ROW_GAP <= other.y),
      )
      .toSorted((a, b) => Math.abs(a - preferredY) - Math.abs(b - preferredY));
    taken.push({ column: block.column, y, height });
    return y;
  };
  return stackBlocks(diagram, (block) => previousY(block) ?? freeSpotFor(block), earlier);
}

/** Shifts the whole layout, so that the clicked node stays under the pointer. */
export function anchor(layout: Layout, earlier: Layout, id: string): Layout {
  const [was, is] = [earlier.get(id), layout.get(id)];
  const shift = was && is ? was.y - is.y : 0;
  return new Map([...layout].map(([each, frame]) => [each, { ...frame, y: frame.y + shift }]));
}

/** Puts each block at its preferred y, or lower if it would overlap the block above. */
function stackBlocks(diagram: Diagram, preferredYOf: (block: Block) => number, earlier?: Layout): Layout {
  const layout = new Map<string, Frame & { column: Column }>();
  let x = 0;
  for (const column of usedColumns(diagram)) {
    const width = WIDTHS[column];
    const blocks = diagram.blocks
      .filter((block) => block.column === column)
      .map((block) => ({ block, preferredY: Math.round(preferredYOf(block)) }));
    let floor = -Infinity;
    const isInOrder = column === 'projects' && !earlier;
    for (const { block, preferredY } of isInOrder
      ? blocks
      : blocks.toSorted((a, b) => a.preferredY - b.preferredY)) {
      const [y, height] = [Math.max(preferredY, floor), heightOf(block)];
      floor = y + height + ROW_GAP;
      layout.set(block.id, { column, x, y, width, height });
      const levelOf = (id: string): number => earlier?.get(id)?.y ?? Number.MAX_SAFE_INTEGER;
      for (const [index, id] of memberIdsOf(block)
        .toSorted((a, b) => levelOf(a) - levelOf(b))
        .entries()) {
        layout.set(id, {
          column,
          x: x + PADDING,
          y: y + CARD_HEIGHT + index * (MEMBER_HEIGHT + PADDING),
          width: width - 2 * PADDING,
          height: MEMBER_HEIGHT,
        });
      }
    }
    x += width + GAPS_AFTER[column];
  }
  return layout;
}
