// What the list of containers tells about each, short of an inspect.
import ms, { type StringValue } from 'ms';
import { z } from 'zod';
import type { ContainerSummary } from '../engine.js';
import { health } from '../reply-schemas.js';
import { stateOf } from './containers.js';

/** As in "Up About a minute (healthy)" and "Exited (1) 3 hours ago". */
const AGE = /(?:Less than a|About an?|(\d+)) (second|minute|hour|day|week|month|year)s?/;
const HEALTH = /\((?:health: )?(\w+)\)$/;
/** Allows for rounding, and for a small difference between the clocks. */
const AGE_MARGIN_MS = 1000;

const Endpoint = z.object({
  NetworkID: z.string().nullish(),
  IPAddress: z.string().nullish(),
  GlobalIPv6Address: z.string().nullish(),
});

/** Mounts and labels are left out, since they never change. */
export const ContainerList = z.compile(
  z
    .array(
      z.object({
        Id: z.string(),
        Names: z.array(z.string()).nullish(),
        State: z.string().nullish(),
        Status: z.string().nullish(),
        Ports: z.array(z.unknown()).nullish(),
        NetworkSettings: z
          .object({ Networks: z.record(z.string(), Endpoint.nullable()).nullish() })
          .nullish(),
      }),
    )
    .nullish(),
);
type Listed = NonNullable<z.infer<typeof ContainerList>>[number];

/** `requestedAt` is when the list was asked for. */
export function summaryOf(listed: Listed, requestedAt: number): ContainerSummary {
  const status = listed.Status ?? '';
  const state = stateOf(listed.State ?? '');
  const maxAgeMs = maxAgeOf(status);
  // Their order varies from list to list.
  const ports = listed.Ports?.map((port) => JSON.stringify(port)).toSorted();
  return {
    state,
    health: state === 'running' ? health.parse(HEALTH.exec(status)?.[1] ?? null) : null,
    startedOrFinishedAfter: maxAgeMs === null ? null : requestedAt - maxAgeMs,
    digest: JSON.stringify([listed.Names, status.replace(AGE, ''), ports, listed.NetworkSettings?.Networks]),
  };
}

/** The engine rounds an age down, to a whole number of its unit. */
function maxAgeOf(status: string): number | null {
  const [, count = '1', unit] = AGE.exec(status) ?? [];
  // Months and years are too coarse to show a restart.
  if (!unit || unit === 'month' || unit === 'year') return null;
  return ms(`${Number(count) + 1} ${unit}` as StringValue) + AGE_MARGIN_MS;
}
