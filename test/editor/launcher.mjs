#!/usr/bin/env node
// Stands in for the desktop executable, so that the extension-host tests run unchanged in code-server.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../support/chromium.mjs';
import { CodeServer } from './code-server.mjs';

const DEADLINE_MS = 15 * 60_000;
const CHATTER =
  /^(%c|\[|Resolv\w+ connection|Creating a socket|Creation of workbench|\w+ (fetching )?additional builtin)/;

const args = process.argv.slice(2);
const option = (name) => args.find((arg) => arg.startsWith(`--${name}=`)).slice(name.length + 3);
const folder = args.find((arg) => !arg.startsWith('--'));

const server = await new CodeServer(process.env).start();

// The workbench reports success when the extension host dies, so a finished run has to leave a mark.
const mark = join(server.data, 'finished');
const runner = join(server.data, 'runner.cjs');
writeFileSync(
  runner,
  `exports.run = async () => {
    await require(${JSON.stringify(option('extensionTestsPath'))}).run();
    require('node:fs').writeFileSync(${JSON.stringify(mark)}, '');
  };`,
);

const browser = await launchChromium();
const page = await browser.newPage();
let report;
const reported = new Promise((resolve) => (report = resolve));
await page.exposeFunction('codeAutomationExit', report);
await page.exposeFunction('codeAutomationLog', (_level, words) => {
  if (!CHATTER.test(words[0])) console.log(...words);
});
const remote = (path) => `vscode-remote://${server.host}${path}`;
await page.goto(
  server.address(folder, [
    ['extensionDevelopmentPath', remote(option('extensionDevelopmentPath'))],
    ['extensionTestsPath', remote(runner)],
    ['skipWelcome', 'true'],
  ]),
  { timeout: 0 },
);

const code = await Promise.race([reported, sleep(DEADLINE_MS, 'no result in time')]);
await browser.close();
await server.stop();
if (code !== 0 || !existsSync(mark)) console.error(`The tests failed or did not finish (${code}).`);
process.exit(code === 0 && existsSync(mark) ? 0 : 1);
