// The parts of a snapshot that are ticked for a restore.
import type { RestoreSelection } from '../api/generated.js';

/** A whole domain, or with `path` a file or directory in it. */
export interface Part {
  readonly boundaryId: string;
  readonly path?: string;
}

export interface Selection {
  readonly parts: readonly Part[];
  readonly onChange: (parts: readonly Part[]) => void;
}

export function includes(outer: Part, inner: Part): boolean {
  if (outer.boundaryId !== inner.boundaryId) return false;
  return outer.path === undefined || `${inner.path ?? ''}/`.startsWith(`${outer.path}/`);
}

/** A part replaces those inside it. */
export function withPart(parts: readonly Part[], part: Part, isTicked: boolean): Part[] {
  return [...parts.filter((each) => !includes(part, each)), ...(isTicked ? [part] : [])];
}

/** The argument `only`. With nothing ticked it is null, which restores everything. */
export function toRestoreSelections(parts: readonly Part[]): RestoreSelection[] | null {
  if (parts.length === 0) return null;
  return [...new Set(parts.map(({ boundaryId }) => boundaryId))].map((boundaryId) => {
    const paths = parts.flatMap((part) => (part.boundaryId === boundaryId && part.path) || []);
    return { boundaryId, paths: paths.length > 0 ? paths : null };
  });
}
