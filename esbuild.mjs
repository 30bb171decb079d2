import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { build, context } from 'esbuild';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const watch = process.argv.includes('--watch');

const common = {
  bundle: true,
  outdir: 'dist',
  minifyWhitespace: !watch,
  minifySyntax: !watch,
  sourcemap: watch,
  logLevel: 'warning',
};

const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  define: { DIST_DIR: '__dirname', VERSION: JSON.stringify(version) },
};

const browser = {
  ...common,
  target: 'es2022',
  minifyIdentifiers: !watch,
  loader: { '.ttf': 'file', '.svg': 'dataurl' },
  assetNames: '[name]',
};

// Bundled CommonJS libraries expect these two names, which ES modules lack.
const commonJsNames =
  'import{createRequire as __createRequire}from"node:module";' +
  'const require=__createRequire(import.meta.url),__dirname=import.meta.dirname;';

const entries = readdirSync('core', { recursive: true })
  .filter((path) => path.endsWith('.entry.ts'))
  .map((path) => ({ in: join('core', path), out: basename(path, '.entry.ts') }));

const executable = {
  name: 'executable',
  setup: ({ onEnd }) => onEnd(({ errors }) => void (errors.length || chmodSync('dist/cli.js', 0o755))),
};

const bundles = [
  // The relay is CommonJS and alone in its file, because the ES module loader would add to every launch.
  {
    ...node,
    entryPoints: { cli: 'core/cli/main.ts' },
    format: 'cjs',
    banner: { js: '#!/usr/bin/env node' },
    plugins: [executable],
  },
  { ...node, entryPoints: { extension: 'extension/extension.ts' }, format: 'cjs', external: ['vscode'] },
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
  { ...browser, entryPoints: { panel: 'media/main.ts' }, format: 'iife' },
  { ...browser, entryPoints: { panel: 'media/styles/panel.css' } },
].filter(({ entryPoints }) => Array.isArray(entryPoints) || Object.values(entryPoints).every(existsSync));

/** Editors validate and complete servers.json from this file. */
async function writeConfigSchema() {
  const source = 'core/config/json-schema.ts';
  if (!existsSync(source)) return;
  const { outputFiles } = await build({
    ...node,
    entryPoints: [source],
    format: 'esm',
    sourcemap: false,
    write: false,
  });
  const { configJsonSchema } = await import(
    `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
  );
  writeFileSync('dist/servers.schema.json', JSON.stringify(configJsonSchema()));
}

const sandboxExtensions = ['url', 'encoding', 'structured-clone', 'crypto'];
const assets = ['quickjs.wasm', ...sandboxExtensions.map((name) => `extensions/${name}/${name}.so`)].map(
  (path) => join('node_modules/quickjs-wasi', path),
);

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
for (const asset of assets) copyFileSync(asset, join('dist', basename(asset)));
await Promise.all([
  ...bundles.map(async (options) => (watch ? (await context(options)).watch() : build(options))),
  writeConfigSchema(),
]);
