// The panel with 100 servers and 5,000 tools, in Chromium against a real hub.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogsAt, echoServer, runDashboard } from '../dashboard/dashboard.mjs';
import { finders } from '../dashboard/tour.mjs';
import { launchChromium } from '../support/chromium.mjs';
import { Sandbox } from '../support/sandbox.mjs';
import { table, typicalAndWorst } from './report.mjs';

const [SERVERS, TOOLS_EACH, RUNS] = [100, 50, 7];
const folder = join(process.argv[2] ?? '', 'tools');
const real = process.argv[2] && existsSync(folder);
if (!real) console.log('Without the data folder, the tools are made up and smaller than real ones.\n');
const pool = real
  ? readdirSync(folder).flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).tools)
  : ['create_issue', 'read_file', 'search_pages'].map((name) => ({
      name,
      description: name.replace('_', ' '),
      inputSchema: { type: 'object' },
    }));

function toolsOf(server) {
  return Array.from({ length: TOOLS_EACH }, (_, index) => {
    const tool = pool[(server * TOOLS_EACH + index) % pool.length];
    return { ...tool, name: `${tool.name}_${index}` };
  });
}

/** Runs in the page: `shown(selector)` resolves to the time at which a frame with it has been drawn. */
function instrument() {
  const painted = () =>
    new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  window.shown = async (selector) => {
    if (!document.querySelector(selector))
      await new Promise((found) => {
        const observer = new MutationObserver(
          () => document.querySelector(selector) && found(observer.disconnect()),
        );
        observer.observe(document, { childList: true, subtree: true });
      });
    return painted();
  };
  window.appeared = window.shown('.row.server');
  window.keys = [];
  addEventListener(
    'keydown',
    ({ timeStamp }) => void painted().then((time) => window.keys.push(time - timeStamp)),
    true,
  );
}

/** The time from a click on `control`, or from typing `text` in it, until `result` is drawn. */
const timed = (control, result, text) =>
  control.evaluate(
    async (element, [result, text]) => {
      const start = performance.now();
      if (text) Object.assign(element, { value: text }).dispatchEvent(new Event('input'));
      else element.click();
      return (await window.shown(result)) - start;
    },
    [result, text],
  );

async function measure(browser, url, record) {
  const page = await browser.newPage({ viewport: { width: 320, height: 900 } });
  const { search, server, tab, button } = finders(page);
  const cdp = await page.context().newCDPSession(page);
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.addInitScript(instrument);
  // The browser's own work of opening a window is not the panel's.
  await page.waitForTimeout(1000);
  await page.goto(url);
  record('Navigation to the server list drawn', await page.evaluate(() => window.appeared));
  const { metrics } = await cdp.send('Performance.getMetrics');
  record('The page’s CPU time until then', metrics.find(({ name }) => name === 'TaskDuration').value * 1000);

  record('A query to its matches drawn', await timed(search('Search tools'), '.row.hit', 'create issue'));
  await search('Search tools').fill('');
  await search('Search tools').pressSequentially('server read the contents of a file', { delay: 80 });
  record('A key in search to the next frame', ...(await page.evaluate(() => window.keys)));
  await search('Search tools').fill('');
  record('A server to its 50 tools drawn', await timed(server('server-42'), '.row.tool'));
  await button('Back').click();
  record('The Setup tab drawn', await timed(tab('Setup'), 'mm-client'));
  record('The Catalog tab drawn', await timed(tab('Catalog'), '.row.item'));
  await page.close();
}

const box = new Sandbox();
const entries = Array.from({ length: SERVERS }, (_, index) => [
  `server-${index}`,
  echoServer(box, `tools-${index}`, toolsOf(index)),
]);
box.configure(Object.fromEntries(entries), catalogsAt(''));
const [browser, dashboard] = await Promise.all([launchChromium(), runDashboard(box)]);
const samples = new Map();
try {
  await box.cli(['start']);
  await box.cli(['update']);
  const indexed = (await box.json(['status'])).servers.reduce((sum, { toolCount }) => sum + toolCount, 0);
  if (indexed !== SERVERS * TOOLS_EACH) throw new Error(`Only ${indexed} tools were indexed.`);
  for (let run = 0; run < RUNS; run++)
    await measure(browser, dashboard.url, (name, ...times) =>
      samples.set(name, [...(samples.get(name) ?? []), ...times]),
    );
} finally {
  await browser.close();
  await dashboard.stop();
  await box.close();
}

table(`100 servers and 5,000 tools, ${RUNS} fresh pages`, [
  ['', 'Median', 'Worst'],
  ...[...samples].map(([name, times]) => [name, ...typicalAndWorst(times)]),
]);
