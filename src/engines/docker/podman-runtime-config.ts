// A Podman container's OCI config file, which has settings that no API call returns. Podman writes it at each start.
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { listOf, parseJson } from '../reply-schemas.js';
import { readTarEntries } from '../tar.js';
import type { DockerApi } from './client.js';

const texts = listOf(z.string());
const Device = z.object({
  type: z.string().optional(),
  major: z.number().optional(),
  minor: z.number().optional(),
});
const DeviceRule = Device.extend({ allow: z.boolean(), access: z.string().optional() });
export type DeviceRule = z.infer<typeof DeviceRule>;

const RuntimeConfig = z.object({
  mounts: listOf(z.object({ source: z.string().optional(), destination: z.string(), options: texts })),
  linux: z.object({
    sysctl: z.record(z.string(), z.string()).default({}),
    namespaces: listOf(z.object({ type: z.string() })),
    maskedPaths: texts,
    readonlyPaths: texts,
    devices: listOf(Device),
    resources: z.object({ devices: listOf(DeviceRule) }).optional(),
  }),
});
export type RuntimeConfig = z.infer<typeof RuntimeConfig>;

/** Podman masks these by default, or makes them read-only. Those that depend on its version are left out. */
const PROTECTED_PATHS = [
  ...'acpi asound bus fs irq kcore keys scsi sys sysrq-trigger timer_list'
    .split(' ')
    .map((name) => `/proc/${name}`),
  '/sys/firmware',
  '/sys/fs/selinux',
];

const parse = (content: string): RuntimeConfig | undefined =>
  RuntimeConfig.safeParse(parseJson(content)).data;

/** Undefined unless Podman is on this machine, and this process may read its storage. */
export async function readRuntimeConfigFile(path: string): Promise<RuntimeConfig | undefined> {
  return parse(await readFile(path, 'utf8').catch(() => ''));
}

/** From a container that has the file's directory mounted at `directory`. */
export async function copyRuntimeConfig(
  api: DockerApi,
  container: string,
  directory: string,
  path: string,
): Promise<RuntimeConfig | undefined> {
  const query = { path: posix.join(directory, posix.basename(path)) };
  const archive = api.stream((docker) => docker.getContainer(container).getArchive(query));
  for await (const { content } of readTarEntries(archive)) return parse(await text(content));
  return undefined;
}

export function unmaskedPathsOf({ linux: { maskedPaths, readonlyPaths } }: RuntimeConfig): string[] {
  return PROTECTED_PATHS.filter((path) => !maskedPaths.includes(path) && !readonlyPaths.includes(path));
}

/** Without the rule that comes with each `--device`. */
export function deviceRulesOf({ linux: { devices, resources } }: RuntimeConfig): DeviceRule[] {
  const isOfDevice = (rule: DeviceRule): boolean =>
    devices.some(
      ({ type, major, minor }) => type === rule.type && major === rule.major && minor === rule.minor,
    );
  return resources?.devices.filter((rule) => rule.allow && !isOfDevice(rule)) ?? [];
}
