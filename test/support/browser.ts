import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { findProgram } from './prerequisites.js';

const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');

export const NO_BROWSER_REASON = !executablePath && 'Chromium is not installed';

export function launchBrowser() {
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
  ];
  return chromium.launch({ executablePath, args });
}

let shared: Promise<Browser> | undefined;

/** For the `afterAll` of a file that opens pages. */
export async function closeBrowser() {
  await (await shared)?.close();
  shared = undefined;
}

/** A page that records its errors, and records and blocks requests to any site but `url`. So do the tabs that it opens. */
export async function openPage(url: string, options?: BrowserContextOptions) {
  const context = await (await (shared ??= launchBrowser())).newContext(options);
  onTestFinished(() => context.close());
  context.setDefaultTimeout(60_000);
  const pageErrors: string[] = [];
  context.on('weberror', (failure) => pageErrors.push(failure.error().message));
  context.on(
    'console',
    (message) => message.type() === 'error' && pageErrors.push(message.text().slice(0, 300)),
  );
  await context.route(
    (target) => target.protocol.startsWith('http') && target.origin !== new URL(url).origin,
    (route) => {
      pageErrors.push(`Asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  await page.goto(url);
  return { page, pageErrors };
}
