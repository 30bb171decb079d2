import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { referenceServer, sandbox } from '../support/test';
import { startEditor } from './window.mjs';

const files = { ...referenceServer('filesystem', '${workspaceFolder}'), share: 'project' };

async function editorIn(box, options) {
  const editor = await startEditor(box, options);
  onTestFinished(() => editor.close());
  return async (folder) => {
    const window = await editor.open(folder);
    onTestFinished(({ task }) => task.result?.state === 'fail' && window.saveScreenshot(task.name));
    return window;
  };
}

async function startChatGateway(window) {
  await window.command('MCP: List Servers');
  await window.pick('meta-mcp');
  await window.pick(/Start Server/);
  await window.page.locator('.output-view', { hasText: /Discovered.5.tools/ }).waitFor();
}

async function allowedFolders({ panel }) {
  await panel
    .getByRole('list', { name: 'Servers' })
    .getByRole('button', { name: /^files/ })
    .click();
  await panel.getByRole('button', { name: /^list_allowed_directories/ }).click();
  await panel.getByText('Try it').click();
  await panel.getByRole('button', { name: 'Run', exact: true }).click();
  return panel.getByRole('region', { name: 'Result' }).textContent();
}

const hubStatus = async (box) => JSON.parse((await box.cli(['status', '--json'])).stdout);

test('two windows share one hub, and each has its own project', { timeout: 400_000 }, async () => {
  const box = sandbox({ files });
  const projects = ['first', 'second'].map((name) => dirname(box.write(`${name}/README.md`, name)));
  const open = await editorIn(box);

  for (const project of projects) {
    const window = await open(project);
    await startChatGateway(window);
    await window.command('Meta-MCP: Show Servers');
    const answer = await allowedFolders(window);
    expect(projects.filter((folder) => answer.includes(folder))).toEqual([project]);
  }

  const chats = async () => (await hubStatus(box)).clients.filter(({ name }) => name === 'vscode');
  await expect
    .poll(async () => (await chats()).map(({ project }) => project), { interval: 1000 })
    .toEqual(projects);
});

test(
  'without autoStart and trust, no hub starts and no server sees the folder',
  { timeout: 400_000 },
  async () => {
    const box = sandbox({ files });
    const settings = { 'metaMcp.autoStart': false, 'security.workspace.trust.startupPrompt': 'never' };
    const window = await (await editorIn(box, { settings, trustEverything: false }))();
    await window.statusItem.filter({ hasText: 'MCP off' }).waitFor();
    expect((await hubStatus(box)).pid).toBeFalsy();

    await window.command('Meta-MCP: Generate MCP APIs');
    await window.toast('Open and trust a folder first').waitFor();
    await window.command('Meta-MCP: Refresh Tools');
    await window.toast('Not reached: files').waitFor();

    await window.command('Workspaces: Manage Workspace Trust');
    await window.page
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await window.command('Meta-MCP: Refresh Tools');
    await window.toast(/[1-9]\d* tools on 1 server\.$/).waitFor();
  },
);

test(
  'nothing is offered that cannot work: no chat without registering, no sign-in to an API',
  { timeout: 400_000 },
  async () => {
    const box = sandbox({ api: { openapi: './api.json' } });
    box.write(
      '.meta-mcp/api.json',
      '{"openapi": "3.0.3", "info": {"title": "A", "version": "1"}, "paths": {}}',
    );
    const window = await (await editorIn(box, { settings: { 'metaMcp.registerWithEditor': false } }))();
    await window.command('Meta-MCP: Connect AI Tools');
    const card = window.panel.locator('mm-client [aria-label="VS Code"]');
    expect(await card.textContent()).toMatch(/Not (connected|found)/);
    await window.command('Meta-MCP: Sign In to Server');
    await window.toast('you have none').waitFor();
  },
);
