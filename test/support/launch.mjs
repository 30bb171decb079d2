import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { textOf } from './sandbox.mjs';

/** Launches a gateway entry from the home folder, as an AI tool would, until the current test ends. */
export async function launchEntry(box, { command, args, env }) {
  const client = new Client({ name: 'test-client', version: '1.0.0' });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command, args, env: { ...box.env, ...env }, cwd: box.home }),
  );
  const text = async (name, input) => textOf(await client.callTool({ name, arguments: input }));
  return {
    text,
    call: (server_name, tool_name) => text('call_tool', { server_name, tool_name }),
    close: () => client.close(),
  };
}
