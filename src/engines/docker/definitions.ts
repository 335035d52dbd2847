// What a snapshot keeps of a container's networks and pod, to create them again.
import { z } from 'zod';
import { listOf, optionalText } from '../reply-schemas.js';
import type { PodmanInspect } from './podman-inspect.js';

export interface NetworkDefinition {
  readonly id: string;
  readonly name: string;
  /** The requests that create it: with its subnets, and with any that are free. */
  readonly requests: readonly [exact: object, fallback: object];
}

export const Pod = z.object({
  Id: z.string(),
  Name: z.string(),
  Hostname: optionalText,
  Labels: z.record(z.string(), z.string()).nullish(),
  CreateCommand: listOf(z.string()),
  ExitPolicy: optionalText,
  RestartPolicy: optionalText,
  CreateCgroup: z.boolean().optional(),
  InfraContainerID: optionalText,
  SharedNamespaces: listOf(z.string()),
  Containers: listOf(z.object({ Id: z.string(), Name: z.string() })),
  cpu_period: z.number().optional(),
  cpu_quota: z.number().optional(),
  cpu_shares: z.number().optional(),
  cpuset_cpus: z.string().optional(),
  memory_limit: z.number().optional(),
});
export type Pod = z.infer<typeof Pod>;

export interface PodDefinition {
  readonly pod: Pod;
  readonly infra: PodmanInspect | null;
}
