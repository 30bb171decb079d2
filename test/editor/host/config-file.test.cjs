const assert = require('node:assert/strict');
const { mkdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const vscode = require('vscode');
const { eventually, project } = require('./helpers.cjs');

async function open(path, text) {
  const file = join(project, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return (await vscode.window.showTextDocument(vscode.Uri.file(file))).document;
}

const messages = ({ uri }) => vscode.languages.getDiagnostics(uri).map(({ message }) => message);

for (const path of ['.meta-mcp/servers.json', 'dotfiles/servers.json']) {
  describe(`The file ${path}`, () => {
    const text = '{\n  // A comment.\n  "mcpServers": { "a": { "share": "sometimes",  } },\n}\n';

    it('is validated, and may hold comments and trailing commas', async () => {
      const document = await open(path, text);
      await eventually(() => {
        assert.equal(messages(document).length, 1, messages(document).join('\n'));
        assert.match(messages(document)[0], /"none", "project", "all"/);
      });
    });

    it('completes the fields of an entry', async () => {
      const document = await open(path, text);
      const position = document.positionAt(text.indexOf(' } }'));
      await eventually(async () => {
        const { items } = await vscode.commands.executeCommand(
          'vscode.executeCompletionItemProvider',
          document.uri,
          position,
        );
        assert.ok(items.some(({ label }) => label === 'idleTimeout'));
      });
    });
  });
}

it("leaves another program's servers.json alone", async () => {
  // The duplicate key shows that the file has been checked.
  const document = await open('other/servers.json', '{ "servers": [1], "a": 1, "a": 2 }');
  await eventually(() => assert.deepEqual([...new Set(messages(document))], ['Duplicate object key']));
});
