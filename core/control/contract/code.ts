import type { ToolResult } from '../../protocol/mcp';

export interface GenerateReport {
  out: string;
  servers: number;
  tools: number;
  /** Files that were, or with `check` would be, written and removed. */
  written: string[];
  removed: string[];
  changes: { server: string; tool: string; change: string; breaking: boolean }[];
  warnings: string[];
}

/** These run in the hub. */
export interface CodeOperations {
  'code.run'(input: { code: string; timeoutMs?: number }): ToolResult;
  'code.generate'(input: { out?: string; check?: boolean }): GenerateReport;
}
