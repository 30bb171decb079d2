/** Reading and editing config files, and how many real registry records can be installed. */
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from '../support/sandbox.mjs';

const modules = [
  'config/jsonc',
  'config/load',
  'config/resolve',
  'catalog/form',
  'catalog/record',
  'catalog/record-entry',
];
const scratch = mkdtempSync(join(tmpdir(), 'mm-'));
await build({
  stdin: { contents: modules.map((name) => `export * from './core/${name}';`).join('\n'), resolveDir: root },
  outfile: join(scratch, 'core.cjs'),
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
  define: { DIST_DIR: '__dirname', VERSION: '"0"' },
});
const core = createRequire(import.meta.url)(join(scratch, 'core.cjs'));
rmSync(scratch, { recursive: true });

function medianCpuMs(work) {
  const times = Array.from({ length: 7 }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return times.sort((a, b) => a - b)[3].toFixed(1);
}

const many = (count, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, make(index)]));
const entry = { command: 'npx', args: ['-y', 'some-server'], env: { TOKEN: '${secret:a}' } };
const configOf = (count) =>
  `// Servers\n${JSON.stringify({ mcpServers: many(count, () => entry) }, null, 2)}`;
const history = (index) => ({
  history: Array.from({ length: 20 }, (_, n) => ({ display: `"Prompt" ${index} `.repeat(8), n })),
});
const large = JSON.stringify({ projects: many(2500, history), mcpServers: {} }, null, 2);
const sources = {
  home: { user: '/u', dir: '/u', configFile: '/u/servers.json' },
  secrets: new Map([['a', 'value']]),
};
const [small, big] = [configOf(20), configOf(1000)];

console.log('| Work | CPU ms |\n| --- | --- |');
for (const [name, work] of Object.entries({
  'Read a config of 20 servers': () => core.parseConfig(small, 'servers.json'),
  'Read a config of 1,000 servers': () => core.parseConfig(big, 'servers.json'),
  'Resolve 1,000 entries': () =>
    many(1000, () => core.resolveEntry('n', entry, { name: 'cli', env: process.env }, sources)),
  [`Add an entry to ${(large.length / 1e6).toFixed(0)} MB of JSON`]: () =>
    core.setValue(large, ['mcpServers', 'a'], entry),
  'The same, with a comment in it': () => core.setValue(`// Mine\n${large}`, ['mcpServers', 'a'], entry),
}))
  console.log(`| ${name} | ${medianCpuMs(work)} |`);

const registry = join(process.argv[2] ?? '', 'catalog/registry.json');
if (existsSync(registry)) {
  const outcomes = new Map();
  for (const raw of JSON.parse(readFileSync(registry, 'utf8')).servers) {
    const outcome = outcomeOf(core.readRecord(raw));
    outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  }
  console.log('\n| Registry records | Count |\n| --- | --- |');
  for (const [outcome, count] of [...outcomes].sort((a, b) => b[1] - a[1]))
    console.log(`| ${outcome} | ${count} |`);
} else console.log('\nSkipped the registry records: pass the data folder.');

/** Answers the required inputs, then loads and resolves the entry as the gateway would. */
function outcomeOf(record) {
  const [asked, secrets] = [new core.Form('s'), new Map()];
  try {
    core.entryFor(record, asked);
  } catch (error) {
    if (error.code !== 'unavailable') throw error;
    return `Refused: ${error.message.replace(/(fixed version).*/, '$1.')}`;
  }
  const values = Object.fromEntries(
    asked.missing.map((name) => [name, asked.inputs.get(name).choices?.[0] ?? 'value']),
  );
  const made = core.entryFor(record, new core.Form('s', values, secrets));
  const { entry: loaded } = core
    .parseConfig(JSON.stringify({ mcpServers: { s: made } }), 'servers.json')
    .servers.get('s');
  core.resolveEntry('s', loaded, { name: 'cli', env: {}, project: '/p' }, { ...sources, secrets });
  return `Valid entry: ${loaded.command ?? 'remote'}`;
}
