import { useEffect, useState } from 'react';

const DELAY_MS = 250;

/** The value once it has stopped changing, so that typing or scrolling does not send a request for each step. */
export function useDebounced(value: string): string {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), DELAY_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
