// What HTTP costs on each side of the gateway, beside an SDK client that talks to the same server directly. Linux only.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { processesOf } from '../support/processes.mjs';
import { cliPath, referenceServer, textOf } from '../support/sandbox.mjs';
import { inSandbox, medianTime, table, time } from './report.mjs';

const [BACKEND_PORT, FRONT_PORT] = [38_101, 38_102];
const CALLS = 1000;
// The SDK client leaves a listener behind with each request, and Node would say so a thousand times.
process.removeAllListeners('warning');

async function launch(box, args, stream, env) {
  const child = spawn(process.execPath, args, {
    env: { ...box.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  box.own({ close: async () => void child.kill('SIGKILL') });
  child.stdout.resume();
  await once(child[stream], 'data');
  return child;
}

async function overHttp(box, port) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`)));
  box.own(client);
  return client;
}

/** The CPU time in ms of this process and the gateway's, which unlike the clock ignores other work on the machine. */
function cpuTimes(box) {
  const ours = processesOf(box).filter(
    (pid) => !readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('server-everything'),
  );
  const ticks = ours.flatMap((pid) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13),
  );
  const { user, system } = process.cpuUsage();
  return [(user + system) / 1000, ticks.reduce((sum, tick) => sum + tick * 10, 0)];
}

async function measure(box, name, call) {
  const echo = async (message = 'hello') => assert.equal(textOf(await call({ message })), `Echo: ${message}`);
  const first = await time(echo);
  await medianTime(CALLS, () => echo());
  const before = cpuTimes(box);
  const latency = await medianTime(CALLS, () => echo());
  const cpu = cpuTimes(box).map((after, index) => ((after - before[index]) / CALLS).toFixed(2));
  const burst = await time(() =>
    Promise.all(Array.from({ length: 20 }, () => medianTime(CALLS / 20, () => echo()))),
  );
  const large = await medianTime(5, () => echo('x'.repeat(2 ** 20)));
  return [
    name,
    first.toFixed(0),
    latency.toFixed(2),
    ...cpu,
    Math.round((CALLS / burst) * 1000),
    large.toFixed(0),
  ];
}

const rows = await inSandbox(async (box) => {
  const remote = { url: `http://127.0.0.1:${BACKEND_PORT}/mcp` };
  box.configure({ remote, local: referenceServer('everything') }, { maxResultTokens: 10 ** 7 });
  await launch(box, referenceServer('everything', 'streamableHttp').args, 'stderr', { PORT: BACKEND_PORT });
  await launch(box, [cliPath, 'serve', '--http', FRONT_PORT, '--no-token'], 'stdout');
  const through = (client, server_name) => (args) =>
    client.callTool({ name: 'call_tool', arguments: { server_name, tool_name: 'echo', arguments: args } });
  const direct = await overHttp(box, BACKEND_PORT);
  return [
    await measure(box, 'HTTP to the server, no gateway', (args) =>
      direct.callTool({ name: 'echo', arguments: args }),
    ),
    await measure(box, 'stdio to the gateway, HTTP to the server', through(await box.connect(), 'remote')),
    await measure(
      box,
      'HTTP to the gateway, stdio to the server',
      through(await overHttp(box, FRONT_PORT), 'local'),
    ),
  ];
});

table('Echo calls to server-everything', [
  ['Path', 'First call ms', 'p50 ms', 'Client CPU ms', 'Gateway CPU ms', 'Calls/s, 20 in flight', '1 MiB ms'],
  ...rows,
]);
