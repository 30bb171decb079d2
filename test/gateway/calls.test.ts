import { describe, expect, it } from 'vitest';
import { jsonOf, rawServe, scripted } from '../support/scripted.mjs';
import { sandbox, textOf } from '../support/test';

async function withServer(options = {}, fields = {}, env = {}) {
  const box = sandbox();
  const server = scripted(box, options, fields);
  box.configure({ server });
  return { box, server, client: await rawServe(box, [], env).open() };
}

const say = async (reply) => textOf((await reply).result);

describe('a result', () => {
  it('arrives with every content type and unknown field', async () => {
    const { client } = await withServer();
    const result = {
      content: [
        { type: 'image', data: 'AAAA', mimeType: 'image/png', annotations: { priority: 1 } },
        { type: 'audio', data: 'BBBB', mimeType: 'audio/wav' },
        { type: 'hologram', depth: 3 },
      ],
      structuredContent: { a: [null] },
      isError: true,
      _meta: { trace: 'abc' },
      future: { field: 1 },
    };
    expect((await client.use('server', 'give', { result })).result).toEqual(result);
  });

  it('gains a text copy when it has only structured content', async () => {
    const { client } = await withServer();
    const { result } = await client.use('server', 'give', {
      result: { content: [], structuredContent: { a: 1 } },
    });
    expect(result).toEqual({ content: [{ type: 'text', text: '{"a":1}' }], structuredContent: { a: 1 } });
  });

  it('keeps big integers, and comes through an envelope with extra keys', async () => {
    const { client } = await withServer();
    const line =
      '{"extra":1,"id":ID,"result":{"content":[],"structuredContent":{"id":12345678901234567890}}}';
    const params = {
      name: 'call_tool',
      arguments: { server_name: 'server', tool_name: 'raw', arguments: { line } },
    };
    expect(await client.line('x', JSON.stringify({ id: 'x', method: 'tools/call', params }))).toContain(
      '"structuredContent":{"id":12345678901234567890}',
    );
  });

  it("that is a protocol error reaches the model with the server's words", async () => {
    const { client } = await withServer();
    const { result } = await client.use('server', 'fail', {
      error: { code: -32000, message: 'Quota used up', data: { retry: 5 } },
    });
    expect(result.isError).toBe(true);
    expect(textOf(result)).toBe('server/fail failed with error -32000: Quota used up {"retry":5}');
  });
});

describe('arguments', () => {
  it('may be a string of JSON, but nothing else', async () => {
    const { client, server } = await withServer();
    expect(await say(client.use('server', 'echo', '{"a":1}'))).toBe('{"a":1}');
    for (const wrong of ['{"a":', '[1]', 5])
      expect(await say(client.use('server', 'echo', wrong))).toMatch(/must be a JSON object/);
    expect(
      await say(client.tool('call_tool', { server_name: 'server', tool_name: 'echo', path: 'x' })),
    ).toMatch(/go inside "arguments"/);
    expect(server.events('call')).toHaveLength(1);
  });

  it("travel with the request's _meta", async () => {
    const { client, server } = await withServer();
    await client.request('tools/call', {
      name: 'call_tool',
      arguments: { server_name: 'server', tool_name: 'echo' },
      _meta: { traceparent: 't' },
    });
    expect(server.events('call')[0].meta.traceparent).toBe('t');
  });
});

describe('a mistake', () => {
  const properties = {
    path: { type: 'string' },
    limit: { type: 'number', default: 5 },
    recursive: { type: 'boolean' },
  };
  const tools = [
    {
      name: 'read_file',
      inputSchema: { type: 'object', properties, required: ['path', 'limit'], additionalProperties: false },
    },
    { name: 'list_folder', inputSchema: { type: 'object', properties } },
  ];

  it('gets the nearest name and the signature, without starting the backend', async () => {
    const box = sandbox();
    const files = scripted(box, { tools });
    box.configure({ files });
    await box.json(['update']);
    const client = await rawServe(box).open();
    const signature = /files\/read_file\(path: string/;
    const cases = [
      [['fils', 'read_file', {}], /Did you mean "files"/],
      [['files', 'readFile', {}], /no tool "readFile"/],
      [['files', 'read_file', {}], /"path" is missing/],
      [['files', 'read_file', { pth: 'a' }], /did you mean "path"/],
    ];
    for (const [call, message] of cases) {
      const text = await say(client.use(...call));
      expect(text).toMatch(message);
      expect(text).toMatch(signature);
    }
    expect(files.events('start')).toHaveLength(1);
  });

  it('is forwarded when in doubt', async () => {
    const { client } = await withServer({ tools });
    expect(await say(client.use('server', 'read_file', { path: 5 }))).toBe('{"path":5}');
    expect(await say(client.use('server', 'list_folder', { recursiv: true }))).toMatch(
      /^\{"recursiv":true\}\n\[meta-mcp\].*did you mean "recursive"/,
    );
  });
});

describe('time', () => {
  it('runs out, cancels the request, and does not repeat it', async () => {
    const { client, server } = await withServer({}, {}, { MCP_DEFAULT_TIMEOUT: '300' });
    expect(await say(client.use('server', 'wait', { ms: 60_000 }))).toMatch(/within 300 ms.*may have run/);
    await expect.poll(() => server.events('cancelled')).toHaveLength(1);
    expect(server.events('call')).toHaveLength(1);
  });

  it("is renewed by progress, which reaches the client, and the entry's limit wins", async () => {
    const { client } = await withServer({}, { timeout: 1500 }, { MCP_DEFAULT_TIMEOUT: '1' });
    const call = { server_name: 'server', tool_name: 'wait', arguments: { ms: 2500, every: 100 } };
    expect(
      await say(
        client.request('tools/call', { name: 'call_tool', arguments: call, _meta: { progressToken: 'p' } }),
      ),
    ).toMatch(/^waited/);
    expect(client.stray).toContainEqual({
      jsonrpc: '2.0',
      method: 'notifications/progress',
      params: { progressToken: 'p', progress: 2 },
    });
  });

  it.each(['old', 'new'])(
    'is cut short by a cancellation from a client of the %s generation',
    async (generation) => {
      const { box, server } = await withServer();
      const client = await box.connect({ generation });
      const controller = new AbortController();
      const params = {
        name: 'call_tool',
        arguments: { server_name: 'server', tool_name: 'wait', arguments: { ms: 60_000 } },
      };
      const options =
        generation === 'old' ? [undefined, { signal: controller.signal }] : [{ signal: controller.signal }];
      const call = client.callTool(params, ...options).catch(() => {});
      await expect.poll(() => server.events('call')).toHaveLength(1);
      controller.abort();
      await call;
      await expect.poll(() => server.events('cancelled')).toHaveLength(1);
    },
  );
});

it('tells two tools with one name apart by their server', async () => {
  const box = sandbox();
  box.configure({ a: scripted(box, {}, { env: { WHO: 'a' } }), b: scripted(box, {}, { env: { WHO: 'b' } }) });
  const client = await box.connect();
  for (const name of ['a', 'b']) expect((await jsonOf(client.use(name, 'whoami'))).env.WHO).toBe(name);
});

it('shows a client only the servers and tools that are meant for it', async () => {
  const box = sandbox();
  const off = scripted(box, {}, { disabled: true });
  box.configure({
    off,
    theirs: scripted(box, {}, { clients: ['codex'] }),
    elsewhere: scripted(box, {}, { projects: ['~/other'] }),
    ours: scripted(
      box,
      {},
      {
        clients: ['cursor'],
        projects: ['~/project'],
        enabledTools: ['c*', 'echo'],
        disabledTools: ['crash'],
      },
    ),
  });
  const client = await box.connect({ args: ['--client', 'cursor'] });
  expect((await client.listTools()).tools[1].description).toMatch(/Servers: ours$/);
  expect((await client.text('get_server_tools', { server_name: 'ours' })).match(/^ours\/\w+/gm)).toEqual([
    'ours/echo',
    'ours/count',
    'ours/child',
  ]);
  expect(textOf(await client.use('ours', 'crash'))).toMatch(/is disabled/);
  expect(textOf(await client.use('off', 'count'))).toMatch(/is disabled/);
  for (const name of ['theirs', 'elsewhere'])
    expect(textOf(await client.use(name, 'count'))).toMatch(/There is no server/);
  expect(off.events('start')).toEqual([]);
});

it("keeps names readable when a password is a stock word or a server's name", async () => {
  const box = sandbox();
  const tools = [
    { name: 'query', inputSchema: { properties: { kind: { enum: ['postgres'] } }, required: ['kind'] } },
  ];
  const env = { DATABASE_URL: 'postgresql://postgres:postgres@localhost/app', ADMIN_PASSWORD: 'grafana' };
  box.configure({ grafana: scripted(box, { tools }, { env }) });
  const client = await rawServe(box).open();
  expect(await say(client.use('grafana', 'query'))).toContain('grafana/query(kind: "postgres")');
});
