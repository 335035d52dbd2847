// Creates and removes helper containers.
import { HELPER_LABEL, HELPER_LIBRARY_PATH, type HelperSpec } from '../snapshot-driver.js';
import { LONG_CALL, type DockerApi } from './client.js';
import { withBody } from './dockerode.js';
import type { Dialect } from './handshake.js';
import { removeContainer } from './lifecycle.js';
import { createOnPodman } from './podman-spec.js';

/** Without SYS_ADMIN, the kernel hides the overlay's `trusted.*` attributes. */
const CAPABILITIES = ['SYS_ADMIN', 'MKNOD', 'SETFCAP', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID'];

export type HelperContainer = Omit<HelperSpec, 'readProgram'> & { readonly argv: readonly string[] };

export const mountPathOf = (index: number): string => `/mnt/${index}`;

export async function createHelper(api: DockerApi, dialect: Dialect, helper: HelperContainer): Promise<void> {
  if (dialect.podman) await createOnPodman(api, podmanSpecOf(helper));
  else
    await api.send(
      (docker) => docker.createContainer(withBody(dockerRequestOf(helper), { name: helper.name })),
      LONG_CALL,
    );
}

function dockerRequestOf({ name, image, argv, sources, hasDefaultUsers }: HelperContainer): object {
  return {
    Image: image,
    Entrypoint: argv,
    Env: [`LD_LIBRARY_PATH=${HELPER_LIBRARY_PATH}`],
    User: '0',
    Labels: { [HELPER_LABEL]: name },
    Healthcheck: { Test: ['NONE'] },
    OpenStdin: true,
    StdinOnce: true,
    NetworkDisabled: true,
    HostConfig: {
      NetworkMode: 'none',
      LogConfig: { Type: 'none' },
      SecurityOpt: ['label=disable'],
      CapAdd: CAPABILITIES,
      ...(!hasDefaultUsers && { UsernsMode: 'host', PidMode: 'host' }),
      Mounts: sources.map((source, index) => ({
        Target: mountPathOf(index),
        // Without NoCopy, an empty volume would be filled from the image.
        ...('volume' in source
          ? { Type: 'volume', Source: source.volume, VolumeOptions: { NoCopy: true } }
          : { Type: 'bind', Source: source.directory }),
      })),
    },
  };
}

/** Podman's Docker API would create a missing directory. */
function podmanSpecOf({ name, image, argv, sources, hasDefaultUsers }: HelperContainer): object {
  return {
    name,
    image,
    entrypoint: argv,
    env: { LD_LIBRARY_PATH: HELPER_LIBRARY_PATH },
    user: '0',
    labels: { [HELPER_LABEL]: name },
    healthconfig: { Test: ['NONE'] },
    stdin: true,
    netns: { nsmode: 'none' },
    log_configuration: { driver: 'none' },
    selinux_opts: ['disable'],
    cap_add: CAPABILITIES,
    image_volume_mode: 'ignore',
    ...(!hasDefaultUsers && { userns: { nsmode: 'host' }, pidns: { nsmode: 'host' } }),
    volumes: sources.flatMap((source, index) =>
      'volume' in source ? [{ Name: source.volume, Dest: mountPathOf(index), Options: ['nocopy'] }] : [],
    ),
    mounts: sources.flatMap((source, index) =>
      'directory' in source
        ? [{ type: 'bind', source: source.directory, destination: mountPathOf(index), options: ['rbind'] }]
        : [],
    ),
  };
}

/** On Docker, also the volumes that its image declared. Podman made none, and would remove an anonymous source. */
export function removeHelper(api: DockerApi, dialect: Dialect, name: string): Promise<void> {
  return removeContainer(api, dialect, name, { withAnonymousVolumes: !dialect.podman });
}
