import type { Settings } from '../../config/schema';
import type { JsonObject } from '../../system/json';
import type { NoInput } from './gateway';

export interface ConfigView {
  file: string;
  missing: boolean;
  problems: string[];
  settings: Settings;
  /** Literal credentials in `entry` are masked; saving a masked value keeps the stored one. */
  servers: { name: string; line: number; entry: JsonObject; problem?: string }[];
}

export interface DraftServer {
  name: string;
  entry: JsonObject;
}

export interface ConfigOperations {
  'config.read'(input: NoInput): ConfigView;
  /** Turns a snippet from any AI tool, a command line, an address or a document's path into entries. */
  'config.parse'(input: { text: string; name?: string }): DraftServer[];
  /** Literal credentials become secrets; `secrets` adds values for the entry's own `${secret:NAME}`. */
  'config.add'(input: DraftServer & { secrets?: Record<string, string>; replace?: boolean }): {
    name: string;
  };
  /** Sets the given fields, removes those that are `null`, and keeps all others. */
  'config.edit'(input: {
    name: string;
    changes: JsonObject;
    rename?: string;
    secrets?: Record<string, string>;
  }): null;
  /** `undo` is for `config.restore`. */
  'config.remove'(input: { name: string }): { undo: string };
  'config.restore'(input: { undo: string }): null;
  'config.setTool'(input: {
    server: string;
    tool: string;
    policy?: 'allow' | 'ask' | 'off';
    exposed?: boolean;
    inline?: boolean;
  }): null;
  /** `null` removes the setting. */
  'config.setSetting'(input: { path: string[]; value: unknown }): null;
  'secrets.list'(input: NoInput): { name: string; usedBy: string[] }[];
  'secrets.set'(input: { name: string; value: string }): null;
  'secrets.remove'(input: { name: string }): null;
}
