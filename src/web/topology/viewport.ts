// Which pan and zoom shows a set of nodes. It works on the layout, so it need not wait for nodes to be rendered.
import type { Frame } from './layout.js';

export interface Viewport {
  readonly x: number;
  readonly y: number;
  readonly zoom: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Below this, names cannot be read, so the user pans instead. */
const MIN_ZOOM = 0.7;
const MAX_ZOOM = 1.1;
/** On a canvas narrower than this, only one column has room. */
const NARROW = 560;
const MARGIN = 24;
/** The legend lies over the top of the canvas. */
const TOP_MARGIN = 56;

function boundsOf(frames: readonly Frame[]): Frame {
  const [x, y] = [Math.min(...frames.map((each) => each.x)), Math.min(...frames.map((each) => each.y))];
  return {
    x,
    y,
    width: Math.max(...frames.map((each) => each.x + each.width)) - x,
    height: Math.max(...frames.map((each) => each.y + each.height)) - y,
  };
}

const zoomToFit = ({ width, height }: Frame, size: Size): number =>
  Math.min((size.width - 2 * MARGIN) / width, (size.height - TOP_MARGIN - MARGIN) / height);

/** The smallest shift that brings a span into the view, or at least its start. */
const shiftInto = (start: number, length: number, viewStart: number, viewEnd: number): number =>
  Math.max(viewStart - start, Math.min(viewEnd - start - length, 0));

function panTo(frame: Frame, { x, y, zoom }: Viewport, size: Size): Viewport {
  return {
    x: x + shiftInto(x + frame.x * zoom, frame.width * zoom, MARGIN, size.width - MARGIN),
    y: y + shiftInto(y + frame.y * zoom, frame.height * zoom, TOP_MARGIN, size.height - MARGIN),
    zoom,
  };
}

export function isOnScreen(frame: Frame, { x, y, zoom }: Viewport, size: Size): boolean {
  const [left, top] = [x + frame.x * zoom, y + frame.y * zoom];
  return (
    left >= 0 &&
    top >= 0 &&
    left + frame.width * zoom <= size.width &&
    top + frame.height * zoom <= size.height
  );
}

/** Centres the frames. Where they are too many to read, it makes sure of `main`, from its top. */
export function fit(frames: readonly Frame[], main: readonly Frame[], size: Size): Viewport {
  const bounds = boundsOf(size.width < NARROW && main.length > 0 ? main : frames);
  const zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoomToFit(bounds, size)));
  const centred = {
    x: size.width / 2 - (bounds.x + bounds.width / 2) * zoom,
    y: (size.height + TOP_MARGIN - MARGIN) / 2 - (bounds.y + bounds.height / 2) * zoom,
    zoom,
  };
  return main.length > 0 ? panTo(boundsOf(main), centred, size) : centred;
}

/** The least change that shows the first frame, and as many of the others as can be read beside it. */
export function reveal([first, ...others]: readonly Frame[], viewport: Viewport, size: Size): Viewport {
  if (!first) return viewport;
  const minZoom = Math.min(MIN_ZOOM, viewport.zoom);
  const distanceTo = ({ x, y }: Frame): number => Math.hypot(x - first.x, y - first.y);
  let bounds = first;
  for (const other of others.toSorted((a, b) => distanceTo(a) - distanceTo(b))) {
    const wider = boundsOf([bounds, other]);
    if (zoomToFit(wider, size) >= minZoom) bounds = wider;
  }
  const zoom = Math.min(viewport.zoom, Math.max(minZoom, zoomToFit(bounds, size)));
  // Zooming leaves the first frame where it is.
  const shrink = viewport.zoom - zoom;
  return panTo(bounds, { x: viewport.x + first.x * shrink, y: viewport.y + first.y * shrink, zoom }, size);
}
