import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { configJsonSchema } from '../../core/config/json-schema';
import { parseConfig } from '../../core/config/load';

const read = (data) => parseConfig(typeof data === 'string' ? data : JSON.stringify(data), 'servers.json');
const url = 'https://example.com/mcp';

test.each([
  ['Windsurf', { serverUrl: url }, { url }],
  [
    'Gemini',
    { httpUrl: url, headers: { A: 'Bearer $KEY' }, includeTools: ['a'], excludeTools: ['b'] },
    { url, type: 'http', headers: { A: 'Bearer ${KEY}' }, enabledTools: ['a'], disabledTools: ['b'] },
  ],
  [
    'VS Code',
    { type: 'stdio', command: 'x', args: [1], env: { A: 1, B: true, C: null } },
    { type: 'stdio', command: 'x', args: ['1'], env: { A: '1', B: 'true' } },
  ],
  [
    'Cline',
    { type: 'streamableHttp', url, timeout: 60, autoApprove: [] },
    { type: 'http', url, timeout: 60_000, autoApprove: [] },
  ],
  ["Cline's CLI", { transport: { type: 'sse', url }, disabled: true }, { type: 'sse', url, disabled: true }],
  [
    'OpenCode',
    { type: 'local', command: ['x', 'y'], environment: { A: '{env:B}' }, enabled: false },
    { type: 'stdio', command: 'x', args: ['y'], env: { A: '${env:B}' }, disabled: true },
  ],
  ['Zed', { command: { path: 'x', args: ['y'] } }, { command: 'x', args: ['y'] }],
  [
    'Copilot',
    { type: 'local', command: 'x', tools: ['a'] },
    { type: 'stdio', command: 'x', enabledTools: ['a'] },
  ],
  [
    'Codex',
    { url, bearer_token_env_var: 'T', tool_timeout_sec: 2 },
    { url, headers: { Authorization: 'Bearer ${T}' }, timeout: 2000 },
  ],
  ['Cursor', { command: 'npx -y pkg --name="a b"' }, { command: 'npx', args: ['-y', 'pkg', '--name=a b'] }],
  [
    'Windows',
    { command: 'C:\\Program Files\\x.exe', timeout: 500 },
    { command: 'C:\\Program Files\\x.exe', timeout: 500 },
  ],
])('an entry from %s works as it is', (_, raw, entry) => {
  expect(read({ mcpServers: { s: raw } }).servers.get('s')).toEqual({ name: 's', line: 1, raw, entry });
});

test.each(['servers', 'mcp', 'context_servers', 'mcp_servers'])('servers may stand under "%s"', (key) => {
  expect([...read({ [key]: { a: { url } } }).servers.keys()]).toEqual(['a']);
});

test('a long number in env keeps its digits, and any name is a name', () => {
  const { servers } = read(
    '{"mcpServers": {"__proto__": {"command": "x", "env": {"ID": 123456789012345678901}},}}',
  );
  expect(servers.get('__proto__').entry.env).toEqual({ ID: '123456789012345678901' });
});

test('a bad entry is off alone, with the line of its fault', () => {
  const { servers, problems } = read(`\uFEFF{ // mine\r
    "mcpServers": {\r
      "good": { "command": "x" },\r
      "bad": { "command": "x",\r
        "args": "hunter2" },\r
      "typo": { "comand": "x" },\r
      "both": { "command": "x", "url": "${url}" },\r
      "socket": { "url": "ws://x" },\r
      "text": "x",\r
    }\r
  }`);
  expect(problems).toEqual([]);
  expect([...servers.values()].map(({ problem }) => problem)).toEqual([
    undefined,
    'servers.json, line 5: server "bad" is off because "args" must be a list.',
    expect.stringMatching(/line 6.*is "comand" misspelt/),
    expect.stringMatching(/line 7.*both "command" and "url"/),
    expect.stringMatching(/line 8.*http/),
    expect.stringMatching(/line 9.*must be an object/),
  ]);
});

test('an absurdly nested entry is off alone', () => {
  const { servers } = read(
    `{"mcpServers": {"a": {"url": "${url}"}, "b": {"x": ${'['.repeat(20_000)}${']'.repeat(20_000)}}}}`,
  );
  expect(servers.get('a').entry).toEqual({ url });
  expect(servers.get('b').problem).toMatch(/nested/);
});

test('a bad setting falls back alone, and a mistyped safeguard stays on', () => {
  const { settings, problems } = read(
    '{"settings": {\n"maxConnections": 0,\n"approval": "write", "maxResultTokens": 5, "catalogs": [1]}}',
  );
  expect(settings).toMatchObject({
    maxConnections: 20,
    approval: 'writes',
    maxResultTokens: 5,
    catalogs: [],
  });
  expect(problems[0]).toMatch(/line 2.*"maxConnections" must be more than 0/);
});

test('servers that would be lost silently are reported', () => {
  expect(read(`{"mcpServers": {"a": {"url": "${url}"},\n"a": {"command": "x"}}}`).problems).toEqual([
    expect.stringMatching(/line 1.*another server is named "a"/),
  ]);
  expect(read({ mcpservers: {} }).problems[0]).toMatch(/belong inside "mcpServers"/);
  expect(read({ a: { command: 'x' } }).problems[0]).toMatch(/"a" is ignored/);
  expect(read({ mcpServers: { a: { command: 'x', disabledTool: ['rm'] } } }).problems[0]).toMatch(
    /"disabledTool".*"disabledTools"/,
  );
});

test('the JSON Schema takes real files, refuses bad ones and describes fields', () => {
  const schema = configJsonSchema();
  const valid = new Ajv({ strict: false }).compile(schema);
  expect(
    valid({
      mcpServers: { a: { command: 'x', env: { A: 1 }, mine: 1 } },
      settings: { ai: { enabled: true } },
    }),
  ).toBe(true);
  expect(valid({ mcpServers: { a: { share: 'some' } } })).toBe(false);
  expect(JSON.stringify(schema)).toContain('The program that runs the server.');
});
