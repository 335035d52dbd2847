import { useMemo, useState } from 'react';
import type { Graph } from '../api/replica.js';
import { diagramOf, memberIdsOf, type Choices, type Diagram } from './diagram.js';
import { adjust, anchor, layOut, type Layout } from './layout.js';

/** With more containers than this, projects start closed. */
const MAX_CONTAINERS_EXPANDED = 30;

export interface Controls {
  readonly setOpen: (id: string, isOpen: boolean) => void;
  readonly extend: (id: string) => void;
  readonly resetLayout: () => void;
}

interface Drawing {
  readonly diagram: Diagram;
  readonly layout: Layout;
  /** Incremented after a full layout, and the view should be fitted to it. */
  readonly generation: number;
}

interface ChoiceState extends Choices {
  /** No runtime is syncing any more, so `startsOpen` is final. */
  readonly isSettled: boolean;
  /** The id of the node whose button was clicked last. */
  readonly clicked?: string;
}

/** A container's mounts and ports have a column of their own, so nothing has to make room for them. */
function afterClick(earlier: Layout, diagram: Diagram, id: string): Layout {
  const isMember = diagram.blocks.some((block) => memberIdsOf(block).includes(id));
  return isMember ? adjust(earlier, diagram) : anchor(layOut(diagram), earlier, id);
}

export function useDrawing(graph: Graph, selected: string | null): Drawing & { controls: Controls } {
  const isFew = graph.containers.length <= MAX_CONTAINERS_EXPANDED;
  const isSettled = graph.runtimes.every(({ connection }) => connection !== 'SYNCING');
  const [choices, choose] = useState<ChoiceState>({
    startsOpen: isFew,
    isSettled,
    opened: new Map(),
    extended: new Map(),
  });
  if (!choices.isSettled && (isSettled || isFew !== choices.startsOpen))
    choose({ ...choices, startsOpen: isFew, isSettled, clicked: undefined });
  const diagram = useMemo(() => diagramOf(graph, choices, selected), [graph, choices, selected]);
  const [drawing, setDrawing] = useState(() => ({
    diagram,
    choices,
    layout: layOut(diagram),
    generation: 0,
  }));

  if (drawing.diagram !== diagram) {
    const { layout: earlier, generation } = drawing;
    const isChosen = drawing.choices !== choices;
    const isMostlyNew = diagram.blocks.filter(({ id }) => earlier.has(id)).length * 3 < diagram.blocks.length;
    if (isChosen && choices.clicked)
      setDrawing({ diagram, choices, generation, layout: afterClick(earlier, diagram, choices.clicked) });
    else if (isChosen || isMostlyNew)
      setDrawing({ diagram, choices, generation: generation + 1, layout: layOut(diagram) });
    else setDrawing({ diagram, choices, generation, layout: adjust(earlier, diagram) });
  }

  const controls = useMemo(
    (): Controls => ({
      setOpen: (id, isOpen) =>
        choose((previous) => ({
          ...previous,
          clicked: id,
          opened: new Map(previous.opened).set(id, isOpen),
        })),
      extend: (id) =>
        choose((previous) => ({
          ...previous,
          clicked: id,
          extended: new Map(previous.extended).set(id, (previous.extended.get(id) ?? 0) + 1),
        })),
      resetLayout: () => choose((previous) => ({ ...previous, clicked: undefined })),
    }),
    [],
  );
  return { ...drawing, controls };
}
