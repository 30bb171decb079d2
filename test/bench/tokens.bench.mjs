// What every prompt pays for the tool list, with and without the gateway. It draws docs/images/tokens.svg.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer';
import { root } from '../support/sandbox.mjs';
import { recordedServers, replaying } from './replayed.mjs';
import { dataFolder, inSandbox, table } from './report.mjs';

const data = dataFolder();
const cost = ({ tools, instructions = '' }) => countTokens(JSON.stringify(tools) + instructions);
const forModel = ({ name, description, inputSchema }) => ({ name, description, inputSchema });

async function measure(box, count) {
  const servers = recordedServers(data, count);
  const entries = replaying(box, servers);
  box.configure(entries);
  await box.json(['update']);
  await box.json(['stop']);
  const starts = () => Object.values(entries).flatMap((entry) => entry.events('start')).length;
  const before = starts();
  const client = await box.connect();
  const { tools } = await client.listTools();
  await client.text('list_servers');
  await client.text('search_tools', { query: 'create an issue' });
  for (const { name } of servers) await client.text('get_server_tools', { server_name: name });
  assert.equal(starts(), before, 'Discovery started a server.');
  return {
    count,
    tools: servers.flatMap((server) => server.tools).length,
    direct: servers.reduce((sum, server) => sum + cost({ ...server, tools: server.tools.map(forModel) }), 0),
    gateway: cost({ tools, instructions: client.getInstructions() }),
  };
}

function chart(points) {
  const x = (count) => 70 + count * 17;
  const y = (tokens) => (330 - (Math.log10(tokens) - 2) * 75).toFixed(1);
  const label = (left, top, text, more = '') => `<text x="${left}" y="${top}" ${more}>${text}</text>`;
  const grid = [1e2, 1e3, 1e4, 1e5, 1e6].map(
    (tokens) =>
      `<path d="M70 ${y(tokens)}H${x(30)}" stroke="#ddd"/>` +
      label(64, y(tokens), tokens.toLocaleString('en'), 'dy="4" text-anchor="end"'),
  );
  const line = (key, name, colour) =>
    `<polyline fill="none" stroke="${colour}" stroke-width="2.5" points="${points.map((point) => `${x(point.count)},${y(point[key])}`).join(' ')}"/>` +
    label(x(30) + 8, y(points.at(-1)[key]), name, `dy="4" fill="${colour}" font-weight="bold"`);
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 380" font-family="sans-serif" font-size="12">',
    '<rect width="680" height="380" fill="#fff"/>',
    label(70, 18, 'Tokens in every prompt (logarithmic)', 'font-weight="bold"'),
    ...grid,
    ...points.map(({ count }) => label(x(count), 348, count, 'text-anchor="middle"')),
    label(x(15), 370, 'Servers', 'text-anchor="middle"'),
    line('direct', 'Each loaded', '#b4500f'),
    line('gateway', 'Meta-MCP', '#0b62c4'),
    '</svg>\n',
  ].join('\n');
}

const points = [];
for (const count of [1, 5, 10, 15, 20, 30]) points.push(await inSandbox((box) => measure(box, count)));
table('Tokens up front; discovery started no server', [
  ['Servers', 'Tools', 'Each loaded', 'Meta-MCP'],
  ...points.map(Object.values),
]);
writeFileSync(join(root, 'docs/images/tokens.svg'), chart(points));
