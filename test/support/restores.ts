import type { LabEngine } from './engines.js';
import { IMAGE } from './simulated/world.js';

/** `sleep` ignores SIGTERM as a container's first process, and a stop would wait ten seconds for it. */
export const QUICK = { StopSignal: 'SIGKILL' };
export const HELPER = { helperImage: IMAGE };

/** Each container as `name state`. */
export async function statesOn(engine: LabEngine): Promise<string[]> {
  const all = await engine.call('GET', '/containers/json?all=true');
  return all.map(({ Names, State }): string => `${Names[0].slice(1)} ${State}`).toSorted();
}
