import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../http/listen';
import { sandbox } from '../support/test';
import { echoServer, runDashboard } from './dashboard.mjs';

async function dashboard(box = sandbox({}), args?) {
  const { url, stop } = await runDashboard(box, args);
  onTestFinished(stop);
  const { origin, port, searchParams } = new URL(url);
  const token = searchParams.get('token');
  const open = async (path, { body, ...options }: Record<string, unknown> = {}) =>
    (await once(request(origin + path, { agent: false, ...options }).end(body), 'response'))[0];
  const status = async (path, options?) => (await open(path, options)).resume().statusCode;

  /** Does what the panel does: an event stream down, and posts up. */
  async function page(id = 'one') {
    const query = `?token=${token}&page=${id}`;
    const stream = await open(`/events${query}`);
    const received: Record<string, unknown>[] = [];
    createInterface({ input: stream }).on(
      'line',
      (line) => line.startsWith('data: ') && received.push(JSON.parse(line.slice(6))),
    );
    const post = (body, options?) => status(`/messages${query}`, { method: 'POST', body, ...options });
    const send = (message, options?) => post(JSON.stringify(message), options);
    let lastId = 0;
    async function call(operation, input) {
      const id = ++lastId;
      await send({ type: 'call', id, operation, input });
      const answer = () => received.find((message) => message.id === id && message.type !== 'progress');
      await expect.poll(answer).toBeDefined();
      return answer();
    }
    await send({ type: 'ready' });
    return { stream, received, post, send, call };
  }
  return { box, origin, port: Number(port), token, open, status, page, stop };
}

test('only the token opens the page, the stream and the calls', async () => {
  const { origin, status, open, token } = await dashboard();
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  for (const query of ['', '?token=', '?token=wrong']) {
    expect(await status(`/${query}`)).toBe(401);
    expect(await status(`/events${query}`)).toBe(401);
    expect(await status(`/messages${query}`, { method: 'POST', body: '{}' })).toBe(401);
  }
  const page = await open(`/?token=${token}`);
  expect(page.headers['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'nonce-.*frame-ancestors 'none'$/,
  );
  expect(page.headers['content-security-policy']).not.toContain('unsafe');
  expect(page.headers['set-cookie']).toBeUndefined();
  expect(await text(page)).toContain('<mm-panel>');
  expect(await status('/codicon.ttf')).toBe(200);
  expect(await status(`/cli.js?token=${token}`)).toBe(404);
});

test('another Host or Origin is refused even with the token, and its call is not made', async () => {
  const { box, status, token, page } = await dashboard();
  const { send, call } = await page();
  const add = {
    type: 'call',
    id: 99,
    operation: 'config.add',
    input: { name: 'planted', entry: { command: 'x' } },
  };
  for (const headers of [
    { host: 'rebound.test' },
    { origin: 'http://other.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    expect(await status(`/?token=${token}`, { headers })).toBe(403);
    expect(await send(add, { headers })).toBe(403);
  }
  expect(await call('config.read', {})).toMatchObject({ output: { servers: [] } });
  expect(box.read(box.configFile)).not.toContain('planted');
});

test('bad messages are refused or ignored, and the page goes on working', async () => {
  const { post, send, call } = await (await dashboard()).page();
  expect(await post('{not json')).toBe(400);
  expect(await post(undefined, { headers: { 'content-length': 2 ** 25 } })).toBe(413);
  for (const message of [null, [], { type: 'call' }, { type: 'cancel', id: 'x' }])
    expect(await send(message)).toBe(204);
  for (const operation of ['nothing.here', 'constructor', 'config.__proto__', 'config.constructor', '../x.y'])
    expect(await call(operation, {}), operation).toMatchObject({ type: 'error' });
  expect(await call('config.read', 'text')).toMatchObject({ code: 'invalid-input' });
  expect(await call('host.openFile', { path: 'x' })).toMatchObject({ code: 'unsupported' });
  expect(await call('secrets.list', {})).toMatchObject({ type: 'result', output: [] });
});

test('a page hears of changes, and its calls keep every digit', async () => {
  const { box, page } = await dashboard();
  const { received, call } = await page();
  await call('hub.status', {});
  box.configure({ echo: echoServer(box, 'echo', [{ name: 'get', inputSchema: { type: 'object' } }]) });
  await expect.poll(() => received).toContainEqual({ type: 'changed', topic: 'config' });
  const answer = await call('panel.callTool', {
    server: 'echo',
    tool: 'get',
    json: '{"id": 9007199254740993}',
  });
  expect(JSON.stringify(answer)).toContain(String.raw`\"id\":9007199254740993`);
});

test('a fifth page takes the place of the first, and stopping ends the rest', async () => {
  const { page, stop } = await dashboard();
  const first = await page('1');
  for (const id of ['2', '3', '4', '5']) await page(id);
  await expect.poll(() => first.stream.complete).toBe(true);
  expect(await first.send({ type: 'ready' })).toBe(410);
  // Windows has no signal to catch.
  expect(await stop()).toBe(process.platform === 'win32' ? null : 0);
});

test('it takes 8080 or the next free port, but never another than the one asked for', async () => {
  const box = sandbox({});
  const first = await dashboard(box, []);
  const second = await dashboard(box, []);
  expect(first.port).toBeGreaterThanOrEqual(8080);
  expect(second.port).toBeGreaterThan(first.port);
  expect(second.token).not.toBe(first.token);

  const { port } = await listen(() => {});
  expect(await box.cli(['dashboard', '--port', String(port)])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
  expect((await box.cli(['dashboard', '--port', '70000'])).stderr).toContain('0 to 65535');
});
