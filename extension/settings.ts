import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { expandTilde, homeOf, type Env } from '../core/system/home';

/** package.json has the defaults. Those that decide what runs have the scope `machine`, which no workspace can set. */
interface Settings {
  configPath: string;
  autoStart: boolean;
  registerWithEditor: boolean;
  notifications: boolean;
  'generate.outputFolder': string;
  'generate.auto': boolean;
}

export function setting<K extends keyof Settings>(name: K): Settings[K] | undefined {
  return vscode.workspace.getConfiguration('metaMcp').get(name);
}

/** What the settings add to the editor's environment. A relative path never means the workspace. */
export function settingsEnv(): Record<string, string> {
  const { user } = homeOf(process.env);
  const path = setting('configPath')?.trim();
  return path ? { SERVERS_CONFIG: resolve(user, expandTilde(path, user)) } : {};
}

export function gatewayEnv(): Env {
  return { ...process.env, ...settingsEnv() };
}

/**
 * This window's project. An untrusted folder is none, because a server that starts there can be
 * made to run the folder's code: `npx` looks in its node_modules first.
 */
export function projectFolder(): string | undefined {
  const uri = vscode.workspace.workspaceFolders?.[0]?.uri;
  return vscode.workspace.isTrusted && uri?.scheme === 'file' ? uri.fsPath : undefined;
}

/** Calls `listener` when the project or one of the named settings may have changed. */
export function onSetupChange(names: (keyof Settings)[], listener: () => void): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(listener),
    vscode.workspace.onDidChangeWorkspaceFolders(listener),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (names.some((name) => event.affectsConfiguration(`metaMcp.${name}`))) listener();
    }),
  );
}
