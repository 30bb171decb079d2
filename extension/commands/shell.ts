import { delimiter, dirname } from 'node:path';
import * as vscode from 'vscode';
import { loadCore } from '../core';
import { notify } from '../messages';
import type { Services } from '../services';

const INSTALLED_AT = 'shellCommand';

export async function installShellCommand({ context, link }: Services): Promise<void> {
  const launch = await link.call('clients.install', {});
  const { file, onPath } = await (
    await loadCore()
  ).installShellCommand(launch, process.env, process.platform);
  await context.globalState.update(INSTALLED_AT, file);
  if (onPath) return notify('Information', `Installed ${file}. Run meta-mcp in any terminal.`);

  const folder = dirname(file);
  context.environmentVariableCollection.append('PATH', delimiter + folder, { applyAtShellIntegration: true });
  notify(
    'Information',
    `Installed ${file}. It works in this editor's new terminals; for others, add ${folder} to your PATH.`,
    { 'Copy Folder': () => vscode.env.clipboard.writeText(folder) },
  );
}

/** After an update, brings the copy that other AI tools launch, and the shell command, up to this version. */
export async function refreshInstallation({ context, link }: Services): Promise<void> {
  const launch = await link.call('clients.install', {});
  const file = context.globalState.get<string>(INSTALLED_AT);
  if (file) await (await loadCore()).refreshShellCommand(file, launch, process.env, process.platform);
}
