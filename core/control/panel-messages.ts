import type { Operation, Topic } from './api';

/** What the panel asks of the page's host: the editor, or the dashboard's own browser code. */
export interface HostActions {
  'host.openUrl'(input: { url: string }): null;
  'host.copy'(input: { text: string }): null;
  /** Editor only. */
  'host.openFile'(input: { path: string; line?: number }): null;
  /** Editor only: its GitHub sign-in. Without `prompt`, only an existing session is used. */
  'host.githubToken'(input: { prompt: boolean }): string | null;
  /** Editor only: runs one of the extension's own commands. */
  'host.command'(input: { command: 'generateApis' | 'openReference' | 'restartHub' | 'showOutput' }): null;
}

export type PanelTab = 'servers' | 'setup' | 'catalog';

export type FromPanel =
  | { type: 'ready' }
  | { type: 'call'; id: number; operation: Operation | keyof HostActions; input: unknown }
  | { type: 'cancel'; id: number };

export type ToPanel =
  /** The answer to `ready`. `version` is the host's, to compare with the hub's. */
  | { type: 'hello'; host: 'editor' | 'dashboard'; version: string }
  | { type: 'result'; id: number; output: unknown }
  | { type: 'error'; id: number; code: string; message: string }
  | { type: 'progress'; id: number; message: string }
  | { type: 'changed'; topic: Topic }
  | { type: 'show'; tab: PanelTab; server?: string; add?: boolean };
