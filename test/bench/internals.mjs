import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { root } from '../support/sandbox.mjs';

/** The exports of modules in `core`, for work that has no door of its own in the built product. */
export function internals(...modules) {
  const outfile = join(mkdtempSync(join(tmpdir(), 'mm-')), 'core.cjs');
  buildSync({
    stdin: {
      contents: modules.map((name) => `export * from './core/${name}';`).join('\n'),
      resolveDir: root,
    },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    define: { DIST_DIR: '__dirname', VERSION: '"0"' },
  });
  const exports = createRequire(import.meta.url)(outfile);
  rmSync(join(outfile, '..'), { recursive: true });
  return exports;
}
