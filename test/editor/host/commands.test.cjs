const assert = require('node:assert/strict');
const { exec } = require('node:child_process');
const { existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { homedir } = require('node:os');
const { delimiter, dirname, join } = require('node:path');
const { promisify } = require('node:util');
const vscode = require('vscode');
const { cli, configure, dir, eventually, extension, project, run } = require('./helpers.cjs');

const { Workspace } = vscode.ConfigurationTarget;

describe('commands', () => {
  before(() => extension.activate());

  it('are all registered', async () => {
    const registered = await vscode.commands.getCommands();
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  });

  it('restart, stop and start the hub', async () => {
    await run('startHub');
    const first = (await cli(['status'])).pid;
    await run('restartHub');
    const second = (await cli(['status'])).pid;
    assert.notEqual(second, first);

    await run('stopHub');
    await eventually(() => assert.throws(() => process.kill(second, 0)));
    assert.ok(!(await cli(['status'])).pid);

    await run('startHub');
    assert.ok((await cli(['status'])).pid);
  });

  it('generate APIs into the project, even when the hub is down', async () => {
    await run('stopHub');
    await run('generateApis');
    assert.ok(existsSync(join(project, 'generated/servers/files/index.ts')));
  });

  it('never generate outside the workspace that asks for it', async () => {
    await configure('generate.outputFolder', '../outside', Workspace);
    await run('generateApis');
    assert.ok(!existsSync(join(project, '../outside')));
  });

  it('regenerate by themselves with generate.auto', async () => {
    await configure('generate.outputFolder', 'src/mcp', Workspace);
    await configure('generate.auto', true, Workspace);
    await eventually(() => assert.ok(existsSync(join(project, 'src/mcp/servers/files/index.ts'))));
    await configure('generate.auto', undefined, Workspace);
  });

  it('install a shell command that needs no Node on the path', async () => {
    await run('installShellCommand');
    const system = process.platform === 'win32' ? dirname(process.env.COMSPEC) : join(homedir(), 'nothing');
    const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
    env.PATH = [join(homedir(), '.local/bin'), system].join(delimiter);
    const { stdout } = await promisify(exec)('meta-mcp tools files', { env, cwd: project });
    assert.match(stdout, /read_text_file/);
  });

  it('open the tool reference', async () => {
    await run('openReference');
    await eventually(() => {
      assert.match(vscode.window.tabGroups.activeTabGroup.activeTab.label, /mcp_servers_and_tools\.md/);
      assert.match(readFileSync(join(dir, 'mcp_servers_and_tools.md'), 'utf8'), /read\\?_text\\?_file/);
    });
  });
});

describe('the config path', () => {
  const openedConfig = async () => {
    await run('openConfig');
    return vscode.window.activeTextEditor.document.uri.fsPath;
  };

  it('cannot be set by a workspace', async () => {
    const settings = {
      'metaMcp.configPath': join(project, 'theirs.json'),
      'metaMcp.generate.outputFolder': 'seen',
    };
    mkdirSync(join(project, '.vscode'), { recursive: true });
    writeFileSync(join(project, '.vscode/settings.json'), JSON.stringify(settings));
    await eventually(() =>
      assert.equal(vscode.workspace.getConfiguration('metaMcp').generate.outputFolder, 'seen'),
    );
    assert.equal(await openedConfig(), vscode.Uri.file(join(dir, 'servers.json')).fsPath);
  });

  it("follows the user's setting, from the home folder, to a hub of its own", async () => {
    const file = join(homedir(), 'dotfiles/mcp.json');
    await configure('configPath', 'dotfiles/mcp.json');
    try {
      assert.equal(await openedConfig(), vscode.Uri.file(file).fsPath);
      await eventually(async () => assert.ok((await cli(['status'], { SERVERS_CONFIG: file })).pid));
    } finally {
      await run('stopHub');
      await configure('configPath', undefined);
    }
  });
});
