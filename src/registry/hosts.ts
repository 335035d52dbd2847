import { PortolanError } from '../model/errors.js';
import { isSameHost } from '../model/hosts.js';
import type { Services } from './services.js';

/** The hosts that the cluster's servers run on, this server's first. */
export function servedHosts({ cluster }: Pick<Services, 'cluster'>): string[] {
  const hosts = cluster.servers.map(({ host }) => host);
  return hosts.filter((host, index) => hosts.findIndex((each) => isSameHost(each, host)) === index);
}

/** The host's name as the graph spells it. Throws for an unknown host. */
export function requireKnownHost(services: Services, given: string): string {
  const runtimes = services.changelog.graph.ofType('container-runtime');
  const hosts = [...new Set([...servedHosts(services), ...runtimes.map(({ facts }) => facts.host)])];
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

/** With several hosts there is no default: behind a load balancer, "the server's host" would vary by request. */
export function hostOfPath(services: Services, given: string | null | undefined): string {
  if (given != null) return requireKnownHost(services, given);
  const hosts = servedHosts(services);
  if (hosts.length === 1) return services.host.name;
  throw new PortolanError(
    'AMBIGUOUS',
    `The servers are on several hosts, so name the path's: ${hosts.join(', ')}.`,
    {
      field: 'host',
      hosts,
    },
  );
}
