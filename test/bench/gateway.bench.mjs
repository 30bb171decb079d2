// Start-up, latency, calls a second and memory, beside a direct connection and slop-mcp. Linux only.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf, processesOf } from '../support/processes.mjs';
import { referenceServer, textOf } from '../support/sandbox.mjs';
import { rawClient, rawServe, scripted } from '../support/scripted.mjs';
import { slopMcp } from './gateway.install.mjs';
import { inSandbox, interleaved, medianTime, table, time } from './report.mjs';

chmodSync(slopMcp, 0o755);

function launch(box, command, args) {
  const client = rawClient(command, args, { cwd: box.project, env: box.env });
  box.own({ close: async () => void client.child.kill() });
  return client.open();
}

/** Each resolves to `call(server, tool, args)` for one new client. */
const contenders = {
  async direct(box, servers) {
    const clients = {};
    for (const [name, { command, args }] of Object.entries(servers))
      clients[name] = await launch(box, command, args);
    return (server, tool, args) => clients[server].tool(tool, args);
  },
  async slop(box, servers) {
    const quoted = (words) => words.map((word) => JSON.stringify(word)).join(' ');
    const block = ([name, { command, args }]) =>
      `mcp "${name}" {\n  command ${quoted([command])}\n  args ${quoted(args)}\n}\n`;
    box.write('project/.slop-mcp.kdl', Object.entries(servers).map(block).join(''));
    const client = await launch(box, slopMcp, ['serve']);
    return (mcp_name, tool_name, parameters) =>
      client.tool('execute_tool', { mcp_name, tool_name, parameters });
  },
  async meta(box, servers, settings) {
    if (!box.indexed) {
      box.configure(
        Object.fromEntries(
          Object.entries(servers).map(([name, entry]) => [name, { ...entry, share: 'all' }]),
        ),
        settings,
      );
      await box.json(['update']);
      box.indexed = await box.json(['stop']);
    }
    return (await rawServe(box).open()).use;
  },
};

/** slop-mcp fails calls while a backend starts. */
async function untilItWorks(call, ...request) {
  for (let attempt = 0; attempt < 300; attempt++, await sleep(100)) {
    const { result } = await call(...request);
    if (result && !result.isError) return;
  }
  throw new Error(`${request.slice(0, 2).join('/')} never worked.`);
}

const each = (calls, measure) =>
  Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, () => measure(call, name)]));

async function calls(box, other) {
  const servers = { everything: referenceServer('everything'), large: scripted(box, { journal: undefined }) };
  const all = {
    direct: await contenders.direct(box, servers),
    slop: await contenders.slop(box, servers),
    meta: await contenders.meta(box, servers, { maxResultTokens: 1e8 }),
  };
  const preview = await contenders.meta(other, servers);
  for (const call of [...Object.values(all), preview]) {
    await untilItWorks(call, 'everything', 'echo', { message: 'x' });
    await untilItWorks(call, 'large', 'count', {});
  }
  const echo = async (call) =>
    assert.match(textOf((await call('everything', 'echo', { message: 'hello' })).result), /hello/);
  const flood = async (call, total = 5000) => {
    let left = total;
    const worker = async () => {
      while (left-- > 0) await echo(call);
    };
    return (total * 1000) / (await time(() => Promise.all(Array.from({ length: 32 }, worker))));
  };
  for (const call of Object.values(all)) await flood(call);
  const latency = await interleaved(
    31,
    each(all, (call) => medianTime(300, () => echo(call))),
    { bothWays: true },
  );
  const rate = await interleaved(
    7,
    each(all, (call) => flood(call)),
    { bothWays: true },
  );
  const length = 5e6;
  const fetchLarge = async (call, name) =>
    assert.equal(
      textOf((await call('large', 'big', { length })).result).length >= length,
      name !== 'preview',
    );
  const large = await interleaved(
    25,
    each({ ...all, preview }, (call, name) => time(() => fetchLarge(call, name))),
    { bothWays: true },
  );
  const added = (times, name = 'meta') =>
    `${((times[name] - times.direct) / (times.slop - times.direct)).toFixed(2)} of its added time`;
  const row = (title, { direct, slop, meta }, digits, ratio) => [
    title,
    ...[direct, slop, meta].map((value) => value.toFixed(digits)),
    ratio,
  ];
  return [
    row('Small call, median ms', latency, 3, added(latency)),
    row('Calls a second, 32 in flight', rate, 0, `${(rate.meta / rate.slop).toFixed(2)} times`),
    row('5 MB result passed whole, ms', large, 1, added(large)),
    row(
      '5 MB result by default (a preview), ms',
      { ...large, meta: large.preview },
      1,
      added(large, 'preview'),
    ),
  ];
}

async function memory(box, contender) {
  const kinds = [
    referenceServer('everything'),
    referenceServer('filesystem', box.project),
    referenceServer('memory'),
  ];
  const servers = Object.fromEntries(Array.from({ length: 10 }, (_none, at) => [`s${at}`, kinds[at % 3]]));
  for (let client = 0; client < 5; client++) {
    const call = await contender(box, servers);
    await untilItWorks(call, 's0', 'echo', { message: 'x' });
    await untilItWorks(call, 's1', 'list_allowed_directories', {});
    await untilItWorks(call, 's2', 'read_graph', {});
  }
  await sleep(3000);
  return processesOf(box).reduce((sum, pid) => sum + memoryOf(pid), 0);
}

async function startUp(box) {
  const servers = {
    everything: referenceServer('everything'),
    files: referenceServer('filesystem', box.project),
    memory: referenceServer('memory'),
  };
  box.configure(servers);
  await box.json(['update']);
  const firstAnswer = async (connect, ...request) => {
    let client;
    const elapsed = await time(async () => {
      client = await connect();
      assert.ok((await client.request(...request)).result);
    });
    await client.close();
    return elapsed;
  };
  const search = ['tools/call', { name: 'search_tools', arguments: { query: 'read a file' } }];
  await untilItWorks(await contenders.slop(box, servers), 'memory', 'read_graph', {});
  const times = await interleaved(15, {
    'Bare Node': () => time(() => once(spawn(process.execPath, ['-e', ''], { env: box.env }), 'exit')),
    'Meta-MCP, hub not running': () =>
      box
        .json(['stop'])
        .then(() => sleep(100))
        .then(() => firstAnswer(() => rawServe(box).open(), ...search)),
    'Meta-MCP, hub running': () => sleep(600).then(() => firstAnswer(() => rawServe(box).open(), ...search)),
    'Direct, one server': () =>
      firstAnswer(() => launch(box, servers.files.command, servers.files.args), 'tools/list'),
    'slop-mcp': () => firstAnswer(() => launch(box, slopMcp, ['serve']), ...search).finally(() => sleep(600)),
  });
  return Object.entries(times).map(([name, ms]) => [
    name,
    ms.toFixed(0),
    (ms / times['Bare Node']).toFixed(1),
  ]);
}

table('Launch to the first discovery answer', [['', 'ms', 'Times bare Node'], ...(await inSandbox(startUp))]);
const rows = await inSandbox((box) => inSandbox((other) => calls(box, other)));
const pss = await interleaved(
  1,
  each(contenders, (contender) => inSandbox((box) => memory(box, contender))),
);
table('Calls and memory', [
  ['', 'Direct', 'slop-mcp', 'Meta-MCP', 'Against slop-mcp'],
  ...rows,
  [
    'Five clients, ten servers, three used: MiB (PSS)',
    ...Object.values(pss).map((mib) => mib.toFixed(0)),
    `${(pss.meta / pss.slop).toFixed(2)} times`,
  ],
]);
