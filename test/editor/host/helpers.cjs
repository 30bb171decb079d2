const { execFile } = require('node:child_process');
const { homedir } = require('node:os');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const vscode = require('vscode');

const extension = vscode.extensions.getExtension('meta-mcp.meta-mcp');
const project = vscode.workspace.workspaceFolders[0].uri.fsPath;
const dir = join(homedir(), '.meta-mcp');

/** Retries `check` until it no longer throws, and returns its value. */
async function eventually(check) {
  const deadline = Date.now() + Number(process.env.TEST_WAIT_MS ?? 90_000);
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(500);
    }
  }
}

/** Runs the installed `meta-mcp` on the editor's runtime and returns what it printed as JSON. */
async function cli(args, env) {
  const script = join(extension.extensionPath, 'dist/cli.js');
  const options = { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ...env }, cwd: project };
  const { stdout } = await promisify(execFile)(process.execPath, [script, ...args, '--json'], options).catch(
    (failure) => failure,
  );
  return JSON.parse(stdout);
}

const run = (command, ...args) => vscode.commands.executeCommand(`metaMcp.${command}`, ...args);

const configure = (name, value, target = vscode.ConfigurationTarget.Global) =>
  vscode.workspace.getConfiguration('metaMcp').update(name, value, target);

module.exports = { cli, configure, dir, eventually, extension, project, run };
