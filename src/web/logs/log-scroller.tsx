import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import { useCallback, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { counted } from '../parts/words.js';
import type { Entry, LogState } from './log-buffer.js';
import { LogEntry } from './log-entry.js';

const LINE_HEIGHT = 20;
/** A scroll position may be a fraction of a pixel short of the end. */
const END_TOLERANCE = 4;

/** Steps of the golden angle keep each new colour far from those before it. */
const HUE_STEP = 137.5;
const FIRST_HUE = 250;

interface Props {
  readonly state: LogState;
  readonly project: string | undefined;
  readonly wanted: string;
  readonly onHold: (isHeld: boolean) => void;
}

/** Renders the visible lines. It stays at the end until the user scrolls up, and again once they return there. */
export function LogScroller({ state: { entries, unread }, project, wanted, onHold }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [isFollowing, setFollowing] = useState(true);
  const firstKey = entries[0]?.key ?? 0;
  const virtualizer = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => firstKey + index, [firstKey]),
    estimateSize: () => LINE_HEIGHT,
    anchorTo: 'end',
    overscan: 20,
  });
  const height = virtualizer.getTotalSize();
  const items = virtualizer.getVirtualItems();

  useLayoutEffect(() => {
    if (!isFollowing || !scroller.current) return;
    // It would remember the height of every line that was ever rendered.
    for (const key of virtualizer.itemSizeCache.keys())
      if (Number(key) < firstKey) virtualizer.itemSizeCache.delete(key);
    scroller.current.scrollTop = scroller.current.scrollHeight;
    lastTop.current = scroller.current.scrollTop;
  }, [isFollowing, virtualizer, firstKey, height, virtualizer.scrollRect?.height]);

  const [hues] = useState(() => new Map<string, number>());
  const sourceOf = (entry: Entry): { label?: string; hue?: number } => {
    if (project === undefined || !('line' in entry)) return {};
    const name = entry.line.containerName;
    if (!hues.has(name)) hues.set(name, FIRST_HUE + hues.size * HUE_STEP);
    return {
      label: name.startsWith(`${project}-`) ? name.slice(project.length + 1) : name,
      hue: hues.get(name),
    };
  };
  const follow = (next: boolean): void => {
    if (next === isFollowing) return;
    setFollowing(next);
    onHold(!next);
  };
  return (
    <>
      <div
        ref={scroller}
        className="log-scroller"
        role="log"
        aria-label="Log"
        aria-live="off"
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls by keyboard.
        tabIndex={0}
        // In a flood, the next render would undo the scroll before its event comes.
        onWheel={({ deltaY, currentTarget }) => deltaY < 0 && currentTarget.scrollTop > 0 && follow(false)}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          const isAtEnd = scrollHeight - scrollTop - clientHeight <= END_TOLERANCE;
          if (isAtEnd ? scrollTop > lastTop.current : scrollTop < lastTop.current) follow(isAtEnd);
          lastTop.current = scrollTop;
        }}
      >
        <div style={{ height, paddingTop: items[0]?.start }}>
          {items.map(({ key, index }) => (
            <div key={key} ref={virtualizer.measureElement} data-index={index}>
              {entries[index] && (
                <LogEntry entry={entries[index]} {...sourceOf(entries[index])} wanted={wanted} />
              )}
            </div>
          ))}
        </div>
      </div>
      {!isFollowing && (
        <button type="button" className="primary to-end" onClick={() => follow(true)}>
          <ArrowDown aria-hidden /> {unread > 0 ? counted(unread, 'new line') : 'Follow'}
        </button>
      )}
    </>
  );
}
