import type { Entry, Settings } from '../../config/schema';
import type { Tool } from '../../protocol/mcp';
import { matchesAny } from '../../system/patterns';

export function isEnabled(entry: Entry, tool: string): boolean {
  return (
    (!entry.enabledTools || matchesAny(entry.enabledTools, tool)) && !matchesAny(entry.disabledTools, tool)
  );
}

/** Why a person must approve this call; nothing if it may run. `changed` is asked only when it matters. */
export function approvalReason(
  entry: Entry,
  settings: Settings,
  tool: Tool,
  changed: () => boolean,
): string | undefined {
  const { name } = tool;
  const asked = matchesAny(entry.ask, name);
  if (!asked && settings.approval !== 'writes') return undefined;
  // An `ask` pattern beats an `allow` pattern, but not the tool's own name, which is what "always" writes.
  const excused = asked
    ? entry.allow?.includes(name) && !entry.ask?.includes(name)
    : tool.annotations?.readOnlyHint === true || matchesAny(entry.allow, name);
  if (!excused) return asked ? 'it matches an "ask" rule' : 'it may change things';
  return changed() ? 'its definition has changed' : undefined;
}
