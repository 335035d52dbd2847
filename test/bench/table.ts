import { launchBrowser } from '../support/browser.js';
import { withServer, withSimulated, type Result } from './harness.js';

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
const frameTime = (count: number) =>
  withSimulated(count, async ({ world, endpoint }) => {
    const browser = await launchBrowser();
    let turn = 0;
    const churn = setInterval(() => world.setHealth('job-1', turn++ % 2 ? 'healthy' : 'unhealthy'), 500);
    try {
      return await withServer(async (_, __, url) => {
        const page = await browser.newPage();
        await page.goto(`${url}/?view=containers`);
        await page.locator('.scroller').waitFor();
        return page.evaluate<number>(SCROLL);
      }, `--runtime=docker=${endpoint}`);
    } finally {
      clearInterval(churn);
      await browser.close();
    }
  });

export async function benchTable(): Promise<Result[]> {
  const work = "A frame of the dashboard's table, scrolling through 10,000 rows";
  return [{ work: [work, await frameTime(10_000)], baseline: ['100 rows', await frameTime(100)] }];
}
