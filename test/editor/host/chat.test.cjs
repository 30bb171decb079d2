const assert = require('node:assert/strict');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');
const { cli, configure, eventually, extension, project } = require('./helpers.cjs');

const gatewayTools = () =>
  vscode.lm.tools.map(({ name }) => name).filter((name) => name.startsWith('mcp_meta-mcp_'));

async function invoke(tool, input) {
  const { content } = await vscode.lm.invokeTool(`mcp_meta-mcp_${tool}`, {
    input,
    toolInvocationToken: undefined,
  });
  return content[0].value;
}

function startGateway() {
  return eventually(async () => {
    const id = `${extension.id}/meta-mcp`;
    await vscode.commands.executeCommand('workbench.mcp.startServer', id, { waitForLiveTools: true });
    assert.notEqual(gatewayTools().length, 0);
  });
}

describe("the editor's own MCP client", () => {
  before(startGateway);

  it('sees the five tools', () => {
    const names = ['call_tool', 'execute_code', 'get_server_tools', 'list_servers', 'search_tools'];
    assert.deepEqual(
      gatewayTools().sort(),
      names.map((name) => `mcp_meta-mcp_${name}`),
    );
  });

  it('reads a file through call_tool from the filesystem server', async () => {
    const path = join(project, 'note.txt');
    writeFileSync(path, 'Read through the gateway.');
    const text = await invoke('call_tool', {
      server_name: 'files',
      tool_name: 'read_text_file',
      arguments: { path },
    });
    assert.match(text, /Read through the gateway\./);
  });

  it('runs a script in the packaged sandbox', async () => {
    const code = 'const n: number = 6 * 7; return new URL(`http://localhost/${n}`).pathname';
    assert.match(await invoke('execute_code', { code }), /\/42/);
  });

  it('is known to the hub by its name and project', async () => {
    const { clients } = await cli(['status']);
    assert.equal(clients.find(({ name }) => name === 'vscode')?.project, project);
  });

  it('loses the gateway when registerWithEditor is off', async () => {
    await configure('registerWithEditor', false);
    try {
      await eventually(() => assert.deepEqual(gatewayTools(), []));
    } finally {
      await configure('registerWithEditor', undefined);
    }
    await startGateway();
  });
});
