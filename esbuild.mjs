import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, context } from 'esbuild';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const watch = process.argv.includes('--watch');

const node = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  mainFields: ['module', 'main'],
  minifyWhitespace: !watch,
  minifySyntax: !watch,
  sourcemap: watch,
  logLevel: 'warning',
  define: { DIST_DIR: '__dirname', VERSION: JSON.stringify(version) },
};

// Bundled CommonJS libraries expect these two names, which ES modules lack.
const commonJsNames =
  'import{createRequire as __createRequire}from"node:module";' +
  'const require=__createRequire(import.meta.url),__dirname=import.meta.dirname;';

const entries = readdirSync('core', { recursive: true })
  .filter((path) => path.endsWith('.entry.ts'))
  .map((path) => ({ in: join('core', path), out: basename(path, '.entry.ts') }));

const bundles = [
  // The relay is CommonJS and alone in its file, because the ES module loader would add to every launch.
  { ...node, entryPoints: { cli: 'core/cli/main.ts' }, format: 'cjs' },
  // Each core/**/NAME.entry.ts becomes dist/NAME.mjs. They share chunks, and load `import()`ed code on first use.
  {
    ...node,
    entryPoints: entries,
    format: 'esm',
    splitting: true,
    outExtension: { '.js': '.mjs' },
    chunkNames: '_[name]-[hash]',
    banner: { js: commonJsNames },
  },
];

const assets = ['quickjs.wasm', 'extensions/url/url.so', 'extensions/encoding/encoding.so'].map((path) =>
  join('node_modules/quickjs-wasi', path),
);

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
for (const asset of assets) copyFileSync(asset, join('dist', basename(asset)));
await Promise.all(
  bundles.map(async (options) => (watch ? (await context(options)).watch() : build(options))),
);
