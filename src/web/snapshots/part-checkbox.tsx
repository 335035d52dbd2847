import type { ReactNode } from 'react';
import { includes, withPart, type Part, type Selection } from './selection.js';

interface Props {
  readonly part: Part;
  readonly name: string;
  /** Undefined where nothing can be ticked. */
  readonly selection: Selection | undefined;
}

export function PartCheckbox({ part, name, selection }: Props): ReactNode {
  if (!selection) return null;
  const { parts, onChange } = selection;
  const ticked = parts.find((each) => includes(each, part));
  const isPartlyTicked = !ticked && parts.some((each) => includes(part, each));
  return (
    <input
      type="checkbox"
      aria-label={`Select ${name}`}
      ref={(input) => {
        if (input) input.indeterminate = isPartlyTicked;
      }}
      checked={!!ticked}
      disabled={!!ticked && ticked.path !== part.path}
      onChange={({ target }) => onChange(withPart(parts, part, target.checked))}
    />
  );
}
