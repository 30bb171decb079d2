// Against the SDK's own server of revision 2026-07-28, which checks every header.
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { expect, test, vi } from 'vitest';
import { listen } from '../../http/listen';
import { launchOf, start } from './harness';

async function newServer({ header = 'Region', port = 0 } = {}) {
  const handler = createMcpHandler(
    () => {
      const server = new McpServer(
        { name: 'new', version: '1' },
        { capabilities: { resources: { subscribe: true } } },
      );
      const inputSchema = fromJsonSchema({
        type: 'object',
        properties: { region: { type: 'string', 'x-mcp-header': header } },
      });
      server.registerTool('echo', { inputSchema }, ({ region }, context) => {
        const answer = context.mcpReq.inputResponses?.sure;
        if (region !== 'ask' || answer)
          return { content: [{ type: 'text', text: answer?.action ?? region }] };
        const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };
        return {
          resultType: 'input_required',
          inputRequests: { sure: { method: 'elicitation/create', params } },
        };
      });
      return server;
    },
    { legacy: 'reject' },
  );
  return { notify: handler.notify, ...(await listen(toNodeHandler(handler), { port })) };
}

test('marked arguments become headers, also after the marks have changed', async () => {
  const first = await newServer();
  const { call, host } = await start(launchOf(first.url));
  expect(await call({ region: ' 東京\n' })).toEqual({ content: [{ type: 'text', text: ' 東京\n' }] });
  await first.close();
  await newServer({ header: 'Zone', port: first.port });
  await expect.poll(() => host.notification).toHaveBeenCalledWith('notifications/tools/list_changed', {});
  expect((await call({ region: 'b' })).content[0].text).toBe('b');
});

test('a request for input is put to the caller', async () => {
  const { call } = await start(launchOf((await newServer()).url));
  const ask = vi.fn(async () => ({ action: 'decline' }));
  expect((await call({ region: 'ask' }, { ask, capabilities: { elicitation: {} } })).content[0].text).toBe(
    'decline',
  );
  expect(ask).toHaveBeenCalledOnce();
});

test('a subscription is in force at once, and outlives a restart', async () => {
  const first = await newServer();
  const { backend, host, signal } = await start(launchOf(first.url));
  const updates = () => host.notification.mock.calls.filter(([method]) => method.endsWith('updated')).length;
  await backend.request('resources/subscribe', { uri: 'a://b' }, { signal });
  first.notify.resourceUpdated('a://b');
  await expect.poll(updates).toBe(1);
  await first.close();
  const second = await newServer({ port: first.port });
  await expect.poll(() => (second.notify.resourceUpdated('a://b'), updates())).toBeGreaterThan(1);
});
