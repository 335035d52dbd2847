import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchBrowser } from '../support/browser.js';
import { SimulatedEngine } from '../support/simulated/engine.js';
import { withServer, type Result } from './harness.js';

const SCROLL = `(async () => {
  const [scroller, times] = [document.querySelector('.scroller'), []];
  for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 600; frame++) {
    scroller.scrollTop += frame % 60 < 30 ? 72 : -72;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times.toSorted((a, b) => a - b)[570];
})()`;

/** The 95th percentile of a frame's time, while the table scrolls and a container changes twice a second. */
async function frameTime(count: number) {
  const directory = mkdtempSync(join(tmpdir(), 'portolan-bench-'));
  const engine = await new SimulatedEngine(join(directory, 'engine.sock')).start();
  for (let n = 0; n < count; n++) engine.world.run(`job-${n}`);
  const browser = await launchBrowser();
  let turn = 0;
  const churn = setInterval(() => engine.world.setHealth('job-1', turn++ % 2 ? 'healthy' : 'unhealthy'), 500);
  try {
    return await withServer(
      async (_, __, url) => {
        const page = await browser.newPage();
        await page.goto(`${url}/?view=containers`);
        await page.locator('.scroller').waitFor();
        return page.evaluate<number>(SCROLL);
      },
      '--runtime',
      `docker=${engine.endpoint}`,
    );
  } finally {
    clearInterval(churn);
    await Promise.all([browser.close(), engine.stop()]);
    rmSync(directory, { recursive: true });
  }
}

export async function benchTable(): Promise<Result[]> {
  const work = "A frame of the dashboard's table, scrolling through 10,000 rows";
  return [
    { work, value: await frameTime(10_000), baseline: '100 rows', baselineValue: await frameTime(100) },
  ];
}
