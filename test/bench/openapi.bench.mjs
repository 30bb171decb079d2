// Loads three large real documents through the gateway, and describes every operation and component of each.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { countTokens } from 'gpt-tokenizer';
import { load } from 'js-yaml';
import { Sandbox, textOf } from '../support/sandbox.mjs';
import { rawServe } from '../support/scripted.mjs';
import { githubDocument } from './openapi.install.mjs';
import { median, table } from './report.mjs';

const data = process.argv[2];
const documents = [{ name: 'GitHub', file: 'github.json', bytes: readFileSync(githubDocument) }];
for (const [name, file] of [
  ['Stripe', 'stripe.yaml'],
  ['Kubernetes', 'kubernetes.json'],
]) {
  const path = data && join(data, 'openapi', `${file}.gz`);
  if (path && existsSync(path)) documents.push({ name, file, bytes: gunzipSync(readFileSync(path)) });
  else console.log(`Skipped ${name}: it needs the data folder.\n`);
}

const spread = (values) => `${median(values)} / ${Math.max(...values)}`;
const escaped = (name) => name.replaceAll('~', '~0').replaceAll('/', '~1');

/** Resident and peak memory in MB, and CPU time in ms. Only Linux tells these of another process. */
function usageOf(pid) {
  if (process.platform !== 'linux') return { now: NaN, peak: NaN, cpu: NaN };
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const [now, peak] = ['VmRSS', 'VmHWM'].map(
    (field) => new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1] / 1024,
  );
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
  return { now, peak, cpu: (Number(user) + Number(system)) * 10 };
}

async function timed(request) {
  const started = performance.now();
  const { result } = await request();
  const ms = performance.now() - started;
  if (result.isError) throw new Error(textOf(result));
  return { ms, text: textOf(result) };
}

/** Times the first request of a new hub that needs the document, while a second client keeps asking for something else. */
async function firstUse(box, request) {
  const [client, other] = [await rawServe(box).open(), await rawServe(box).open()];
  const ping = () => timed(() => other.tool('list_servers', {}));
  await ping();
  const { pid } = await box.json(['status']);
  const before = usageOf(pid);
  const first = timed(() => request(client));
  let longest = 0;
  for (let done = false; !done;) {
    longest = Math.max(longest, (await ping()).ms);
    done = await Promise.race([
      first.then(() => true),
      new Promise((resolve) => setTimeout(resolve, 10, false)),
    ]);
  }
  const { ms } = await first;
  const { cpu } = usageOf(pid);
  await new Promise((resolve) => setTimeout(resolve, 500));
  const after = usageOf(pid);
  const memory = `${Math.round(after.now - before.now)} / ${Math.round(after.peak - before.now)}`;
  const leave = async () => {
    await Promise.all([client.close(), other.close()]);
    await box.cli(['stop']);
  };
  return { client, leave, cells: [Math.round(ms), cpu - before.cpu, memory, Math.round(longest)] };
}

async function describeAll(client, document) {
  const ask = (tool, args) => timed(() => client.use('openapi', tool, { serviceName: 'api', ...args }));
  const [operations, components] = [[], []];
  for (const [path, item] of Object.entries(document.paths)) {
    const methods = Object.keys(item).filter((key) => /^(get|put|post|delete|options|head|patch)$/.test(key));
    for (const method of methods) operations.push(await ask('describe_api', { path, method }));
  }
  const sections = document.components ?? {
    schemas: document.definitions,
    parameters: document.parameters ?? {},
  };
  for (const [section, members] of Object.entries(sections)) {
    for (const name of Object.keys(members)) {
      components.push(
        await ask('describe_component', { refs: [`#/components/${section}/${escaped(name)}`] }),
      );
    }
  }
  const tokens = (replies) => spread(replies.map(({ text }) => countTokens(text)));
  const times = operations.map(({ ms }) => ms).sort((a, b) => a - b);
  const time = [0.5, 0.99].map((share) => times[Math.floor(times.length * share)].toFixed(1)).join(' / ');
  return [operations.length, tokens(operations), components.length, tokens(components), time];
}

const [loading, describing] = [[], []];
for (const { name, file, bytes } of documents) {
  const box = new Sandbox({});
  try {
    const source = box.write(file, bytes);
    const row = (step, { cells }) =>
      loading.push([`${name}, ${(bytes.length / 1e6).toFixed(1)} MB`, step, ...cells]);
    const added = await firstUse(box, (client) =>
      client.use('openapi', 'add_project', { projectId: 'api', source }),
    );
    row('add_project', added);
    describing.push([
      name,
      ...(await describeAll(added.client, (file.endsWith('json') ? JSON.parse : load)(String(bytes)))),
    ]);
    await added.leave();

    const again = await firstUse(box, (client) => client.use('openapi', 'list_apis', { serviceName: 'api' }));
    row('list_apis after a restart', again);
    await again.leave();

    const indexed = await firstUse(box, async (client) => {
      box.configure({ service: { openapi: source, baseUrl: 'http://127.0.0.1:9' } });
      return client.tool('get_server_tools', { server_name: 'service', summary_only: true });
    });
    row('indexed as tools', indexed);
  } finally {
    await box.close();
  }
}

table('Loading', [
  [
    'Document',
    'Step',
    'Ready, ms',
    'CPU, ms',
    'Added memory after / peak, MB',
    "Another client's longest wait, ms",
  ],
  ...loading,
]);
table('Describing', [
  [
    'Document',
    'Operations',
    'Tokens, median / largest',
    'Components',
    'Tokens, median / largest',
    'describe_api p50 / p99, ms',
  ],
  ...describing,
]);
