import { linkedResourceOfType } from '../../graph/traversal.js';
import { MountType, Propagation } from '../enums.js';
import { MountRef, VolumeRef } from '../refs.js';
import { containerField, fact, implementResource } from './resource-fields.js';

implementResource(
  MountRef,
  'container-mount',
  (t) => ({
    mountType: t.field({ type: MountType, ...fact('mountType', 'What is mounted.') }),
    source: t.string(fact('source', "A host path, a volume's name, or `tmpfs`.")),
    subpath: t.string({
      nullable: true,
      ...fact('subpath', 'The part of the volume that is mounted, where it is not all.'),
    }),
    target: t.string(fact('target', 'The path in the container.')),
    readOnly: t.boolean(fact('readOnly', 'True where the container cannot write to it.')),
    propagation: t.field({
      type: Propagation,
      nullable: true,
      ...fact('propagation', 'Set on bind mounts.'),
    }),
    volume: t.field({
      type: VolumeRef,
      nullable: true,
      description: 'The volume that is mounted, if it is one.',
      resolve: (mount, _, { graph }) => linkedResourceOfType(graph, mount, 'container-volume'),
    }),
  }),
  [containerField],
);
