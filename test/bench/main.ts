// `npm run bench [NAME...]`: each line beside its baseline in one run, as the table of docs/performance.md.
import { benchLogs, benchUsage } from './control.js';
import { benchDocker } from './docker.js';
import { benchFanOut } from './fan-out.js';
import { benchFork } from './fork.js';
import { benchHang } from './hang.js';
import type { Result } from './harness.js';
import { benchIdle } from './idle.js';
import { benchPackages } from './packages.js';
import { benchPast } from './past.js';
import { benchHuge, benchScale } from './scale.js';
import { benchServers, benchTakeover } from './servers.js';
import { benchSnapshotScale } from './snapshot-scale.js';
import { benchSnapshot } from './snapshot.js';
import { benchStart } from './start.js';
import { benchTable } from './table.js';
import { benchWhere } from './where.js';

const BENCHES: Record<string, () => Promise<Result[]>> = {
  docker: benchDocker,
  idle: benchIdle,
  start: benchStart,
  hang: benchHang,
  'fan-out': benchFanOut,
  where: benchWhere,
  packages: benchPackages,
  past: benchPast,
  logs: benchLogs,
  usage: benchUsage,
  scale: benchScale,
  huge: benchHuge,
  snapshot: benchSnapshot,
  'snapshot-scale': benchSnapshotScale,
  fork: benchFork,
  table: benchTable,
  takeover: benchTakeover,
  servers: benchServers,
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHES);
const unknown = chosen.find((name) => !Object.hasOwn(BENCHES, name));
if (unknown) throw new Error(`There is no part ${unknown}. Choose from ${Object.keys(BENCHES).join(', ')}.`);

const short = (value: number) => (value < 10 ? Number(value.toPrecision(2)) : Math.round(value));

function rowOf({ work, baseline, target, goal, unit = 'ms' }: Result) {
  const ratio = work[1] / baseline[1];
  const verdict = (most?: number) => (most ? `${short(most)}, ${ratio <= most ? 'met' : '**missed**'}` : '');
  const cells = [work, baseline].flatMap(([name, value]) => [name, `${short(value)} ${unit}`]);
  return `| ${[...cells, short(ratio), verdict(target), verdict(goal)].join(' | ')} |`;
}

console.log(`| Work | Takes | Baseline | Takes | Ratio | Target | Goal |\n${'| --- '.repeat(7)}|`);
for (const name of chosen) for (const result of await BENCHES[name]()) console.log(rowOf(result));
