import type { RuntimeFacts } from './facts.js';

/**
 * What people call the engine. Every CRI runtime has the type `cri-o`, and one that is not CRI-O has its name before its
 * version. "(CRI)" tells it from the same containerd watched through its own API.
 */
export function engineNameOf({ engineType, version }: Pick<RuntimeFacts, 'engineType' | 'version'>): string {
  if (engineType !== 'cri-o') return engineType;
  if (version === null) return 'CRI';
  const [, name] = /^(\S+) /.exec(version) ?? [];
  return name ? `${name} (CRI)` : engineType;
}
