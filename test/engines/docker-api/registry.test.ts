import { expect, test } from 'vitest';
import { onEachEngine, type TestEngine } from '../../support/engines.js';
import { eventually, startPortolan } from '../../support/portolan.js';

const WAYS: Record<
  string,
  (engine: TestEngine, aside: string, step: () => Promise<unknown>) => Promise<unknown>
> = {
  async 'removed and run again'(engine, _, step) {
    await engine.remove('web');
    await step();
    await engine.create('web');
  },
  async 'made under a temporary name and renamed, as Compose does'(engine, aside, step) {
    await engine.create(aside);
    await step();
    await engine.remove('web');
    await step();
    await engine.rename(aside, 'web');
  },
  async 'set aside first, as Compose 1 does'(engine, aside, step) {
    await engine.rename('web', aside);
    await step();
    await engine.create('web');
    await step();
    await engine.remove(aside);
  },
};

const FIELDS = 'id name description linkedProjects sandboxStrategyOverride presence containerName';

onEachEngine((open) => {
  test.each(Object.keys(WAYS))('a registration survives a container that is %s', async (way) => {
    const engine = await open();
    let containerId = await engine.create('web');
    let server = await startPortolan([engine]);
    await server.update('web', {
      name: 'site',
      description: 'Front',
      linkProjects: ['shop'],
      sandboxStrategy: 'NONE',
    });
    const registered = await server.container('web', FIELDS);

    for (const pace of ['step by step', 'at once', 'while the server is down']) {
      if (pace === 'while the server is down') await server.stop();
      await WAYS[way](
        engine,
        `${containerId.slice(0, 12)}_web`,
        async () => pace === 'step by step' && server.refresh(engine.endpoint),
      );
      if (pace === 'while the server is down')
        server = await startPortolan([engine], { dataDir: server.dataDir });
      containerId = (await engine.call('GET', '/containers/web/json')).Id;
      await eventually(() => server.list('containers', `${FIELDS} containerId`)).toEqual([
        { ...registered, containerId },
      ]);
    }
  });

  test('a registration stays with a container that is renamed, and not with its old name', async () => {
    const engine = await open();
    const containerId = await engine.create('web');
    const server = await startPortolan([engine]);
    await server.update('web', { name: 'site' });
    await engine.rename('web', 'web-old');
    await engine.create('web');
    await eventually(() => server.container('web', 'name')).toEqual({ name: null });
    expect(await server.container('local/site', 'containerId containerName')).toEqual({
      containerId,
      containerName: 'web-old',
    });
  });
});
