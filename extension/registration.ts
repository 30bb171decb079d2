import * as vscode from 'vscode';
import type { Control } from '../core/control/api';
import { distFile, version } from '../core/system/build';
import { cursorMcp, editorName, type CursorMcp } from './cursor';
import { reportFailure } from './messages';
import { onSetupChange, projectFolder, setting, settingsEnv } from './settings';

type Launch = Parameters<CursorMcp['registerServer']>[0]['server'];

const NAME = 'meta-mcp';

/** How this window's chat starts the gateway, or nothing when it should not. */
async function launchFor(control: Control): Promise<Launch | undefined> {
  // Without --project the gateway would take the editor's first root, trusted or not.
  if (!setting('registerWithEditor') || !vscode.workspace.isTrusted) return undefined;
  const [editor] = await control.call('clients.list', { clients: [editorName] });
  if (editor?.connected === 'file') return undefined;
  const project = projectFolder();
  // Cursor starts servers from another process, whose environment may lack these.
  const { META_MCP_HOME, SERVERS_CONFIG } = process.env;
  return {
    command: process.execPath,
    args: [distFile('cli.js'), 'serve', '--client', editorName, ...(project ? ['--project', project] : [])],
    env: {
      ELECTRON_RUN_AS_NODE: '1',
      ...(META_MCP_HOME && { META_MCP_HOME }),
      ...(SERVERS_CONFIG && { SERVERS_CONFIG }),
      ...settingsEnv(),
    },
  };
}

/** One editor's way of being told about a server. */
interface Registry extends vscode.Disposable {
  set(launch: Launch | undefined): void;
}

function cursorRegistry(api: CursorMcp): Registry {
  let registered = false;
  const set = (server: Launch | undefined): void => {
    if (registered) api.unregisterServer(NAME);
    if (server) api.registerServer({ name: NAME, server });
    registered = server !== undefined;
  };
  return { set, dispose: () => set(undefined) };
}

/** VS Code expects the provider by the end of activation, so its first answer waits for `ready`. */
function vscodeRegistry(ready: () => Promise<void>): Registry {
  const changes = new vscode.EventEmitter<void>();
  let current: Launch | undefined;
  const provider = vscode.lm.registerMcpServerDefinitionProvider(NAME, {
    onDidChangeMcpServerDefinitions: changes.event,
    async provideMcpServerDefinitions() {
      await ready();
      if (!current) return [];
      return [new vscode.McpStdioServerDefinition(NAME, current.command, current.args, current.env, version)];
    },
  });
  return {
    set(launch) {
      current = launch;
      changes.fire();
    },
    dispose: () => provider.dispose(),
  };
}

/** Offers the gateway to the editor's own chat, unless an entry in a file already does. */
export function registerWithEditor(control: Control): vscode.Disposable {
  let offered: string | undefined;
  let pending = Promise.resolve();

  function update(): void {
    pending = pending
      .then(async () => {
        const launch = await launchFor(control);
        // Offering the same again would make the editor restart the gateway.
        if (JSON.stringify(launch) !== offered) registry.set(launch);
        offered = JSON.stringify(launch);
      })
      .catch(reportFailure);
  }

  update();
  const registry = cursorMcp ? cursorRegistry(cursorMcp) : vscodeRegistry(() => pending);
  return vscode.Disposable.from(
    registry,
    onSetupChange(['configPath', 'registerWithEditor'], update),
    // A file entry comes and goes by an edit here, or while the user is in another program.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => /mcp[^/]*\.json$/.test(uri.path) && update()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && update()),
  );
}
