// Random containers with mounts, and a naive model of what each path in them is.
import fc from 'fast-check';
import { mountAt } from './rows.js';

const segments = (path: string) => path.split('/').filter(Boolean);

/** `a` and `ab` are there to catch a comparison of text in place of segments. */
const pathOf = (minLength: number, maxLength: number) =>
  fc.array(fc.constantFrom('a', 'ab', 'b'), { minLength, maxLength }).map((names) => `/${names.join('/')}`);

export const hostPath = pathOf(0, 3);

export const mounts = fc
  .uniqueArray(
    fc.tuple(pathOf(1, 2), fc.oneof(pathOf(0, 2), fc.constantFrom('v1', 'v2', 'tmpfs')), fc.boolean()),
    {
      maxLength: 4,
      selector: ([target]) => target,
    },
  )
  .map((all) => all.map(([target, source, readOnly]) => mountAt(target, source, { readOnly })));

export const VOLUMES = [
  { volumeName: 'v1', backingPath: null },
  { volumeName: 'v2', backingPath: '/a' },
].map((facts) => ({
  localName: facts.volumeName,
  facts: { ...facts, driver: 'local', mountPoint: null, dataPath: null, scope: 'local' as const, labels: {} },
}));

export function allPaths(depth: number): string[] {
  return depth === 0
    ? ['/']
    : [
        '/',
        ...['a', 'ab', 'b'].flatMap((name) =>
          allPaths(depth - 1).map((rest) => `/${name}${rest}`.replace(/\/$/, '')),
        ),
      ];
}

/** Walks down the path, and switches at each mount point that it passes, as the kernel does. */
export function storageInModel(all: ReturnType<typeof mountAt>[], host: string, path: string) {
  let found: { space: string; names: string[]; readOnly: boolean } | null = null;
  let walked = '';
  for (const name of segments(path)) {
    walked += `/${name}`;
    found?.names.push(name);
    const mount = all.find(({ target }) => target === walked);
    if (!mount) continue;
    const source = mount.source === 'v2' ? '/a' : mount.source;
    const [space, names] = source === 'v1' ? [`volume on ${host}`, []] : [host, segments(source)];
    found = source === 'tmpfs' ? null : { space, names, readOnly: mount.readOnly };
  }
  return found && { place: `${found.space} /${found.names.join('/')}`, readOnly: found.readOnly };
}
