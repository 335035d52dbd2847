// `npm run bench [NAME...]`: each line beside its baseline in one run, as the table of docs/performance.md.
import { benchServers, benchTakeover } from './servers.js';
import { benchLargeVolume, benchSnapshot } from './snapshot.js';
import { benchTable } from './table.js';
import { benchWhere } from './where.js';

const BENCHES = {
  where: benchWhere,
  snapshot: benchSnapshot,
  volume: benchLargeVolume,
  table: benchTable,
  takeover: benchTakeover,
  servers: benchServers,
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHES);

console.log('| Work | Takes | Baseline | Takes | Ratio |\n| --- | --- | --- | --- | --- |');
for (const name of chosen) {
  for (const { work, value, baseline, baselineValue, unit = 'ms' } of await BENCHES[name]()) {
    const amount = (each: number) => `${each.toFixed(0)} ${unit}`;
    const ratio = (value / baselineValue).toPrecision(2);
    console.log(`| ${work} | ${amount(value)} | ${baseline} | ${amount(baselineValue)} | ${ratio} |`);
  }
}
