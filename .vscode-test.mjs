// Runs test/editor/host against meta-mcp.vsix: `npx vscode-test` in desktop VS Code, `npm run test:editor` in code-server.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from '@vscode/test-cli';
import { cliPath, referenceServer, root, Sandbox } from './test/support/sandbox.mjs';

const box = new Sandbox({ files: referenceServer('filesystem', '${workspaceFolder}') });
process.once('exit', () => {
  spawnSync(process.execPath, [cliPath, 'stop'], { env: box.env });
  rmSync(box.home, { recursive: true, force: true, maxRetries: 10 });
});

// The runner adds its own environment, in which nothing may lead back to the real home folder.
const unset = Object.keys(process.env)
  .filter((name) => !/^(DISPLAY|XAUTHORITY)$/.test(name))
  .map((name) => [name, undefined]);

const editor =
  process.env.TEST_EDITOR === 'code-server'
    ? { useInstallation: { fromPath: join(root, 'test/editor/launcher.mjs') } }
    : {
        installExtensions: [join(root, 'meta-mcp.vsix')],
        launchArgs: ['--use-inmemory-secretstorage', '--use-mock-keychain'],
      };

export default defineConfig({
  ...editor,
  files: 'test/editor/host/*.test.cjs',
  // An empty extension hosts the tests, so that the one under test is the installed one.
  extensionDevelopmentPath: 'test/editor/host',
  skipExtensionDependencies: true,
  workspaceFolder: box.project,
  env: { ...Object.fromEntries(unset), ...box.env },
  mocha: { ui: 'bdd', timeout: 180_000, failZero: true },
});
