import { expect, test } from 'vitest';
import { ROOT, spawnServer } from '../support/cli.js';
import { eventually } from '../support/portolan.js';
import { simulate } from '../support/simulated/start.js';

const PARTS = {
  docker: /dist\/engines\/docker\/|node_modules\/docker/,
  containerd: /dist\/engines\/(containerd\/|cri\/|grpc)/,
  // dockerode would load it too.
  grpc: /node_modules\/@grpc/,
  lxd: /dist\/engines\/lx[cd]\//,
  postgresql: /postgresql|node_modules\/(pg|graphile|@prisma\/adapter-pg)/,
  mcp: /dist\/mcp\/|@modelcontextprotocol/,
  graphiql: /render-graphiql/,
};

test("the engines' clients, PostgreSQL, MCP and GraphiQL are loaded only when they are used", async () => {
  const env = { NODE_OPTIONS: `--import=${ROOT}test/support/report-modules.js` };
  const { child, output, url, add } = await spawnServer(['--no-auth'], undefined, { env });
  async function readLoadedParts() {
    output.stdout = '';
    child.kill('SIGUSR2');
    await eventually(() => output.stdout).toMatch(/\]\.\n/);
    return Object.keys(PARTS).filter((part) => PARTS[part].test(output.stdout.replaceAll(ROOT, '')));
  }
  expect(await readLoadedParts()).toEqual([]);

  await add({ containerRuntime: { engineType: 'DOCKER', socketPath: (await simulate()).socketPath } });
  await (await fetch(`${url}/graphql`, { headers: { accept: 'text/html' } })).text();
  await (await fetch(`${url}/mcp`, { method: 'POST' })).text();
  expect(await readLoadedParts()).toEqual(['docker', 'mcp', 'graphiql']);
});
