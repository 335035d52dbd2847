import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { findProgram } from './needs.js';

const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');

export const LACKING_BROWSER = !executablePath && 'Chromium is not installed';

/** A page that notes its errors, and each request to another site than `url`, which it also blocks. */
export async function openPage(url: string) {
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
  ];
  const browser = await chromium.launch({ executablePath, args });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const complaints: string[] = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on(
    'console',
    (message) => message.type() === 'error' && complaints.push(message.text().slice(0, 300)),
  );
  await page.route(
    (target) => target.protocol.startsWith('http') && target.origin !== new URL(url).origin,
    (route) => {
      complaints.push(`Asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  await page.goto(url);
  return { page, complaints };
}
