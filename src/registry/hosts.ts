import type { LocalHost } from '../engines/local-host.js';
import type { GraphReader } from '../graph/graph.js';
import { PortolanError } from '../model/errors.js';

/** The host as the graph spells it, by default the server's. */
export function knownHost(graph: GraphReader, local: LocalHost, given: string | null | undefined): string {
  const hosts = new Set([local.name, ...graph.ofType('container-runtime').map(({ facts }) => facts.host)]);
  const wanted = (given ?? local.name).trim().toLowerCase();
  const host = [...hosts].find((each) => each.toLowerCase() === wanted);
  if (host !== undefined) return host;
  throw new PortolanError(
    'NOT_FOUND',
    `There is no host ${JSON.stringify(given)}. There are: ${[...hosts].join(', ')}.`,
    { field: 'host' },
  );
}
