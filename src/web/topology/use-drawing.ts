import { useMemo, useState } from 'react';
import type { Graph } from '../api/replica.js';
import { diagramOf, memberIdsOf, neighboursOf, type Choices, type Diagram } from './diagram.js';
import { adjust, anchor, layOut, type Layout } from './layout.js';

/** With more containers than this, projects start closed. */
const MAX_CONTAINERS_EXPANDED = 30;

export interface Controls {
  readonly setOpen: (id: string, isOpen: boolean) => void;
  readonly extend: (id: string) => void;
  readonly resetLayout: () => void;
}

export interface Drawing {
  readonly diagram: Diagram;
  readonly layout: Layout;
  /** Incremented after a full layout, and the view should be fitted to it. */
  readonly generation: number;
  /** The nodes that the last click opened, the most important first. */
  readonly opened: readonly string[];
}

interface ChoiceState extends Choices {
  /** There are containers and no runtime is syncing any more, so `startsOpen` is final. */
  readonly isSettled: boolean;
  /** The id of the node whose button was clicked last. */
  readonly clicked?: string;
}

function afterClick(earlier: Layout, diagram: Diagram, id: string): Pick<Drawing, 'layout' | 'opened'> {
  const members = diagram.blocks.flatMap(memberIdsOf);
  // A container's mounts and ports have a column of their own, so nothing has to make room for them.
  if (members.includes(id))
    return { layout: adjust(earlier, diagram), opened: [id, ...neighboursOf(diagram, id)] };
  const layout = anchor(layOut(diagram), earlier, id);
  const added = [...new Set([...members, ...layout.keys()])].filter((each) => !earlier.has(each));
  return { layout, opened: added };
}

export function useDrawing(
  graph: Graph,
  selected: string | null,
  onlyProblems: boolean,
): Drawing & { controls: Controls } {
  const isFew = graph.containers.length <= MAX_CONTAINERS_EXPANDED;
  const isSettled =
    graph.containers.length > 0 && graph.runtimes.every(({ connection }) => connection !== 'SYNCING');
  const [choices, choose] = useState<ChoiceState>({
    startsOpen: isFew,
    onlyProblems,
    isSettled,
    opened: new Map(),
    extended: new Map(),
  });
  if (choices.onlyProblems !== onlyProblems)
    choose({ ...choices, onlyProblems, opened: new Map(), clicked: undefined });
  else if (!choices.isSettled && (isSettled || isFew !== choices.startsOpen))
    choose({ ...choices, startsOpen: isFew, isSettled, clicked: undefined });
  const diagram = useMemo(() => diagramOf(graph, choices, selected), [graph, choices, selected]);
  const [drawing, setDrawing] = useState(() => ({
    diagram,
    choices,
    layout: layOut(diagram),
    generation: 0,
    opened: [] as readonly string[],
    blocksLaidOut: diagram.blocks.length,
  }));

  if (drawing.diagram !== diagram) {
    const { layout: earlier, generation, blocksLaidOut } = drawing;
    const next = { ...drawing, diagram, choices };
    const blocks = diagram.blocks.length;
    const isChosen = drawing.choices !== choices;
    const isMostlyNew = diagram.blocks.filter(({ id }) => earlier.has(id)).length * 3 < blocks;
    // Blocks that came one by one were each placed without regard to the next.
    const hasDoubled = blocks > 2 * blocksLaidOut && diagram.focus === drawing.diagram.focus;
    if (isChosen && choices.clicked)
      setDrawing({ ...next, blocksLaidOut: blocks, ...afterClick(earlier, diagram, choices.clicked) });
    else if (isChosen || isMostlyNew || hasDoubled)
      setDrawing({ ...next, blocksLaidOut: blocks, generation: generation + 1, layout: layOut(diagram) });
    else setDrawing({ ...next, layout: adjust(earlier, diagram) });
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
