import {
  readDiskUsage,
  type DiskCategory,
  type DiskItem,
  type DiskTotal,
} from '../../containers/disk-usage.js';
import { checkMaxAge } from '../../executables/finder.js';
import { PortolanError } from '../../model/errors.js';
import { parseId } from '../../model/ids.js';
import { isStoredByEngine } from '../../snapshots/records.js';
import { readStoredBytes } from '../../snapshots/stored-bytes.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { callsEngine } from '../engine-fields.js';
import { defineEnum } from '../enums.js';
import { maxAgeArg } from '../executables/executable.js';
import { connectionOf, cursorAt, pageArgs, parsePageArgs, type Page } from '../pagination.js';
import { ContainerRef, ResourceRef, RuntimeRef } from '../refs.js';

type DiskPage = Page<DiskItem> & { readonly readTotals: () => Promise<DiskTotal[]> };

const byteCount = (description: string) => ({ type: 'ByteCount', nullable: true, description }) as const;

const ItemRef = builder.objectRef<DiskItem>('DiskUsage').implement({
  description: 'What one image, container or volume takes on disk.',
  fields: (t) => ({
    resource: t.expose('resource', { type: ResourceRef, description: 'The image, container or volume.' }),
    totalBytes: t.expose(
      'totalBytes',
      byteCount("An image's includes the layers that it shares. A container's is its writable layer."),
    ),
    ownBytes: t.expose(
      'ownBytes',
      byteCount('What removing it would free. The rest of `totalBytes` is shared.'),
    ),
    inUse: t.exposeBoolean('inUse', {
      description: 'A container runs or is paused. An image or volume has a container, in any state.',
    }),
    usedBy: t.expose('usedBy', { type: [ContainerRef], description: "An image's or volume's containers." }),
    problem: t.exposeString('problem', { nullable: true, description: 'Why `totalBytes` is null.' }),
  }),
});

const Category = defineEnum<DiskCategory>('DiskCategory', 'What takes disk space.', {
  images: 'Images, with each shared layer counted once.',
  containers: "Containers' writable layers, without their logs.",
  volumes: 'Volumes.',
  build_cache: "The engine's build cache.",
  snapshots: "Portolan's own snapshots, in the data directory of the server that answers.",
});

const TotalRef = builder.objectRef<DiskTotal>('DiskTotal').implement({
  description: 'One line of `docker system df`.',
  fields: (t) => ({
    category: t.expose('category', { type: Category, description: 'What it sums up.' }),
    runtime: t.expose('runtime', { type: RuntimeRef, nullable: true, description: 'Null for snapshots.' }),
    count: t.exposeInt('count', { description: 'How many there are.' }),
    totalBytes: t.expose('totalBytes', byteCount('What they take together.')),
    reclaimableBytes: t.expose(
      'reclaimableBytes',
      byteCount('The `ownBytes` of those that are not in use. Null for snapshots.'),
    ),
    measuredAt: t.expose('measuredAt', {
      type: 'DateTime',
      nullable: true,
      description: 'Null where its engine failed.',
    }),
    problem: t.exposeString('problem', {
      nullable: true,
      description: 'Why `totalBytes` is null, or leaves something out.',
    }),
  }),
});

const DiskConnection = connectionOf(ItemRef);

builder.objectField(DiskConnection, 'totals', (t) =>
  t.field({
    type: [TotalRef],
    description:
      'The sums of the whole list for each runtime and, without `runtimeId`, that of the snapshots.',
    resolve: (page) => (page as DiskPage).readTotals(),
  }),
);

async function readSnapshotTotal({ sandboxes: { context }, catalog }: Context): Promise<DiskTotal> {
  const own = context.records.readySnapshots();
  const [elsewhere, inEngines] = [
    catalog.readySnapshots().length - own.length,
    own.filter(({ domains }) => domains.some(isStoredByEngine)).length,
  ];
  const omissions = [
    elsewhere > 0 && `The ${elsewhere} that other servers store are not counted.`,
    inEngines > 0 && `What engines store of ${inEngines} of them is not counted.`,
  ];
  return {
    category: 'snapshots',
    runtime: null,
    count: own.length,
    totalBytes: await readStoredBytes(context),
    reclaimableBytes: null,
    measuredAt: new Date().toISOString(),
    problem: omissions.filter(Boolean).join(' ') || null,
  };
}

/** Sorts as text: the largest first, and those of unknown size last. */
const sortKeyOf = ({ totalBytes, resource }: DiskItem): string =>
  `${String(Number.MAX_SAFE_INTEGER - 1 - (totalBytes ?? -1)).padStart(16, '0')} ${resource.id}`;

builder.queryField('diskUsage', (t) =>
  t.field({
    type: DiskConnection,
    description:
      'Images, containers and volumes, largest first. The engines measure them when asked, which can take long.',
    args: {
      runtimeId: t.arg.id({ description: 'Only those of this runtime.' }),
      ...maxAgeArg(t.arg),
      ...pageArgs(t.arg),
    },
    extensions: callsEngine(),
    async resolve(_, args, context): Promise<DiskPage> {
      const { graph, disk, limits } = context;
      const { size, afterKey = '' } = parsePageArgs(args, 'size', limits);
      const options = { maxAgeSeconds: checkMaxAge(args.maxAgeSeconds), isLaterPage: afterKey !== '' };
      const runtimeId = args.runtimeId == null ? undefined : parseId(args.runtimeId, 'runtimeId');
      const runtimes = graph.ofType('container-runtime').filter(({ id }) => id === (runtimeId ?? id));
      if (runtimeId && runtimes.length === 0)
        throw new PortolanError('NOT_FOUND', `There is no runtime ${runtimeId}.`, { field: 'runtimeId' });

      const reports = await Promise.all(
        runtimes.map((runtime) => readDiskUsage(disk, graph, runtime, options)),
      );
      const all = reports.flatMap(({ items }) => items.map((item) => ({ item, key: sortKeyOf(item) })));
      const ahead = all.filter(({ key }) => key > afterKey).toSorted((a, b) => (a.key < b.key ? -1 : 1));
      return {
        nodes: ahead.slice(0, size).map(({ item }) => item),
        cursorOf: (item) => cursorAt('size', sortKeyOf(item)),
        hasNextPage: ahead.length > size,
        hasPreviousPage: ahead.length < all.length,
        totalCount: () => all.length,
        readTotals: async () => [
          ...reports.flatMap(({ totals }) => totals),
          ...(runtimeId ? [] : [await readSnapshotTotal(context)]),
        ],
      };
    },
  }),
);
