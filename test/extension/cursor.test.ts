import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { distFile } from '../../core/system/build';
import { launchEntry } from '../support/launch.mjs';
import { referenceServer, sandbox } from '../support/test';

test("registers a working gateway through Cursor's own API", async () => {
  const box = sandbox({
    files: { ...referenceServer('filesystem', '${workspaceFolder}'), clients: ['cursor'] },
  });
  const args = [join(import.meta.dirname, 'fixtures/cursor.cjs'), distFile('extension.js'), box.project];
  const registered = JSON.parse(execFileSync(process.execPath, args, { env: box.env }));

  expect(registered).toMatchObject({ name: 'meta-mcp', server: { env: { ELECTRON_RUN_AS_NODE: '1' } } });
  const gateway = await launchEntry(box, registered.server);
  expect(await gateway.call('files', 'list_allowed_directories')).toContain(box.project);
});
