import { expect, test, vi } from 'vitest';
import { TRANSPORTS } from '../support/client.js';
import { eventually, startPortolan, UPDATE, type Portolan } from '../support/portolan.js';
import { Replica } from '../support/replica.js';
import { holdUntil } from '../support/simulated/faults.js';
import { simulate } from '../support/simulated/start.js';

async function sampleOf({ url, tokens }: Portolan, series: string) {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${tokens!.read}` } });
  const [, value] = new RegExp(`^portolan_${series} (.*)$`, 'm').exec(await response.text()) ?? [];
  return Number(value);
}

test('metrics need a token', async () => {
  const { url } = await startPortolan();
  const response = await fetch(`${url}/metrics`, { headers: { authorization: 'Bearer wrong' } });
  expect([response.status, await response.text()]).toEqual([401, expect.not.stringContaining('portolan_')]);
});

test("metrics count resources and changelog entries, and track a runtime's lag and connection", async () => {
  const engine = await simulate();
  for (const name of ['a', 'b']) engine.world.run(name);
  const server = await startPortolan([engine]);
  const lag = () => sampleOf(server, 'runtime_lag_seconds{.*engine_type="docker",host="here"}');
  const isIn = (state: string) => sampleOf(server, `runtime_connection{.*state="${state}"}`);
  expect(await sampleOf(server, 'resources{type="container-instance"}')).toBe(2);
  expect(await sampleOf(server, 'log_entries')).toBe(
    (await server.client.query('{ history { totalCount } }')).history.totalCount,
  );
  expect([await lag(), await isIn('live'), await isIn('unreachable')]).toEqual([0, 1, 0]);

  let release = () => {};
  engine.inject(/containers\/\w+\/json/, holdUntil(new Promise<void>((resolve) => (release = resolve))), 1);
  engine.world.pause('a');
  await eventually(lag).toBeGreaterThan(0.1);
  release();
  await eventually(lag).toBe(0);

  await engine.stop();
  await eventually(async () => [await isIn('live'), await isIn('unreachable')]).toEqual([0, 1]);
});

test.each(TRANSPORTS)('subscribers and requests are counted over %s', async (transport) => {
  const server = await startPortolan();
  const stream = new Replica().follow(server.client, transport);
  await eventually(() => sampleOf(server, 'subscribers')).toBe(1);
  stream.close();
  await eventually(() => sampleOf(server, 'subscribers')).toBe(0);

  await server.client.subscribe('{ revision }', {}, transport).untilEnded();
  await server.client.subscribe(UPDATE, { input: { ref: 'nothing' } }, transport).untilEnded();
  for (const labels of ['operation="query",outcome="ok"', 'operation="mutation",outcome="error"'])
    expect(await sampleOf(server, `request_duration_seconds_count{${labels}}`)).toBe(1);
});

test('a server whose writes fail is not ready, until they succeed', async () => {
  const server = await startPortolan();
  const readiness = async () => {
    const response = await fetch(`${server.url}/readyz`);
    return [response.status, (await response.text()).trim(), await sampleOf(server, 'database_up')];
  };
  const append = vi.spyOn(server.changelog.store, 'append').mockRejectedValue(new Error('disk is full'));
  await expect(server.add({ tool: { requirements: [{ command: 'git' }] } })).rejects.toThrow('INTERNAL');
  expect(await readiness()).toEqual([503, 'disk is full', 0]);
  append.mockRestore();
  expect(await readiness()).toEqual([200, 'ready', 1]);
});

test('a full disk ends no connection to an engine, and the graph catches up afterwards', async () => {
  const engine = await simulate();
  const server = await startPortolan([engine]);
  const append = vi.spyOn(server.changelog.store, 'append').mockRejectedValue(new Error('disk is full'));
  engine.world.run('web');
  await eventually(() => append.mock.calls.length).toBeGreaterThan(3);
  append.mockRestore();
  await eventually(() => sampleOf(server, 'resources{type="container-instance"}')).toBe(1);
  expect(engine.requests.filter(({ line }) => line === 'GET /events')).toHaveLength(1);
});
