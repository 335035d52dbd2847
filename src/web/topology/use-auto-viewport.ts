// When the view moves by itself: to the whole drawing until the user has moved it, and to what they select or open.
import { useReactFlow, useViewportStore } from '@xyflow/react';
import { useEffect, useEffectEvent, useRef } from 'react';
import { neighboursOf } from './diagram.js';
import type { Frame, Layout } from './layout.js';
import type { Drawing } from './use-drawing.js';
import { fit, isOnScreen, reveal, type Size } from './viewport.js';

export interface ViewportControls {
  readonly onUserMove: () => void;
  readonly show: (id: string) => void;
}

const framesOf = (layout: Layout, ids: readonly string[]): Frame[] =>
  ids.flatMap((id) => layout.get(id) ?? []);

export function useAutoViewport(drawing: Drawing): ViewportControls {
  const flow = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const isReady = flow.viewportInitialized && width > 0;
  const shown = useRef<Drawing & Size>(undefined);
  const isMovedByUser = useRef(false);

  const update = useEffectEvent(() => {
    const { diagram, layout, generation, opened } = drawing;
    const [before, size] = [shown.current, { width, height }];
    shown.current = { ...drawing, ...size };
    let viewport = flow.getViewport();
    const isVisible = (frame: Frame): boolean => isOnScreen(frame, viewport, size);
    const frames = [...layout.values()];
    const { focus } = diagram;

    const isResized = before?.width !== width || before.height !== height;
    const isLaidOut = before?.generation !== generation;
    const isClicked = before !== undefined && opened !== before.opened;
    if (isLaidOut || isClicked) isMovedByUser.current = !isLaidOut;
    const isFollowing = !isMovedByUser.current && !focus;
    const hasOutgrown = (): boolean =>
      !frames.every(isVisible) && (isFollowing || [...(before?.layout.values() ?? [])].every(isVisible));
    const isFitted =
      isLaidOut ||
      (isFollowing && isResized) ||
      (!isClicked && hasMoved(before.layout, layout) && (hasOutgrown() || !frames.some(isVisible)));
    if (isFitted && frames.length > 0) {
      const projects = frames.filter(({ column }) => column === 'projects');
      viewport = fit(frames, projects, size);
    }

    if (isClicked) viewport = reveal(framesOf(layout, opened), viewport, size);
    else if (focus) {
      const [was, is] = [before?.layout.get(focus), layout.get(focus)];
      const isPushedOut = was && is && isVisible(was) && !isVisible(is);
      if (isFitted || isResized || isPushedOut || focus !== before?.diagram.focus)
        viewport = reveal(framesOf(layout, [focus, ...neighboursOf(diagram, focus)]), viewport, size);
    }
    const current = flow.getViewport();
    // Setting it would interrupt a drag.
    if (viewport.x !== current.x || viewport.y !== current.y || viewport.zoom !== current.zoom)
      void flow.setViewport(viewport);
  });
  useEffect(() => {
    if (isReady) update();
  }, [isReady, drawing.layout, width, height]);

  const onUserMove = (): void => void (isMovedByUser.current = true);
  return {
    onUserMove,
    show(id) {
      onUserMove();
      void flow.setViewport(reveal(framesOf(drawing.layout, [id]), flow.getViewport(), { width, height }));
    },
  };
}

/** Most live changes are of a container's state, and leave every node in its place. */
function hasMoved(before: Layout, after: Layout): boolean {
  return (
    before.size !== after.size ||
    [...after].some(([id, { x, y }]) => before.get(id)?.x !== x || before.get(id)?.y !== y)
  );
}
