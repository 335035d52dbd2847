import bytes from 'bytes';
import type { EngineType, ResourceType } from '../api/generated.js';
import type { Runtime } from '../api/replica.js';

export const TYPE_NAMES: Readonly<Record<ResourceType, string>> = {
  CONTAINER_RUNTIME: 'runtime',
  CONTAINER_IMAGE: 'image',
  CONTAINER_INSTANCE: 'container',
  CONTAINER_MOUNT: 'mount',
  CONTAINER_PORT: 'port',
  CONTAINER_EXEC_ENV: 'environment',
  CONTAINER_VOLUME: 'volume',
  CONTAINER_NETWORK: 'network',
  EXECUTABLE: 'executable',
  FS_DIRECTORY: 'directory',
  FS_FILE: 'file',
  DIRECTORY: 'shared directory',
  FILE: 'shared file',
  TOOL: 'tool',
};

const ENGINE_NAMES: Readonly<Record<EngineType, string>> = {
  DOCKER: 'Docker',
  PODMAN: 'Podman',
  CONTAINERD: 'containerd',
  CRI_O: 'CRI-O',
  LXD: 'LXD',
  LXC: 'LXC',
  OTHER: 'Other engine',
};

export function engineNameOf({ engineType, engineName }: Runtime): string {
  return engineType === 'CRI_O' && engineName !== 'cri-o' ? engineName : ENGINE_NAMES[engineType];
}

export function runtimeName(runtime: Runtime | undefined): string {
  return runtime ? `${engineNameOf(runtime)} on ${runtime.host}` : '';
}

/** `OUT_OF_MEMORY` and `engine_type` as plain words. */
export const wordsOf = (name: string): string => name.toLowerCase().replaceAll('_', ' ');

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export const formatBytes = (count: number): string =>
  bytes(count, { unitSeparator: ' ', decimalPlaces: 1 }) ?? '';

export function textOf(value: unknown): string {
  if (value === null || value === undefined || value === '') return '–';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
