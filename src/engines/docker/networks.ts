import { z } from 'zod';
import type { NetworkReading } from '../engine.js';
import type { DockerApi } from './client.js';
import type { Dialect } from './handshake.js';
import { byText, labels, listOf, optionalText, scope } from '../shapes.js';

/** These get a new id when the daemon starts. */
const DEFAULT_NETWORKS = new Set(['bridge', 'host', 'none', 'podman']);

const Networks = listOf(
  z.object({
    Id: z.string(),
    Name: z.string(),
    Driver: z.string(),
    Scope: scope,
    Labels: labels,
    IPAM: z.object({ Config: listOf(z.object({ Subnet: optionalText, Gateway: optionalText })) }).nullish(),
  }),
);

export async function listNetworks(api: DockerApi, dialect: Dialect): Promise<NetworkReading[]> {
  const networks = await api.json(Networks, (docker) => docker.listNetworks());
  return networks
    .toSorted(byText((network) => network.Name))
    .map(({ Id, Name, Driver, Scope, Labels, IPAM }) => {
      const networkName = networkNameOf(Name, dialect);
      const subnets = (IPAM?.Config ?? []).flatMap(({ Subnet, Gateway }) =>
        Subnet === null ? [] : [{ cidr: Subnet, gateway: Gateway }],
      );
      return {
        key: DEFAULT_NETWORKS.has(networkName) ? networkName : Id,
        facts: { networkName, driver: Driver, subnets, scope: Scope, labels: Labels },
      };
    });
}

/** Podman's default network is `bridge` in some replies, and `podman` in others and in its CLI. */
export function networkNameOf(name: string, { podman }: Dialect): string {
  return podman && name === 'bridge' ? 'podman' : name;
}
