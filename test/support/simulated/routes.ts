// The part of Docker's API that Portolan and the tests call. A route that returns nothing answers 204.
import { containerInspect, containerSummary, imageSummary, statsReply, type ApiVersion } from './replies.js';
import { refuse, type World } from './world.js';

interface Call {
  world: World;
  version: ApiVersion;
  ref: string;
  query: URLSearchParams;
  body: any;
}

function hasLabels(labels: Record<string, string>, query: URLSearchParams) {
  const present = Object.entries(labels ?? {}).flatMap(([name, value]) => [name, `${name}=${value}`]);
  return (JSON.parse(query.get('filters') ?? '{}').label ?? []).every((each) => present.includes(each));
}

const ROUTES: Record<string, (call: Call) => unknown> = {
  'GET /containers/json': ({ world, query }) =>
    [...world.containers.values()]
      .filter(({ state }) => query.has('all') || state.Pid)
      .filter(({ config }) => hasLabels(config.Labels, query))
      .map(containerSummary),
  'GET /containers/*/json': ({ world, ref, version }) =>
    containerInspect(world, world.container(ref), version),
  'POST /containers/create': ({ world, query, body }) => ({ Id: world.create(query.get('name')!, body).id }),
  'POST /containers/*/start': ({ world, ref }) => world.start(ref),
  'POST /containers/*/stop': ({ world, ref }) => world.stop(ref),
  'POST /containers/*/restart': ({ world, ref }) => world.restart(ref),
  'GET /containers/*/stats': ({ world, ref }) => statsReply(world.container(ref)),
  'POST /containers/*/kill': ({ world, ref }) => world.stop(ref),
  'POST /containers/*/pause': ({ world, ref }) => world.pause(ref),
  'POST /containers/*/unpause': ({ world, ref }) => world.unpause(ref),
  'POST /containers/*/rename': ({ world, ref, query }) => world.rename(ref, query.get('name')!),
  'DELETE /containers/*': ({ world, ref }) => world.remove(ref),

  'GET /images/json': ({ world, version }) =>
    [...world.images.values()].map((image) => imageSummary(image, version)),
  'GET /images/*/json': ({ world, ref }) => world.image(ref),
  'POST /images/*/tag': ({ world, ref, query }) =>
    world.tagImage(ref, `${query.get('repo')}:${query.get('tag')}`),
  'DELETE /images/*': ({ world, ref, query }) => {
    const { Id, RepoTags } = world.image(ref);
    const isUsed = [...world.containers.values()].some(({ imageId }) => imageId === Id);
    if (isUsed && RepoTags.length < 2 && !query.has('force'))
      refuse(409, `${ref} is being used by a container`);
    world.removeImage(ref);
  },

  'GET /volumes': ({ world }) => ({ Volumes: [...world.volumes.values()], Warnings: null }),
  'GET /volumes/*': ({ world, ref }) => world.volumes.get(ref) ?? refuse(404, `get ${ref}: no such volume`),
  'POST /volumes/create': ({ world, body }) => world.createVolume(body),
  'DELETE /volumes/*': ({ world, ref }) => world.removeVolume(ref),

  'GET /networks': ({ world }) => [...world.networks.values()],
  'GET /networks/*': ({ world, ref }) => world.network(ref),
  'POST /networks/create': ({ world, body }) => world.createNetwork(body),
  'POST /networks/*/connect': ({ world, ref, body }) =>
    world.connect(ref, body.Container, body.EndpointConfig?.Aliases),
  'POST /networks/*/disconnect': ({ world, ref, body }) => world.disconnect(ref, body.Container),
  'DELETE /networks/*': ({ world, ref }) => world.removeNetwork(ref),
};

const PATTERNS = Object.entries(ROUTES).map(
  ([route, answer]) => [new RegExp(`^${route.replace('*', '(.+)')}$`), answer] as const,
);

export function findRoute(line: string) {
  for (const [pattern, answer] of PATTERNS) {
    const match = pattern.exec(line);
    if (match) return { answer, ref: decodeURIComponent(match[1] ?? '') };
  }
  return undefined;
}
