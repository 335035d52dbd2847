// `npm run bench [NAME...]`: each line beside its baseline in one run, as the table of docs/performance.md.
import { benchWhere } from './where.js';

const BENCHES = { where: benchWhere };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHES);

console.log('| Work | Time | Baseline | Its time | Times faster |\n| --- | --- | --- | --- | --- |');
for (const name of chosen) {
  for (const { work, ms, baseline, baselineMs } of await BENCHES[name]()) {
    console.log(
      `| ${work} | ${ms.toFixed(0)} ms | ${baseline} | ${baselineMs.toFixed(0)} ms | ${(baselineMs / ms).toFixed(1)} |`,
    );
  }
}
