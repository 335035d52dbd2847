// A web shop as Compose would run it.
import type { World } from './world.js';

const publish = (ports: Record<number, number>) =>
  Object.fromEntries(
    Object.entries(ports).map(([inner, outer]) => [`${inner}/tcp`, [{ HostPort: String(outer) }]]),
  );

const SERVICES = {
  proxy: {
    Image: 'nginx:1.27',
    networks: ['front'],
    ports: { 80: 8080 },
    Binds: ['/srv/shop/nginx.conf:/etc/nginx/nginx.conf:ro'],
  },
  web: { Image: 'node:22', networks: ['front'], ports: { 5173: 5173 }, Binds: ['/srv/shop/web:/app'] },
  api: {
    Image: 'node:22',
    networks: ['front', 'back'],
    ports: {},
    Binds: ['/srv/shop/api:/app', 'shop_uploads:/uploads'],
  },
  worker: { Image: 'python:3.12', networks: ['back'], ports: {}, Binds: ['shop_uploads:/uploads:ro'] },
  db: {
    Image: 'postgres:16',
    networks: ['back'],
    ports: { 5432: 5432 },
    Binds: ['shop_db:/var/lib/postgresql/data'],
  },
  cache: { Image: 'redis:7', networks: ['back'], ports: {}, Binds: [] },
};

export const labelsOf = (service: string) => ({
  'com.docker.compose.project': 'shop',
  'com.docker.compose.service': service,
  simulated: 'true',
});

export function createShopStack(world: World) {
  for (const tag of new Set(Object.values(SERVICES).map(({ Image }) => Image)))
    world.addImage(tag, { Size: 180_000_000 });
  for (const name of ['front', 'back']) world.createNetwork({ Name: `shop_${name}` });
  for (const [service, { Image, networks, ports, Binds }] of Object.entries(SERVICES)) {
    const { id } = world.run(`shop-${service}-1`, {
      Image,
      Labels: labelsOf(service),
      Env: ['NODE_ENV=production', 'DATABASE_PASSWORD=simulated'],
      HostConfig: { Binds, PortBindings: publish(ports), NetworkMode: `shop_${networks[0]}` },
    });
    for (const name of networks) world.connect(`shop_${name}`, id, [service]);
  }
  world.setHealth('shop-db-1', 'healthy');
}
