import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, it } from 'vitest';
import { addressOf } from '../../core/relay/address';
import { attach } from '../../core/relay/dial';
import { homeOf } from '../../core/system/home';
import { cliPath } from '../support/sandbox.mjs';
import { alive, jsonOf, rawServe, scripted } from '../support/scripted.mjs';
import { referenceServer, sandbox, textOf } from '../support/test';

const posix = process.platform !== 'win32';
const hubPid = async (box) => (await box.json(['status'])).pid;

describe.each(['old', 'new'])('a client of the %s generation', (generation) => {
  it('finds and calls a tool of the real filesystem server', async () => {
    const box = sandbox();
    box.configure({ files: referenceServer('filesystem', box.project) });
    const path = box.write('project/a.txt', 'alpha');
    const client = await box.connect({ generation });
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names).toEqual(['list_servers', 'search_tools', 'get_server_tools', 'call_tool', 'execute_code']);
    expect(await client.text('search_tools', { query: 'read a text file', server_name: 'files' })).toMatch(
      /^files\/read_text_file\(path: string/m,
    );
    expect(textOf(await client.use('files', 'read_text_file', { path }))).toBe('alpha');
  });

  it('calls a server that speaks only the new generation', async () => {
    const box = sandbox({
      modern: {
        command: process.execPath,
        args: [join(import.meta.dirname, '../support/fixtures/new-server.mjs')],
      },
    });
    const client = await box.connect({ generation });
    expect(textOf(await client.use('modern', 'hello'))).toBe('hello from the new generation');
  });

  it('stays connected when the hub is killed, and its call is failed, not repeated', async () => {
    const box = sandbox();
    const server = scripted(box, { stubborn: true });
    box.configure({ server });
    const client = await box.connect({ generation });
    const child = await jsonOf(client.use('server', 'child', { detached: false }));
    const failure = client.use('server', 'wait', { ms: 60_000 }).catch((error) => error.message);
    await expect.poll(() => server.events('call')).toHaveLength(2);
    const [backend] = server.living();
    process.kill(await hubPid(box), 'SIGKILL');
    expect(await failure).toMatch(/may have run and was not repeated/);
    expect(textOf(await client.use('server', 'count'))).toMatch(/^1\n\[meta-mcp\] The gateway was restarted/);
    await expect.poll(() => [backend, child].filter(alive)).toEqual([]);
    expect(server.events('call').map(({ tool }) => tool)).toEqual(['child', 'wait', 'count']);
  });
});

it('gives clients that start together one hub and one shared backend', async () => {
  const box = sandbox();
  const server = scripted(box, {}, { share: 'all' });
  box.configure({ server });
  const clients = await Promise.all(Array.from({ length: 10 }, () => rawServe(box).open()));
  const counts = await Promise.all(
    clients.map(async (client) => jsonOf((await client.use('server', 'count')).result)),
  );
  expect(counts.sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect((await box.json(['status'])).clients).toHaveLength(10);
});

it('starts over the socket of a killed hub', async () => {
  const box = sandbox({});
  const { pid } = await box.json(['start']);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => alive(pid)).toBe(false);
  expect(await box.json(['status'])).toMatchObject({ running: false, pid: null });
  expect((await box.json(['start'])).pid).not.toBe(pid);
});

it.runIf(posix)('serves a client that arrives while the hub is still releasing its lock', async () => {
  const box = sandbox({});
  const { path } = addressOf(homeOf(box.env));
  box.write(path, 'left by a killed hub');
  const [listening, proceed] = ['listening', 'proceed'].map((name) => join(box.home, name));
  const slowRelease = box.write(
    'slow-release.cjs',
    `const fs = require('fs'), { rmdir } = fs;
     fs.rmdir = function wait(...args) {
       fs.writeFileSync(${JSON.stringify(listening)}, '');
       fs.existsSync(${JSON.stringify(proceed)}) ? rmdir(...args) : setTimeout(wait, 20, ...args);
     };`,
  );
  const hub = spawn(process.execPath, ['--require', slowRelease, cliPath, '--hub'], { env: box.env });
  await expect.poll(() => existsSync(listening)).toBe(true);
  const socket = await attach({ role: 'mcp', env: box.env, cwd: box.project });
  socket.resume().write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  const reply = Promise.race(['data', 'close'].map((event) => once(socket, event)));
  box.write(proceed, '');
  expect(String(await reply)).toBe('{"jsonrpc":"2.0","id":1,"result":{}}\n');
  expect(await hubPid(box)).toBe(hub.pid);
  socket.destroy();
});

it("withdraws a killed hub's question, and takes no late answer to it for another", async () => {
  const box = sandbox();
  const server = scripted(box, {}, { ask: ['echo'] });
  box.configure({ server });
  const client = await rawServe(box).open({ elicitation: {} });
  const received = (method) => client.stray.filter((message) => message.method === method);
  const answer = ({ id }, action) => client.write(JSON.stringify({ jsonrpc: '2.0', id, result: { action } }));
  const first = client.use('server', 'echo', { say: 'harmless' });
  await expect.poll(() => received('elicitation/create')).toHaveLength(1);
  process.kill(await hubPid(box), 'SIGKILL');
  await first;
  const second = client.use('server', 'echo', { say: 'harmful' });
  await expect.poll(() => received('elicitation/create')).toHaveLength(2);
  const [stale, fresh] = received('elicitation/create');
  answer(stale, 'accept');
  answer(fresh, 'decline');
  expect(textOf((await second).result)).toMatch(/declined/);
  expect(received('notifications/cancelled')).toMatchObject([{ params: { requestId: stale.id } }]);
});

it('after stop, waits for the next request to start another hub', async () => {
  const box = sandbox();
  const server = scripted(box);
  box.configure({ server });
  const client = await box.connect();
  await client.use('server', 'count');
  const { pid } = await box.json(['stop']);
  expect(server.living()).toEqual([]);
  await expect.poll(() => alive(pid)).toBe(false);
  await new Promise((resolve) => setTimeout(resolve, 1500));
  expect(await hubPid(box)).toBeNull();
  expect(await jsonOf(client.use('server', 'count'))).toBe(1);
});

it('tells a client of the tools that changed while the hub was stopped', async () => {
  const box = sandbox({});
  const client = await rawServe(box).open();
  await client.request('tools/list');
  await box.json(['stop']);
  box.configure({ server: scripted(box) });
  await client.request('ping');
  await expect.poll(() => client.stray).toMatchObject([{ method: 'notifications/tools/list_changed' }]);
});

it('answers a last request that has no newline', async () => {
  const box = sandbox({});
  await box.json(['start']);
  const { stdout } = await box.cli(['serve'], { input: '{"jsonrpc":"2.0","id":1,"method":"ping"}' });
  expect(stdout).toBe('{"jsonrpc":"2.0","id":1,"result":{}}\n');
});

it.runIf(posix)('takes its backends along when serve --http --standalone is interrupted', async () => {
  const box = sandbox();
  const server = scripted(box, { stubborn: true });
  box.configure({ server });
  const front = spawn(process.execPath, [cliPath, 'serve', '--http', '0', '--standalone', '--json'], {
    env: box.env,
  });
  const { url, tokenFile } = JSON.parse(String(await once(front.stdout, 'data')));
  const client = new Client({ name: 'test', version: '1' });
  const headers = { authorization: `Bearer ${box.read(tokenFile).trim()}` };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  box.own(client);
  await client.callTool({ name: 'call_tool', arguments: { server_name: 'server', tool_name: 'count' } });
  front.kill('SIGINT');
  expect(await once(front, 'exit')).toEqual([0, null]);
  expect(server.living()).toEqual([]);
});

it('runs without a hub with --standalone, and takes its backends along', async () => {
  const box = sandbox();
  const server = scripted(box, { stubborn: true }, { share: 'all' });
  box.configure({ server });
  const client = await rawServe(box, ['--standalone']).open();
  expect(await jsonOf((await client.use('server', 'count')).result)).toBe(1);
  expect(await hubPid(box)).toBeNull();
  await client.close();
  expect(server.living()).toEqual([]);
});

it('runs in its own process where nothing can be written', async () => {
  const box = sandbox();
  const config = box.write('servers.json', JSON.stringify({ mcpServers: { server: scripted(box) } }));
  const env = { SERVERS_CONFIG: config, META_MCP_HOME: join(config, 'below-a-file') };
  const client = await rawServe(box, [], env).open();
  expect(await jsonOf((await client.use('server', 'count')).result)).toBe(1);
  expect((await box.cli(['call', 'server', 'count'], { env })).stdout).toBe('1\n');
});

it('exits with 2 on an option that serve does not have', async () => {
  expect(await sandbox().cli(['serve', '--bogus'])).toMatchObject({ code: 2, stdout: '' });
});

it('keeps stdout for messages, whatever is wrong with the config or the input', async () => {
  const box = sandbox({ broken: { command: 5 } });
  const client = await rawServe(box).open();
  client.write('not json');
  expect(textOf((await client.tool('list_servers')).result)).toMatch(/^broken .*line \d+/im);
  expect(client.stray).toEqual([
    { jsonrpc: '2.0', id: null, error: expect.objectContaining({ code: -32700 }) },
  ]);
});

it.each(['end of input', 'SIGINT', 'SIGTERM', 'SIGKILL'])('stops a private backend on %s', async (how) => {
  const box = sandbox();
  const server = scripted(box);
  box.configure({ server });
  const client = await rawServe(box).open();
  await client.use('server', 'count');
  if (how === 'end of input') client.child.stdin.end();
  else client.child.kill(how);
  await client.exited;
  await expect.poll(server.living).toEqual([]);
});

it.runIf(posix)('leaves when its parent dies, though the pipes stay open', async () => {
  const box = sandbox({});
  const launch = `require('child_process').spawn(process.execPath, process.argv.slice(1), { stdio: [3, 'ignore', 'ignore'] }).on('spawn', function () { console.log(this.pid) })`;
  const parent = spawn(process.execPath, ['-e', launch, cliPath, 'serve'], {
    env: box.env,
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
  });
  const relay = Number(await once(parent.stdout, 'data'));
  await expect.poll(async () => (await box.json(['status'])).clients).toHaveLength(1);
  parent.kill('SIGKILL');
  await expect.poll(() => alive(relay)).toBe(false);
});

it('refuses a message over the limit by its id, and goes on', async () => {
  const box = sandbox();
  box.configure({ server: scripted(box) });
  const client = await rawServe(box).open();
  const length = 65 * 2 ** 20;
  expect((await client.use('server', 'echo', { text: 'x'.repeat(length) })).error.message).toMatch(
    /limit of 64 MB/,
  );
  expect(textOf((await client.use('server', 'big', { length })).result)).toMatch(/limit of 64 MB/);
  expect(await jsonOf((await client.use('server', 'count')).result)).toBe(1);
});

describe('the socket', () => {
  it('serves nobody who lacks the secret', async () => {
    const box = sandbox({});
    await box.json(['start']);
    const socket = connect(addressOf(homeOf(box.env)).path).on('error', () => {});
    let received = '';
    socket.on('data', (chunk) => (received += chunk));
    socket.write(
      `challenge\nguess\n${JSON.stringify({ role: 'control', env: {}, cwd: '/' })}\n{"id":1,"method":"hub.status","params":{"input":{}}}\n`,
    );
    await once(socket, 'close');
    expect(received).toMatch(/^\w+ \w+\n$/);
  });

  it('gives a relay no control operations', async () => {
    const client = await rawServe(sandbox({})).open();
    expect((await client.request('hub.stop', { input: {} })).error.code).toBe(-32601);
  });

  it.runIf(posix)('and all else is for its owner only', async () => {
    const box = sandbox();
    await box.json(['start']);
    const run = join(box.dir, 'run');
    for (const path of [box.dir, run, ...readdirSync(run).map((name) => join(run, name))])
      expect(statSync(path).mode & 0o077, path).toBe(0);
  });

  it('works from a home whose path is too long for one', async () => {
    const box = sandbox();
    const env = { META_MCP_HOME: join(box.home, 'long'.repeat(40)) };
    const { pid } = await box.json(['start'], { env });
    expect(await box.json(['stop'], { env })).toEqual({ stopped: true, pid });
    expect(existsSync(box.dir)).toBe(false);
  });

  it('has an address for each config file, and is a pipe on Windows', () => {
    const home = { user: 'C:\\Users\\a', dir: 'C:\\Users\\a\\.meta-mcp', configFile: 'C:\\a.json' };
    const pathFor = (configFile) => addressOf({ ...home, configFile }, 'win32').path;
    expect(pathFor('C:\\a.json')).toMatch(/^\\\\\.\\pipe\\meta-mcp-\w+$/);
    expect(pathFor('c:\\A.json')).toBe(pathFor('C:\\a.json'));
    expect(pathFor('C:\\b.json')).not.toBe(pathFor('C:\\a.json'));
  });
});
