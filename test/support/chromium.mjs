import { chromium } from 'playwright-core';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Launches the installed Chromium or Chrome, or the one that TEST_CHROMIUM names. */
export function launchChromium() {
  const executablePath =
    process.env.TEST_CHROMIUM ?? NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: 'chrome' }),
    args: ['--disable-gpu', '--disable-quic'],
  });
}
