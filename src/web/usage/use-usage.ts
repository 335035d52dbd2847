import { subscribe } from '../api/client.js';
import { UsageDocument, type UsageSubscription } from '../api/generated.js';
import { useStream, type Stream } from '../api/streams.js';

export type Usage = UsageSubscription['usage'][number];

/** Each container's last samples, oldest first, by its id. */
export type UsageHistory = ReadonlyMap<string, readonly Usage[]>;

export const MAX_SAMPLES = 60;

async function* streamUsage(ids: readonly string[], signal: AbortSignal): AsyncGenerator<UsageHistory, void> {
  if (ids.length === 0) return;
  let history: UsageHistory = new Map();
  for await (const { usage } of subscribe(UsageDocument, { ids: [...ids] }, signal)) {
    const before = history;
    history = new Map(
      usage.map((sample) => {
        const earlier = (before.get(sample.container.id) ?? []).filter(({ at }) => at !== sample.at);
        return [sample.container.id, [...earlier, sample].slice(-MAX_SAMPLES)];
      }),
    );
    yield history;
  }
}

/** With no ids, nothing is read. */
export function useUsage(ids: readonly string[]): Stream<UsageHistory> {
  return useStream(ids.join(), (signal) => streamUsage(ids, signal));
}

export const formatPercent = (percent: number): string => `${percent.toFixed(percent < 100 ? 1 : 0)}%`;
