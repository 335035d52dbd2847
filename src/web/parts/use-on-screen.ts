import { useEffect, useState, useSyncExternalStore, type RefCallback } from 'react';
import { isNarrow, useSelection } from './url-state.js';

function onPageChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  addEventListener('resize', listener);
  return () => {
    document.removeEventListener('visibilitychange', listener);
    removeEventListener('resize', listener);
  };
}

/** False while the element is scrolled away, not displayed, behind the details, or in a hidden tab. */
export function useOnScreen(): [RefCallback<Element>, boolean] {
  const [element, setElement] = useState<Element | null>(null);
  const [isIntersecting, setIntersecting] = useState(false);
  const [selected] = useSelection();
  const isShown = useSyncExternalStore(
    onPageChange,
    () => !document.hidden && !(selected && isNarrow() && element?.closest('main')),
  );
  useEffect(() => {
    if (!element) return undefined;
    const observer = new IntersectionObserver((entries) =>
      setIntersecting(entries.at(-1)?.isIntersecting ?? false),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return [setElement, element !== null && isIntersecting && isShown];
}
