import { expect, test } from 'vitest';
import { searchOf } from '../../../src/web/containers/search.js';

const port = (hostPort: number, containerPort: number, more = {}) => ({
  hostIp: '0.0.0.0',
  hostPort,
  containerPort,
  protocol: 'TCP',
  ...more,
});
const container = (name: string, containerId: string, more: object) => ({
  __typename: 'ContainerInstance',
  id: name,
  displayName: name,
  containerName: name,
  containerId: containerId.padEnd(64, 'f'),
  ports: [],
  ...more,
});
const ANONYMOUS = '77aa11db'.padEnd(64, '3');
const CONTAINERS = [
  container('web-1', 'c0de9a41', { imageRef: 'nginx:1.27', ports: [port(8080, 80)] }),
  container('admin', 'beef', { ports: [port(18080, 8000, { hostIp: '127.0.0.1' })] }),
  container('dns', 'aaaa', { imageRef: 'dns:16', ports: [port(5353, 53, { protocol: 'UDP' })] }),
];
const ROWS = [
  ...CONTAINERS,
  { id: 'mount' },
  { id: 'volume', __typename: 'ContainerVolume', displayName: 'Photos', volumeName: 'Shop_Uploads' },
  { id: 'anonymous', __typename: 'ContainerVolume', displayName: ANONYMOUS, volumeName: ANONYMOUS },
  { id: 'network', __typename: 'ContainerNetwork', displayName: 'back', networkName: 'back' },
];
const LINKS = [
  ['web-1', 'CONTAINS', 'mount'],
  ['mount', 'REFERENCES', 'volume'],
  ['admin', 'REFERENCES', 'network'],
  ['dns', 'REFERENCES', 'network'],
  ['dns', 'REFERENCES', 'anonymous'],
].map(([fromId, linkKind, toId]) => ({ fromId, linkKind, toId }));
const graph: any = {
  get: (id: string) => ROWS.find((row) => row.id === id),
  linksFrom: (id: string) => LINKS.filter(({ fromId }) => fromId === id),
};

test.each([
  [
    ['web-1'],
    ['8080:80', '8080->80', '8080→80', ':8080', '8080:', ' 8080 -> 80 ', '8080 : 80', ': 8080', ':80'],
  ],
  [['web-1'], ['0.0.0.0:8080->80/TCP,', '[::]:8080->80/tcp', ':::8080->80/tcp', 'localhost:8080', '80/tcp']],
  [['web-1'], ['shop_uploads', ' UPLOADS ', 'photos', 'C0DE', '9a41', 'web-1 :8080', 'NGINX:1.27']],
  [['admin'], ['127.0.0.1:18080', 'back 8000']],
  [['dns'], ['5353:53/udp', '77aa', ':16']],
  [['admin', 'dns'], ['BACK']],
  [['web-1', 'admin'], ['8080']],
  [
    ['web-1', 'admin', 'dns'],
    ['', '  '],
  ],
  [[], ['80:8080', '8080:8000', '53/tcp', '10.0.0.1:18080', 'c0d', 'db', 'ffff0', 'back uploads', '(', '->']],
])('%j is found by %j', (names, searches) => {
  const found = (search: string) => CONTAINERS.filter(searchOf(graph, search) as any).map(({ id }) => id);
  expect(searches.map((search) => [search, found(search)])).toEqual(
    searches.map((search) => [search, names]),
  );
});
