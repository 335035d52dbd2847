// The OCI runtime specification, in which containerd and CRI-O both describe a container.
import { posix } from 'node:path';
import { z } from 'zod';
import type { ExecEnvFacts, MountFacts } from '../model/facts.js';
import { execEnvOf, mountOf, parseEnvironment, normalizeMounts } from './readings.js';
import { labels, listOf, optionalText } from './reply-schemas.js';

export const RuntimeSpec = z.object({
  hostname: optionalText,
  root: z.object({ path: z.string(), readonly: z.boolean().optional() }).nullish(),
  process: z
    .looseObject({
      env: listOf(z.string()),
      cwd: optionalText,
      terminal: z.boolean().optional(),
      user: z
        .looseObject({
          uid: z.number().optional(),
          gid: z.number().optional(),
          additionalGids: z.array(z.number()).nullish(),
        })
        .nullish(),
    })
    .nullish(),
  mounts: listOf(
    z.object({
      destination: z.string(),
      type: optionalText,
      source: optionalText,
      options: listOf(z.string()),
    }),
  ),
  annotations: labels,
  linux: z
    .object({
      mountLabel: optionalText,
      resources: z.object({ memory: z.object({ limit: z.number().nullish() }).nullish() }).nullish(),
    })
    .nullish(),
});
export type RuntimeSpec = z.infer<typeof RuntimeSpec>;

/** Clients write these for each container, in a directory that is named after its id. */
const GENERATED = /\/[\da-f]{64}\/(?:\w+\/)?(hosts|hostname|resolv\.conf|shm|\.containerenv)$/;

export function environmentOf(spec: RuntimeSpec | undefined): Map<string, string> {
  return parseEnvironment(spec?.process?.env ?? []);
}

export function execEnvFromSpec(spec: RuntimeSpec | undefined): ExecEnvFacts {
  const { uid = 0, gid = 0, additionalGids } = spec?.process?.user ?? {};
  return execEnvOf(environmentOf(spec), {
    user: uid || gid ? `${uid}:${gid}` : null,
    ...(uid !== 0 && additionalGids?.length && { extraGroups: additionalGids.map(String) }),
    workingDir: spec?.process?.cwd ?? null,
  });
}

export function mountsFromSpec(spec: RuntimeSpec | undefined): MountFacts[] {
  const all = (spec?.mounts ?? []).map(({ source, destination, type, options }) =>
    mountOf(source ?? '', destination, type ?? 'none', options),
  );
  return normalizeMounts(
    all.filter(({ source, target }) => GENERATED.exec(source)?.[1] !== posix.basename(target)),
  );
}

export function settingsFromSpec(spec: RuntimeSpec | undefined): {
  hostname: string | null;
  workingDir: string | null;
  readOnlyRoot: boolean;
  memoryLimitBytes?: number;
} {
  const limit = spec?.linux?.resources?.memory?.limit ?? 0;
  return {
    hostname: spec?.hostname ?? null,
    workingDir: spec?.process?.cwd ?? null,
    readOnlyRoot: spec?.root?.readonly ?? false,
    ...(limit > 0 && { memoryLimitBytes: limit }),
  };
}
