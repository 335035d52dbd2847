import { PortolanError } from '../model/errors.js';
import { isSameHost } from '../model/hosts.js';
import type { Workplace } from './workplace.js';

/** The hosts that a server runs on, this one's first. */
export function servedHosts({ peers }: Pick<Workplace, 'peers'>): string[] {
  const hosts = peers.live().map(({ host }) => host);
  return hosts.filter((host, index) => hosts.findIndex((each) => isSameHost(each, host)) === index);
}

/** The host as the graph spells it. */
export function knownHost(workplace: Workplace, given: string): string {
  const runtimes = workplace.ledger.graph.ofType('container-runtime');
  const hosts = [...new Set([...servedHosts(workplace), ...runtimes.map(({ facts }) => facts.host)])];
  const host = hosts.find((each) => isSameHost(each, given.trim()));
  if (host !== undefined) return host;
  throw new PortolanError(
    'NOT_FOUND',
    `There is no host ${JSON.stringify(given)}. There are: ${hosts.join(', ')}.`,
    {
      field: 'host',
    },
  );
}

/** Behind a load balancer, "the server's host" would be another at each request. */
export function hostOfPath(workplace: Workplace, given: string | null | undefined): string {
  if (given != null) return knownHost(workplace, given);
  const hosts = servedHosts(workplace);
  if (hosts.length === 1) return workplace.host.name;
  throw new PortolanError(
    'AMBIGUOUS',
    `The servers are on several hosts, so name the path's: ${hosts.join(', ')}.`,
    {
      field: 'host',
      hosts,
    },
  );
}
