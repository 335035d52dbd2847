// How a fork's containers, volumes, networks and pods are marked, and how many forks one call makes.

/** On each container, volume, network and pod of a fork. The value is the fork's id. */
export const FORK_LABEL = 'portolan.fork';

export const forkSuffixOf = (forkId: string): string => `-fork-${forkId.slice(-8).toLowerCase()}`;

/** The name of a fork's copy. That of a copy of a copy does not grow. */
export function forkNameOf(name: string, forkId: string): string {
  return name.replace(/-fork-[\da-z]{8}$/, '') + forkSuffixOf(forkId);
}

/** Each takes a subnet, of which Docker has about 30 by default. */
export const MAX_FORKS_AT_ONCE = 16;
