// Moves a container's config onto a fork's own networks, where the names that it had still lead to it.
import { z } from 'zod';
import { FORK_LABEL, forkNameOf } from '../../model/forks.js';
import { nameOf, type Details } from './container-config.js';
import type { NetworkDefinition } from './definitions.js';
import { hasOwnNetworks } from './networks.js';
import { splitAt, withoutFlags, type PodmanInspect } from './podman-inspect.js';
import { parseLink } from './references.js';

const Bindings = z
  .record(z.string(), z.array(z.object({ HostIp: z.string().default('') })).nullable())
  .catch({});
const Texts = z.array(z.string()).catch([]);

/** Podman reports fixed addresses only through these. */
const ADDRESS_FLAGS = ['network', 'net', 'ip', 'ip6', 'mac-address'];
const MTU_OPTION = 'com.docker.network.driver.mtu';

/** A container in a pod has its infra container's. */
function addressesOf({ inspect, pod }: Details): string[] {
  const all = [...inspect.NetworkSettings.Networks, ...(pod?.infra?.NetworkSettings.Networks ?? [])];
  return all.flatMap(([, { IPAddress }]) => IPAddress || []);
}

/** The names that `--link` and `--add-host` give it in any member. They become its aliases. */
function extraNamesOf(details: Details, members: readonly Details[]): string[] {
  const { Id } = details.inspect;
  return members.flatMap(({ inspect, native, references }) => [
    ...[
      ...(inspect.HostConfig.Links ?? []),
      ...inspect.NetworkSettings.Networks.flatMap(([, { Links }]) => Links ?? []),
    ]
      .map(parseLink)
      .filter(({ ref }) =>
        [Id, nameOf(details.inspect)].includes(references?.find((each) => each.ref === ref)?.id ?? ref),
      )
      .map(({ alias }) => alias),
    ...Texts.parse((native ?? inspect).HostConfig.ExtraHosts)
      .map((entry) => splitAt(entry, ':'))
      .filter(([, address = '']) => addressesOf(details).includes(address))
      .map(([name]) => name),
  ]);
}

/** Always a bridge, with subnets that the engine chooses. Podman's networks reach each other unless told not to. */
function definitionOf(saved: Details, network: string, forkId: string): NetworkDefinition {
  const original = saved.networks?.find(({ name }) => name === network)?.requests[0] ?? {};
  const { Internal, EnableIPv6, Options, internal, ipv6_enabled, options } = original as {
    [setting: string]: unknown;
    Options?: Record<string, string> | null;
    options?: Record<string, string>;
  };
  const [name, labels] = [forkNameOf(network, forkId), { [FORK_LABEL]: forkId }];
  if (saved.native) {
    const common = { name, driver: 'bridge', dns_enabled: true, internal, labels };
    const requests = [
      { ...common, ipv6_enabled, options: { isolate: 'strict', mtu: options?.mtu } },
      { ...common, options: { isolate: 'true' } },
    ] as const;
    return { id: name, name, requests };
  }
  const common = { Name: name, Driver: 'bridge', CheckDuplicate: true, Internal, Labels: labels };
  return {
    id: name,
    name,
    requests: [{ ...common, EnableIPv6, Options: { [MTU_OPTION]: Options?.[MTU_OPTION] } }, common],
  };
}

export function withForkNetworks(saved: Details, members: readonly Details[], forkId: string): Details {
  const { inspect, native, pod } = saved;
  const networks = new Map<string, NetworkDefinition>();
  const move = (ref: string): string => {
    // A container that has never run lists a network in the way that it was given.
    const original = saved.networks?.find(({ id, name }) => name === ref || id === ref)?.name ?? ref;
    const definition = definitionOf(saved, original, forkId);
    networks.set(definition.name, definition);
    return definition.name;
  };
  const aliasesOf = (own: readonly string[], id: string, names: readonly string[]): string[] => [
    ...new Set([...own.filter((alias) => alias !== id.slice(0, 12)), ...names]),
  ];
  const namesOf = (each: Details): string[] => [nameOf(each.inspect), ...extraNamesOf(each, members)];
  const memberAddresses = members.flatMap(addressesOf);
  const withoutMembers = (hosts: unknown): string[] =>
    Texts.parse(hosts).filter((entry) => !memberAddresses.includes(splitAt(entry, ':')[1] ?? ''));

  const moveOnPodman = (own: PodmanInspect, names: readonly string[]): PodmanInspect => {
    const isBridged = own.HostConfig.NetworkMode === 'bridge';
    const listed = own.NetworkSettings.Networks.map(([ref, { Aliases }]) => [ref, Aliases] as const);
    const endpoints = isBridged && listed.length === 0 ? [['podman', []] as const] : listed;
    return {
      ...own,
      Config: { ...own.Config, CreateCommand: withoutFlags(own, ADDRESS_FLAGS) },
      HostConfig: {
        ...own.HostConfig,
        ExtraHosts: withoutMembers(own.HostConfig.ExtraHosts),
        PortBindings: own.HostConfig.PortBindings.map(([port, bindings]) => [port, withAnyPort(bindings)]),
      },
      NetworkSettings: {
        Networks: (isBridged ? endpoints : []).map(([ref, aliases]) => [
          move(ref),
          { IPAddress: null, GlobalIPv6Address: null, Aliases: aliasesOf(aliases, own.Id, names) },
        ]),
      },
    };
  };

  const { NetworkMode } = (native ?? inspect).HostConfig;
  const Networks: Details['inspect']['NetworkSettings']['Networks'] = (
    hasOwnNetworks(NetworkMode) ? inspect.NetworkSettings.Networks : []
  ).map(([ref, { Aliases, GwPriority }]) => [
    move(ref),
    { Aliases: aliasesOf(Aliases ?? [], inspect.Id, namesOf(saved)), GwPriority },
  ]);
  const first = inspect.NetworkSettings.Networks.findIndex(([ref]) => ref === NetworkMode);
  const bindings = Object.entries(Bindings.parse(inspect.HostConfig.PortBindings));
  const podNames = members.filter((each) => each.native?.Pod === native?.Pod).flatMap(namesOf);
  const moved = {
    inspect: {
      ...inspect,
      Config: { ...inspect.Config, MacAddress: undefined },
      HostConfig: {
        ...inspect.HostConfig,
        // One that was disconnected from all its networks must not fall back to the original's.
        NetworkMode: hasOwnNetworks(NetworkMode)
          ? (Networks[Math.max(first, 0)]?.[0] ?? 'none')
          : NetworkMode,
        Links: null,
        ExtraHosts: withoutMembers(inspect.HostConfig.ExtraHosts),
        PortBindings: Object.fromEntries(bindings.map(([port, all]) => [port, withAnyPort(all ?? [])])),
      },
      NetworkSettings: { Networks },
    },
    native: native && moveOnPodman(native, namesOf(saved)),
    pod: pod && { ...pod, infra: pod.infra && moveOnPodman(pod.infra, [pod.pod.Name, ...podNames]) },
  };
  return { ...saved, ...moved, networks: [...networks.values()] };
}

function withAnyPort(bindings: readonly { HostIp: string }[]): { HostIp: string; HostPort: string }[] {
  return [...new Set(bindings.map(({ HostIp }) => HostIp))].map((HostIp) => ({ HostIp, HostPort: '' }));
}
