import type { Tool } from '../../protocol/mcp';
import { stringifyExact } from '../../system/exact-json';
import { nearest } from '../../system/nearest';
import { Problem } from '../../system/problem';
import { addressOf, describeTool, signatureOf } from '../../tools/render/signature';
import { clip, commentLines, literal, safeName } from '../../tools/render/text';
import type { Listing, Server, Session } from '../session';
import { counted, fitting, MAX_REPLY } from './budget';
import { troubleOf } from './server-facts';
import { observedLine, summaryLine } from './tool-text';

/** Characters up to which a server's tools come in full without being named. */
const SMALL = 8000;
const SUMMARY_LENGTH = 24_000;
const INSTRUCTIONS_LENGTH = 8000;

export interface ServerToolsRequest {
  server_name: string;
  summary_only?: boolean;
  tools?: string[];
  format?: string;
}

export async function getServerTools(session: Session, request: ServerToolsRequest): Promise<string> {
  const server = session.server(request.server_name);
  const listing = server.listing() ?? (await server.indexed());
  const named = Boolean(request.tools?.length);
  const { tools, notes } = named ? pick(server, listing, request.tools ?? []) : { ...listing, notes: [] };
  const json = request.format === 'json';
  const inFull = (tool: Tool): string =>
    json
      ? stringifyExact(tool)
      : describeTool(server.name, tool) + observedLine(session, server.name, tool, 2000);

  const texts = request.summary_only ? [] : fitting(tools, named || json ? MAX_REPLY : SMALL, inFull);
  const complete = texts.length === tools.length && !request.summary_only;
  if (named && !request.summary_only && !complete) {
    const [first] = tools;
    if (!texts.length && first) {
      notes.push(
        `The definition of ${addressOf(server.name, first)} is too large for JSON, so this is its type.`,
      );
      return [describeTool(server.name, first), ...notes, ...leftOut(tools.slice(1))].join('\n');
    }
    notes.push(...leftOut(tools.slice(texts.length)));
  }
  const summarised = request.summary_only || (!named && !complete);
  // JSON stands alone where it can, so that a program can parse the reply.
  if (json && !summarised) return [`[${texts.join(',\n')}]`, ...notes].join('\n');
  return [
    ...heading(session, server, listing),
    ...(summarised ? summary(server, tools) : texts),
    ...notes,
  ].join('\n');
}

function heading(session: Session, server: Server, { tools, about }: Listing): string[] {
  const trouble = troubleOf(session, server);
  const instructions = commentLines(about.instructions, INSTRUCTIONS_LENGTH);
  return [
    `${safeName(server.name)} has ${counted(tools.length, 'tool')}.${trouble ? ` [${trouble}]` : ''}`,
    ...(instructions.length ? ['Its instructions:', ...instructions] : []),
  ];
}

/** A line a tool; for a very long list, names alone; and beyond that, as many names as fit. */
function summary(server: Server, tools: Tool[]): string[] {
  if (!tools.length) return [];
  let lines = fitting(tools, SUMMARY_LENGTH, (tool) => summaryLine(server.name, tool));
  if (lines.length < tools.length)
    lines = fitting(tools, SUMMARY_LENGTH, (tool) => addressOf(server.name, tool));
  const hidden = tools.length - lines.length;
  if (hidden) lines.push(`…and ${hidden} more. Find them with search_tools and this server_name.`);
  return [...lines, 'For parameters, pass tools: [names].'];
}

function leftOut(tools: Tool[]): string[] {
  const names = clip(literal(tools.map((tool) => tool.name)), 2000);
  return tools.length ? [`Too much for one reply. Ask again for ${names}.`] : [];
}

/** The named tools, and a note for each name that is wrong. */
function pick(server: Server, listing: Listing, names: string[]): { tools: Tool[]; notes: string[] } {
  const byName = new Map(listing.tools.map((tool) => [tool.name, tool]));
  const tools = new Set<Tool>();
  const unknown: string[] = [];
  for (const name of new Set(names)) {
    // Models copy `server/tool` from discovery text.
    const bare = name.startsWith(`${server.name}/`) ? name.slice(server.name.length + 1) : name;
    const tool = byName.get(name) ?? byName.get(bare);
    if (tool) tools.add(tool);
    else unknown.push(bare);
  }
  const notes = unknown.slice(0, 10).map((name) => {
    const meant = byName.get(nearest(name, byName.keys()) ?? '');
    const next = meant
      ? `The nearest is:\n${signatureOf(server.name, meant)}`
      : 'Use search_tools to find one.';
    return `${safeName(server.name)} has no tool ${clip(literal(name), 200)}. ${next}`;
  });
  if (unknown.length > notes.length) notes.push(`${unknown.length - notes.length} more names are unknown.`);
  if (!tools.size) throw new Problem('unknown-tool', notes.join('\n'));
  return { tools: [...tools], notes };
}
