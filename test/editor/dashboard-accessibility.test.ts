import axe from 'axe-core';
import { expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../dashboard/browser';
import { scatterServers, stageScene } from '../dashboard/scene.mjs';
import { setTheme, THEMES, tourFirstRun, tourScene } from '../dashboard/tour.mjs';
import { sandbox } from '../support/test';

const open = useBrowser();
const narrowest = { viewport: { width: 250, height: 900 }, reducedMotion: 'reduce' };

/** Checks each view with all of axe's rules, for contrast in every theme, and for anything that is cut off. */
async function inspector(page) {
  await page.evaluate(axe.source);
  const faults: string[] = [];
  async function inspect(view) {
    for (const theme of Object.keys(THEMES)) {
      await setTheme(page, theme);
      const options = theme === 'dark' ? {} : { runOnly: ['color-contrast'] };
      const { violations } = await page.evaluate((options) => window.axe.run(options), options);
      for (const { id, nodes } of violations)
        faults.push(`${view}, ${theme}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    }
    const tooWide = await page
      .locator('.scroller, .resting, .banner, .top')
      .evaluateAll((boxes) =>
        boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `${box.className} is too wide`),
      );
    faults.push(...tooWide.map((fault) => `${view}: ${fault}`));
  }
  return { inspect, faults };
}

test('the first run is accessible at 250 px, and ends in a working gateway', async () => {
  const box = sandbox();
  scatterServers(box);
  const { page, expectText, server } = await open(box, narrowest);
  await expectText('Found 4 servers in 3 tools');
  const { inspect, faults } = await inspector(page);
  await tourFirstRun(page, async (view) => {
    await inspect(view);
    expect(await page.content()).not.toContain('planted-');
  });
  await server('everything').waitFor();
  expect(Object.keys(JSON.parse(box.read('.claude.json')).mcpServers)).toEqual(['meta-mcp']);
  expect(faults).toEqual([]);
});

test(
  'every view is accessible at 250 px in every theme, and shows no secret',
  { timeout: 600_000 },
  async () => {
    const box = sandbox();
    scatterServers(box);
    const { client, close } = await stageScene(box);
    onTestFinished(close);
    const { page } = await open(box, narrowest);
    const { inspect, faults } = await inspector(page);
    await tourScene(page, client, async (view) => {
      await inspect(view);
      expect(await page.content()).not.toContain('planted-');
    });
    expect(faults).toEqual([]);
  },
);
