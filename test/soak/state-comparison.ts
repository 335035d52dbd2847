// The engine's state and the graph's, in one format. The engine's side uses none of Portolan's code.
import { expect } from 'vitest';
import type { Client } from '../support/client.js';
import type { TestEngine } from '../support/engines.js';

const sorted = (lines: unknown[]) => lines.map((line) => JSON.stringify(line)).toSorted();

async function readEngineState(engine: TestEngine) {
  const get = (path: string) => engine.call('GET', path);
  const networks: string[] = (await get('/networks')).map(({ Name }) => Name);
  const listed: any[] = await get('/containers/json?all=true');
  const containers = await Promise.all(listed.map(({ Id }) => get(`/containers/${Id}/json`)));
  return {
    runtimes: [{ connection: 'LIVE', notices: [] }],
    networks: sorted(networks),
    volumes: sorted(((await get('/volumes')).Volumes ?? []).map(({ Name }) => Name)),
    images: sorted((await get('/images/json')).map(({ Id, RepoTags }) => [Id, sorted(RepoTags)])),
    containers: sorted(
      containers.map(({ Id, Name, Image, State, Mounts, HostConfig, NetworkSettings }) => [
        [
          Id,
          Name.slice(1),
          'PRESENT',
          State.Status.replace('exited', 'stopped').toUpperCase(),
          State.Pid || null,
          Image,
        ],
        sorted(Mounts.map((mount) => [mount.Destination, !mount.RW, mount.Name ?? null])),
        sorted(
          Object.values<any>(State.Running ? NetworkSettings.Ports : (HostConfig.PortBindings ?? {}))
            .flatMap((bindings) => bindings ?? [])
            .map(({ HostPort }) => Number(HostPort) || null),
        ),
        sorted(
          Object.entries<any>(NetworkSettings.Networks)
            .filter(([name]) => networks.includes(name))
            .map(([name, { IPAddress }]) => [name, IPAddress ? [IPAddress] : []]),
        ),
      ]),
    ),
  };
}

const GRAPH = `{
  runtimes { connection notices }
  networks { nodes { networkName } }
  volumes { nodes { volumeName } }
  images { nodes { imageId tags } }
  containers { nodes {
    containerId containerName presence state pid
    image { imageId }
    mounts { target readOnly volume { volumeName } }
    ports { hostPort }
    networkAttachments { network { networkName } addresses }
  } }
}`;

async function readGraph(client: Client) {
  const { runtimes, networks, volumes, images, containers } = await client.query(GRAPH);
  return {
    runtimes,
    networks: sorted(networks.nodes.map(({ networkName }) => networkName)),
    volumes: sorted(volumes.nodes.map(({ volumeName }) => volumeName)),
    images: sorted(images.nodes.map(({ imageId, tags }) => [imageId, sorted(tags)])),
    containers: sorted(
      containers.nodes.map((each) => [
        [each.containerId, each.containerName, each.presence, each.state, each.pid, each.image?.imageId],
        sorted(
          each.mounts.map(({ target, readOnly, volume }) => [target, readOnly, volume?.volumeName ?? null]),
        ),
        sorted(each.ports.map(({ hostPort }) => hostPort)),
        sorted(each.networkAttachments.map(({ network, addresses }) => [network.networkName, addresses])),
      ]),
    ),
  };
}

export async function expectGraphMatchesEngine(client: Client, engine: TestEngine) {
  expect(await readGraph(client)).toEqual(await readEngineState(engine));
}
