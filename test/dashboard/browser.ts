import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../support/chromium.mjs';
import { runDashboard } from './dashboard.mjs';
import { finders } from './tour.mjs';

/** Gives a test file one browser. Returns a function that opens a sandbox's dashboard in it. */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  return async (box, options = {}) => {
    const dashboard = await runDashboard(box);
    const page = await browser.newPage({ viewport: { width: 320, height: 700 }, ...options });
    page.setDefaultTimeout(45_000);
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(String(error.stack)));
    page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    onTestFinished(async () => {
      await page.close();
      await dashboard.stop();
      expect(faults).toEqual([]);
    });
    await page.goto(dashboard.url);
    const expectText = (text) => finders(page).text(text).waitFor();
    return { page, dashboard, expectText, ...finders(page) };
  };
}
