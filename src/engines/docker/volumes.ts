import { z } from 'zod';
import type { VolumeFacts } from '../../model/facts.js';
import type { DockerApi } from './client.js';
import type { Dialect } from './handshake.js';
import { parseSource } from './mounts.js';
import { byText, labels, listOf, optionalText, scope } from '../shapes.js';

const Volume = z.object({
  Name: z.string(),
  Driver: z.string(),
  Mountpoint: optionalText,
  Scope: scope,
  Labels: labels,
  // Options can hold a share's password, so none is kept but for the path of a bind.
  Options: z.object({ o: optionalText, device: optionalText, mountpoint: optionalText }).nullish(),
});

const Volumes = z.object({ Volumes: listOf(Volume) });

export async function listVolumes(api: DockerApi, dialect: Dialect): Promise<VolumeFacts[]> {
  const reply = await api.json(Volumes, (docker) => docker.listVolumes());
  return reply.Volumes.toSorted(byText((volume) => volume.Name)).map((volume) => {
    const device = backingPathOf(volume);
    const { path: backingPath, ...shared } = device?.startsWith('/')
      ? parseSource(device, dialect)
      : { path: null };
    const isPlain = volume.Driver === 'local' && !volume.Options?.device && !dialect.desktop;
    return {
      volumeName: volume.Name,
      driver: volume.Driver,
      mountPoint: volume.Mountpoint,
      backingPath,
      ...shared,
      dataPath: backingPath ?? (isPlain ? volume.Mountpoint : null),
      scope: volume.Scope,
      labels: volume.Labels,
    };
  });
}

function backingPathOf({ Driver, Options }: z.infer<typeof Volume>): string | null | undefined {
  // This plugin keeps a volume in a host directory of the user's choice.
  if (Driver.startsWith('local-persist')) return Options?.mountpoint;
  const isBind = Options?.o?.split(',').some((option) => option === 'bind' || option === 'rbind');
  return Driver === 'local' && isBind ? Options?.device : null;
}
