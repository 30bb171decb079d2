/** The servers and labelled queries that the search benchmark runs on. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { Sandbox } from '../support/sandbox.mjs';
import { modules, otherServers } from './search.install.mjs';

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const linesOf = (file) => readFileSync(file, 'utf8').trim().split(/\r?\n/);

function labelled(file) {
  return linesOf(file)
    .map((line) => JSON.parse(line))
    .map(({ query, relevant }) => ({
      query,
      right: relevant.map(({ server, name }) => `${server}/${name}`),
    }));
}

function written(name) {
  return linesOf(join(import.meta.dirname, 'samples', name))
    .filter((line) => !line.startsWith('#'))
    .map((line) => line.split(' | '))
    .map(([query, right]) => ({ query, right: right.split(' ') }));
}

/** Asks each installed server for its tools. They get made-up keys, and an empty local service where they need one. */
export async function otherSet() {
  const box = new Sandbox();
  const service = createServer((_request, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
  await once(service, 'listening');
  const keys = ['AIRTABLE_API_KEY', 'ASANA_ACCESS_TOKEN', 'ATLASSIAN_API_TOKEN', 'SENTRY_ACCESS_TOKEN'];
  const env = {
    ...box.env,
    ...Object.fromEntries(keys.map((name) => [name, 'none'])),
    ATLASSIAN_BASE_URL: `http://127.0.0.1:${service.address().port}`,
    ATLASSIAN_EMAIL: 'user@example.com',
    MCP_TRANSPORT_TYPE: 'stdio',
  };
  const servers = {};
  for (const [name, [spec, script]] of Object.entries(otherServers)) {
    const args = [join(modules, spec.slice(0, spec.lastIndexOf('@')), script)];
    const client = new Client({ name: 'benchmark', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env, cwd: box.project, stderr: 'ignore' }),
    );
    const { tools } = await client.request({ method: 'tools/list' }, ResultSchema);
    servers[name] = { tools, info: client.getServerVersion(), instructions: client.getInstructions() };
    await client.close();
  }
  service.close();
  await box.close();
  return {
    name: 'Eight other servers, own queries (held out)',
    servers,
    queries: written('queries-other-servers.txt'),
  };
}

export function givenServers(data) {
  const entries = readdirSync(join(data, 'tools')).map((file) => {
    const { tools, serverInfo, instructions } = readJson(join(data, 'tools', file));
    return [basename(file, '.json'), { tools, info: serverInfo, instructions }];
  });
  return Object.fromEntries(entries);
}

function publicSet(data, name) {
  const servers = {};
  for (const tool of readJson(join(data, 'search', name, 'tools.json'))) {
    (servers[tool.server] ??= { tools: [] }).tools.push(tool);
  }
  return { servers, queries: labelled(join(data, 'search', name, 'queries.jsonl')) };
}

/** Each says whether it was looked at while the ranker was tuned. A `total` repeats the sets before it. */
export function givenSets(data) {
  const servers = givenServers(data);
  const queries = labelled(join(data, 'search/queries.jsonl'));
  const half = (parity) =>
    queries.filter(({ query }) => createHash('sha256').update(query).digest()[0] % 2 === parity);
  const metatool = publicSet(data, 'metatool');
  return [
    { name: 'Given queries (held out)', servers, queries: half(1) },
    { name: 'Given queries (tuned)', servers, queries: half(0) },
    { name: 'Given queries (all)', servers, queries, total: true },
    { name: 'Given servers, own queries (tuned)', servers, queries: written('queries-given-servers.txt') },
    { name: 'MetaTool (held out)', ...metatool, queries: metatool.queries.slice(1000) },
    { name: 'MetaTool (tuned)', ...metatool, queries: metatool.queries.slice(0, 1000) },
    { name: 'MetaTool (all)', ...metatool, total: true },
    { name: 'mcpproxy (tuned)', ...publicSet(data, 'mcpproxy') },
  ];
}
