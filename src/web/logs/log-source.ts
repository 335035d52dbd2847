// Whose log the Logs view shows. It is stored in the URL.
import { useQueryState } from 'nuqs';
import type { ContainerFilter } from '../api/generated.js';
import { useOpenView } from '../parts/url-state.js';

/** `project:NAME`, or a container's id. */
export type LogSource = string;

const PROJECT = 'project:';

export const sourceOfProject = (name: string): LogSource => PROJECT + name;
export const projectOf = (source: LogSource): string | undefined =>
  source.startsWith(PROJECT) ? source.slice(PROJECT.length) : undefined;

export function filterOf(source: LogSource): ContainerFilter {
  const group = projectOf(source);
  return group === undefined ? { ids: [source] } : { group };
}

export function useLogSource(): [LogSource | null, (source: LogSource) => void] {
  const [source, set] = useQueryState('log', { history: 'push' });
  return [source || null, (next) => void (next === source || set(next))];
}

export function useOpenLog(): (source: LogSource) => void {
  const [[, setSource], openView] = [useLogSource(), useOpenView()];
  return (source) => {
    setSource(source);
    openView('logs');
  };
}
