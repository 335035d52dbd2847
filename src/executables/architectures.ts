import { architectureOf } from '../engines/readings.js';
import type { LocalHost } from '../engines/local-host.js';
import { nullIfUnreadable } from '../model/errors.js';

const ALSO_RUNS: Readonly<Record<string, string>> = { amd64: '386', arm64: 'arm' };
const QEMU_NAMES: Readonly<Record<string, string>> = {
  amd64: 'x86_64',
  386: 'i386',
  arm64: 'aarch64',
  loong64: 'loongarch64',
};

export function runsNatively(machine: string, architecture: string): boolean {
  return machine === architecture || ALSO_RUNS[machine] === architecture;
}

/** Natively, or through an emulator that the kernel has been given. */
export async function runsOnThisHost({ files }: LocalHost, architecture: string): Promise<boolean> {
  if (
    runsNatively(
      architectureOf(process.arch.replace('ppc64', 'ppc64le').replace('ia32', '386')),
      architecture,
    )
  )
    return true;
  const emulators = [
    `qemu-${QEMU_NAMES[architecture] ?? architecture}`,
    ...(architecture === 'amd64' ? ['rosetta'] : []),
  ];
  const found = emulators.map((name) =>
    files.stat(`/proc/sys/fs/binfmt_misc/${name}`).catch(nullIfUnreadable),
  );
  return (await Promise.all(found)).some(Boolean);
}
