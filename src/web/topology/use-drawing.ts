import { useMemo, useState } from 'react';
import type { Graph } from '../api/replica.js';
import { diagramOf, memberIdsOf, type Choices, type Diagram } from './diagram.js';
import { adjust, anchor, layOut, type Layout } from './layout.js';

/** With more containers than this, projects start closed. */
const FEW = 30;

export interface Controls {
  readonly setOpen: (id: string, isOpen: boolean) => void;
  readonly extend: (id: string) => void;
  readonly tidy: () => void;
}

interface Drawing {
  readonly diagram: Diagram;
  readonly layout: Layout;
  /** Rises when all is laid out anew, and the view should be fitted to it. */
  readonly generation: number;
}

interface Made extends Choices {
  /** The engines have been read, so `startsOpen` holds from here on. */
  readonly isSettled: boolean;
  /** The thing whose button made these choices. */
  readonly clicked?: string;
}

/** A container's mounts and ports have a column of their own, so nothing has to make room for them. */
function afterClick(earlier: Layout, diagram: Diagram, id: string): Layout {
  const isMember = diagram.blocks.some((block) => memberIdsOf(block).includes(id));
  return isMember ? adjust(earlier, diagram) : anchor(layOut(diagram), earlier, id);
}

export function useDrawing(graph: Graph, selected: string | null): Drawing & { controls: Controls } {
  const isFew = graph.containers.length <= FEW;
  const isSettled = graph.runtimes.every(({ connection }) => connection !== 'SYNCING');
  const [choices, choose] = useState<Made>({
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
        choose((made) => ({ ...made, clicked: id, opened: new Map(made.opened).set(id, isOpen) })),
      extend: (id) =>
        choose((made) => ({
          ...made,
          clicked: id,
          extended: new Map(made.extended).set(id, (made.extended.get(id) ?? 0) + 1),
        })),
      tidy: () => choose((made) => ({ ...made, clicked: undefined })),
    }),
    [],
  );
  return { ...drawing, controls };
}
