import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { distFile } from '../../core/system/build';
import manifest from '../../package.json' with { type: 'json' };

const { commands, configuration, menus, walkthroughs } = manifest.contributes;

test('a workspace can set only what an untrusted one may not, and none of it decides what runs', () => {
  const settable = Object.entries(configuration.properties)
    .filter(([, { scope }]) => scope !== 'machine' && scope !== 'application')
    .map(([name]) => name);
  expect(settable).toEqual(['metaMcp.generate.outputFolder', 'metaMcp.generate.auto']);
  expect(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations).toEqual(settable);
});

test('menus and the walkthrough name only commands that exist', () => {
  const named = JSON.stringify([menus, walkthroughs]).match(/(?<=command"?:"?)metaMcp\.\w+/gi);
  expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(named));
});

test('the licence notices cover the bundles, the font and the sandbox, and no development tool', () => {
  const notices = readFileSync(distFile('THIRD-PARTY-NOTICES.txt'), 'utf8');
  const listed = notices.match(/(?<=^={80}\n)\S+/gm);
  expect(listed).toEqual(expect.arrayContaining(['zod', 'lit-html', '@vscode/codicons', 'quickjs-wasi']));
  expect(listed).not.toContain('vitest');
});
