import * as vscode from 'vscode';

export interface CursorMcp {
  registerServer(config: {
    name: string;
    server: { command: string; args: string[]; env: Record<string, string> };
  }): void;
  unregisterServer(name: string): void;
}

/** Cursor's own API. It comes first, because Cursor has VS Code's too, as a stub that registers nothing. */
export const cursorMcp = (vscode as { cursor?: { mcp?: CursorMcp } }).cursor?.mcp;

/** This editor's name among the AI tools. */
export const editorName = cursorMcp ? 'cursor' : 'vscode';
