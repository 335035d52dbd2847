import {
  Background,
  ControlButton,
  Controls,
  Handle,
  Panel,
  Position,
  ReactFlow,
  ReactFlowProvider,
  type Edge,
  type Node,
  type NodeProps,
} from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { WandSparkles } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { useGraph } from '../api/session.js';
import { useSelection } from '../parts/url-state.js';
import { AttentionToggle, useAttentionFilter } from '../problems/attention-toggle.js';
import { needsAttention } from '../problems/reason.js';
import { BlockCard, MemberCard } from './cards.js';
import type { Diagram } from './diagram.js';
import type { Layout } from './layout.js';
import './topology.css';
import { useDrawing, type Controls as DrawingControls } from './use-drawing.js';
import { useAutoViewport } from './use-auto-viewport.js';

type CardNode = Node<{ card: ReactNode }>;

const LEGEND = { contains: 'contains', references: 'uses', equivalence: 'equivalent' };

const NODE_TYPES = {
  card: ({ data }: NodeProps<CardNode>): ReactNode => (
    <>
      <Handle type="target" position={Position.Left} />
      {data.card}
      <Handle type="source" position={Position.Right} />
    </>
  ),
};

function nodesOf({ blocks }: Diagram, layout: Layout, controls: DrawingControls): CardNode[] {
  const nodeOf = (id: string, card: ReactNode, zIndex = 0): CardNode => {
    const { x = 0, y = 0, width = 0, height = 0 } = layout.get(id) ?? {};
    // With its size given, a node is not hidden for a moment to be measured at each change.
    return {
      id,
      type: 'card',
      data: { card },
      position: { x, y },
      width,
      height,
      measured: { width, height },
      zIndex,
    };
  };
  return blocks.flatMap((block) => {
    const card = <BlockCard block={block} controls={controls} />;
    if (block.kind !== 'project') return [nodeOf(block.id, card)];
    const members = block.members.map((member) =>
      nodeOf(member.container.id, <MemberCard {...member} controls={controls} />),
    );
    // Behind the lines, which end at its members.
    return [nodeOf(block.id, card, -1), ...members];
  });
}

/** A container's lines are highlighted through its mounts, to the volumes behind them. */
function edgesOf({ lines, blocks }: Diagram, chosen: readonly (string | null | undefined)[]): Edge[] {
  const parts = new Set(blocks.flatMap(({ id, column }) => (column === 'parts' ? [id] : [])));
  const lit = [
    ...chosen,
    ...lines.flatMap(({ from, to }) => (chosen.includes(from) && parts.has(to) ? [to] : [])),
  ];
  return lines.map(({ from, to, kind }) => ({
    id: `${from} ${to}`,
    source: from,
    target: to,
    interactionWidth: 0,
    domAttributes: { 'aria-hidden': true },
    className: `line ${kind.toLowerCase()} ${lit.includes(from) || lit.includes(to) ? 'lit' : ''}`,
  }));
}

export function Topology(): ReactNode {
  return (
    <ReactFlowProvider>
      <Canvas />
    </ReactFlowProvider>
  );
}

function Canvas(): ReactNode {
  const [selected] = useSelection();
  const graph = useGraph();
  const [onlyProblems] = useAttentionFilter();
  const drawing = useDrawing(graph, selected, onlyProblems);
  const { diagram, layout, controls } = drawing;
  const { onUserMove, show } = useAutoViewport(drawing);
  const [hovered, setHovered] = useState<string | null>(null);
  const nodes = useMemo(() => nodesOf(diagram, layout, controls), [diagram, layout, controls]);
  const edges = useMemo(() => edgesOf(diagram, [diagram.focus, hovered]), [diagram, hovered]);

  return (
    <ReactFlow
      aria-label="Topology"
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      minZoom={0.2}
      nodesDraggable={false}
      nodesConnectable={false}
      elementsSelectable={false}
      // The buttons in the nodes take the focus, and Space has to reach them.
      nodesFocusable={false}
      edgesFocusable={false}
      panActivationKeyCode={null}
      deleteKeyCode={null}
      zoomOnDoubleClick={false}
      onNodeMouseEnter={(_, { id }) => setHovered(id)}
      onNodeMouseLeave={() => setHovered(null)}
      // A move that the page makes has no event.
      onMove={(event) => event && onUserMove()}
      onFocus={({ target }) => {
        const id = target.closest<HTMLElement>('.react-flow__node')?.dataset.id;
        if (id && target.matches(':focus-visible')) show(id);
      }}
    >
      <Background gap={24} />
      <Controls showInteractive={false} onZoomIn={onUserMove} onZoomOut={onUserMove} onFitView={onUserMove}>
        <ControlButton title="Lay out afresh" aria-label="Lay out afresh" onClick={controls.resetLayout}>
          <WandSparkles aria-hidden />
        </ControlButton>
      </Controls>
      <Panel position="top-left" className="legend">
        {Object.entries(LEGEND).map(([kind, meaning]) => (
          <span key={kind}>
            <svg className={`line ${kind}`} viewBox="0 0 28 8" aria-hidden>
              <path d="M1 4H27" />
            </svg>
            {meaning}
          </span>
        ))}
      </Panel>
      <Panel position="top-right">
        <AttentionToggle />
      </Panel>
      {onlyProblems && graph.containers.length > 0 && !graph.containers.some(needsAttention) && (
        <Panel position="bottom-center" className="legend">
          No container needs attention.
        </Panel>
      )}
      {graph.containers.length === 0 && (
        <Panel position="bottom-center" className="legend">
          No containers. Start one, and it appears here.
        </Panel>
      )}
    </ReactFlow>
  );
}
