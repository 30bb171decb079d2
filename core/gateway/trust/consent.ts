import type { Tool } from '../../protocol/mcp';
import { stringifyExact } from '../../system/exact-json';
import type { JsonObject } from '../../system/json';
import { messageOf } from '../../system/problem';
import type { ClientSession } from '../client-session';
import type { Gateway } from '../gateway';
import type { CallHooks, Server } from '../session';
import { approvalReason } from './policy';

const MAX_VALUE = 2000;
const MAX_SHOWN = 20_000;

/** Built-in servers have no entry to hold an "always", so it lasts as long as the hub. */
const allowedBuiltIns = new WeakSet<Tool>();

export function needsApproval(gateway: Gateway, server: Server, tool: Tool): string | undefined {
  if (allowedBuiltIns.has(tool)) return undefined;
  return approvalReason(
    server.entry,
    gateway.settings,
    tool,
    () => !server.builtIn && gateway.fingerprints.hasChanged(server.name, tool),
  );
}

/** Long values are cut one by one, so that one cannot push another out of sight. */
function show(args: JsonObject, mask: (text: string) => string): string {
  const cut = (text: string, length: number): string =>
    text.length > length ? `${text.slice(0, length)}… (${text.length - length} more characters)` : text;
  const lines = Object.entries(args).map(
    ([key, value]) => `${mask(JSON.stringify(key))}: ${mask(stringifyExact(value ?? null, 2))}`,
  );
  const each = Math.max(Math.min(MAX_VALUE, MAX_SHOWN / lines.length), 80);
  const body = lines.map((line) => cut(line, Math.floor(each))).join(',\n');
  return lines.length === 0 ? '{}' : `{\n${body.replace(/^/gm, '  ')}\n}`;
}

/** Asks a person, and remembers an "always". Rejects unless the call may run. */
export async function obtainApproval(
  gateway: Gateway,
  session: ClientSession,
  server: Server,
  tool: Tool,
  args: JsonObject,
  hooks: CallHooks,
): Promise<void> {
  const question = {
    client: session.name,
    server: server.name,
    tool: tool.name,
    arguments: show(args, (text) => gateway.mask(text)),
    reason: needsApproval(gateway, server, tool) ?? '',
  };
  if ((await gateway.approvals.ask(session, question, hooks)) === 'once') return;
  if (server.builtIn) return void allowedBuiltIns.add(tool);
  try {
    const { editEntry } = await import('../../config/edit');
    await gateway.fingerprints.approve(server.name, [tool]);
    await editEntry(gateway.home, server.name, (raw) => {
      const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
      const ask = raw.ask === undefined ? {} : { ask: list(raw.ask).filter((name) => name !== tool.name) };
      return { ...raw, ...ask, allow: [...new Set([...list(raw.allow), tool.name])] };
    });
  } catch (error) {
    gateway.logs.hub('warn', `Could not save "always" for ${server.name}/${tool.name}: ${messageOf(error)}`);
  }
}
