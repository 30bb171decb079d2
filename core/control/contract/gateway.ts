import type { Tool, ToolResult } from '../../protocol/mcp';
import type { JsonObject } from '../../system/json';

export type NoInput = Record<string, never>;

export type ServerState =
  'idle' | 'starting' | 'running' | 'failed' | 'needs-sign-in' | 'disabled' | 'invalid';

export interface ServerView {
  name: string;
  kind: 'stdio' | 'remote' | 'openapi';
  description: string;
  tags: string[];
  /** The command line or address, with variables unexpanded and secrets masked. */
  launch: string;
  state: ServerState;
  /** Why it failed, or what a slow start is doing. */
  detail?: string;
  share: 'none' | 'project' | 'all';
  /** Absent until the server has been indexed. */
  toolCount?: number;
  /** An estimate of what its tool list would cost a model. */
  tokens?: number;
  changedTools: number;
  instances: { pid?: number; clients: string[] }[];
}

export interface HubStatus {
  /** `null` when no hub runs and the caller looked at the files itself. */
  pid: number | null;
  version: string;
  startedAt: string;
  /** Begun by `start`, so it stays when its last client has gone. */
  persistent: boolean;
  configFile: string;
  problems: string[];
  /** What to do first, while there is no config file. */
  hint?: string;
  clients: { name: string; project?: string }[];
  servers: ServerView[];
  /** Estimates, against every attached AI tool loading and running all of its servers itself. */
  savings: { tokensDirect: number; tokensGateway: number; processesDirect: number; processes: number };
}

export interface ToolView {
  server: string;
  name: string;
  /** One line of description. */
  summary: string;
  signature: string;
  readOnly: boolean;
  policy: 'allow' | 'ask' | 'off';
  exposed: boolean;
  inline: boolean;
  /** How often it has been called. */
  calls: number;
  /** A unified diff against the approved definition, when it has changed. */
  change?: string;
  definition: Tool;
}

export interface ToolHit {
  server: string;
  name: string;
  summary: string;
}

export interface Activity {
  time: string;
  client: string;
  server: string;
  tool: string;
  durationMs: number;
  outcome: 'ok' | 'error' | 'failed' | 'refused' | 'timeout' | 'cancelled';
  /** Characters in the result. */
  size: number;
  /** Only with `settings.logPayloads`. */
  arguments?: string;
  result?: string;
}

export interface ApprovalView {
  id: string;
  client: string;
  server: string;
  tool: string;
  /** Indented JSON with secrets masked. */
  arguments: string;
  reason: string;
}

export type ApprovalAnswer = 'once' | 'always' | 'deny';

export interface TestOutcome {
  ok: boolean;
  tools: number;
  error?: string;
  needsSignIn?: boolean;
}

/** These run in the hub, which is started when there is none. */
export interface GatewayOperations {
  'hub.status'(input: NoInput): HubStatus;
  /** Keeps the hub running when its last client has gone, unless `persistent` is false. */
  'hub.start'(input: { persistent?: boolean }): HubStatus;
  /** Returns when the backends have stopped. `pid` is absent when no hub was running. */
  'hub.stop'(input: NoInput): { pid?: number };
  /** The hub's log, or one server's. */
  'hub.logs'(input: { server?: string; lines?: number }): string[];
  /** Newest first. */
  'hub.activity'(input: { server?: string; limit?: number }): Activity[];
  /** Re-reads tool lists and rewrites what is generated from them. */
  'servers.update'(input: { server?: string }): ServerView[];
  'servers.restart'(input: { server: string }): TestOutcome;
  /** Starts a configured server, or an entry that is not saved yet, and lists its tools. */
  'servers.test'(input: { server: string; entry?: JsonObject }): TestOutcome;
  /** Accepts changed tool definitions. */
  'servers.approve'(input: { server?: string; tools?: string[] }): { approved: string[] };
  /** All of a server's tools, those that are switched off too. */
  'tools.list'(input: { server: string }): ToolView[];
  /** `text` is what a model would be told. */
  'tools.search'(input: { query: string; server?: string; limit?: number }): {
    hits: ToolHit[];
    text: string;
  };
  /** The reply of `list_servers`, or with a server that of `get_server_tools`. */
  'tools.describe'(input: { server?: string; tools?: string[] }): string;
  'tools.call'(input: { server: string; tool: string; arguments?: JsonObject }): ToolResult;
  'approvals.list'(input: NoInput): ApprovalView[];
  'approvals.answer'(input: { id: string; answer: ApprovalAnswer }): null;
}
