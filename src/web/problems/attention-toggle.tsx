import { TriangleAlert } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useGraph } from '../api/session.js';
import { needsAttention } from './reason.js';

/** Whether the table and the topology show only the containers that need attention. */
export function useAttentionFilter(): [boolean, (isOn: boolean) => void] {
  const [isOn, set] = useQueryState('attention', parseAsBoolean.withDefault(false));
  return [isOn, (next) => void set(next)];
}

export function AttentionToggle(): ReactNode {
  const [isOn, setOn] = useAttentionFilter();
  const count = useGraph().containers.filter(needsAttention).length;
  return (
    <button
      type="button"
      className={count > 0 ? 'attention bad' : 'attention idle'}
      aria-pressed={isOn}
      onClick={() => setOn(!isOn)}
    >
      <TriangleAlert aria-hidden /> Needs attention <strong>{count.toLocaleString('en')}</strong>
    </button>
  );
}
