// Code mode, oversized results and generated APIs, through a real client. Usage: node code.bench.mjs [DATA_FOLDER]
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { countTokens } from 'gpt-tokenizer';
import { typeErrors } from '../code/compile.mjs';
import { execute, fixture } from '../code/support.mjs';
import { referenceServer, Sandbox, textOf } from '../support/sandbox.mjs';
import { jobsIn, packagesFolder } from './code-jobs.mjs';

const data = process.argv[2];

function table(title, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log(
    [`### ${title}`, '', line(rows[0]), line(rows[0].map(() => '---')), ...rows.slice(1).map(line), ''].join(
      '\n',
    ),
  );
}

async function median(rounds, work) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[Math.floor(rounds / 2)];
}

async function inSandbox(work) {
  const box = new Sandbox();
  try {
    await work(box);
  } finally {
    await box.close();
  }
}

async function overhead(box) {
  box.configure({ everything: referenceServer('everything') });
  const client = await box.connect();
  const call = () => client.use('everything', 'echo', { message: 'hi' });
  const script = async () =>
    assert.equal((await execute(client, `return tools.everything.echo({ message: 'hi' })`)).text, 'Echo: hi');
  await median(50, call);
  const cold = await median(1, script);
  await median(20, script);
  const [direct, warm] = [await median(200, call), await median(200, script)];
  const hundred = await median(9, () =>
    execute(client, `for (let i = 0; i < 100; i++) await tools.everything.echo({ message: 'hi' })`),
  );
  table('Script overhead (median ms)', [
    ['call_tool', 'Warm script, back to back', 'Added', 'First script', 'Script of 100 calls'],
    [direct, warm, warm - direct, cold, hundred].map((time) => time.toFixed(1)),
  ]);
}

async function jobs(box) {
  const memory = (file) => ({
    ...referenceServer('memory'),
    env: { MEMORY_FILE_PATH: join(box.home, file) },
  });
  const servers = {
    files: referenceServer('filesystem', box.project, packagesFolder),
    everything: referenceServer('everything'),
    memory: memory('a.jsonl'),
    memory2: memory('b.jsonl'),
  };
  // Single calls are counted as servers answer them, with no preview.
  box.configure(servers, { maxResultTokens: 1e9 });
  const client = await box.connect();
  const rows = [['Job', 'Calls', 'Round trips', 'Tokens', 'Script round trips', 'Script tokens', 'Saved']];
  for (const job of jobsIn(box)) {
    const single = { calls: 0, trips: 0, tokens: 0 };
    const expected = await job.single((...calls) => {
      single.trips++;
      single.calls += calls.length;
      return Promise.all(
        calls.map(async (call) => {
          const text = textOf(await client.use(...call));
          single.tokens += countTokens(JSON.stringify(call)) + countTokens(text);
          return text;
        }),
      );
    });
    const { text, isError } = await execute(client, job.script);
    assert.ok(!isError, text);
    assert.deepEqual(JSON.parse(text), expected);
    const tokens = countTokens(JSON.stringify({ code: job.script })) + countTokens(text);
    rows.push([
      job.name,
      single.calls,
      single.trips,
      single.tokens,
      1,
      tokens,
      `${(100 - (100 * tokens) / single.tokens).toFixed(1)}%`,
    ]);
  }
  table('Jobs as single calls and as a script (tokens of requests and replies, o200k)', rows);
}

async function oversized(box) {
  box.configure({ lab: fixture() });
  const client = await box.connect();
  const large = () => client.use('lab', 'orders', { count: 90_000 });
  const handle = /res_\w+/.exec(textOf(await large()))[0];
  const steps = {
    'Call, with preview': large,
    select: () => client.use('results', 'select', { handle, path: "$.orders[?@.state=='open'].id" }),
    grep: () => client.use('results', 'grep', { handle, pattern: 'number 77777' }),
    read: () => client.use('results', 'read', { handle, offset: 4e6 }),
    'Script on the handle': () =>
      execute(
        client,
        `(await tools.results.read({ handle: '${handle}' })).orders.filter((o) => o.state === 'open').length`,
      ),
  };
  const rows = [['Step', 'Tokens', 'Median ms']];
  for (const [name, step] of Object.entries(steps)) {
    const result = await step();
    assert.ok(!result.isError, textOf(result));
    rows.push([name, countTokens(textOf(result)), (await median(5, step)).toFixed(0)]);
  }
  table('A JSON result of 5 MB', rows);
}

async function generation(box) {
  const folder = resolve(data, 'tools');
  box.configure(
    Object.fromEntries(
      readdirSync(folder).map((file) => [basename(file, '.json'), fixture(join(folder, file))]),
    ),
  );
  const { servers, tools, out } = await box.json(['generate']);
  const afresh = await median(5, () => (rmSync(out, { recursive: true }), box.json(['generate'])));
  const check = await median(5, () => box.json(['generate', '--check']));
  await box.cli(['stop']);
  rmSync(out, { recursive: true });
  const cold = await median(1, () => box.json(['generate']));
  table('`meta-mcp generate` from the index (median ms)', [
    [
      'Servers',
      'Tools',
      'Empty folder',
      '`--check`',
      'Empty folder, no hub running',
      'Errors under `tsc --strict`',
    ],
    [servers, tools, ...[afresh, check, cold].map((time) => time.toFixed(0)), typeErrors(out).length],
  ]);
}

for (const part of [overhead, jobs, oversized]) await inSandbox(part);
if (data) await inSandbox(generation);
else console.log('Generated APIs are skipped: pass the data folder.');
