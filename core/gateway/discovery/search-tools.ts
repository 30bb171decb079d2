import { setTimeout as delay } from 'node:timers/promises';
import type { ToolHit } from '../../control/contract/gateway';
import { Problem } from '../../system/problem';
import { signatureOf, summaryOf } from '../../tools/render/signature';
import { safeName } from '../../tools/render/text';
import { rank, type Match } from '../../tools/search/rank';
import type { Server, Session } from '../session';
import { fitting } from './budget';
import { troubleOf } from './server-facts';
import { observedLine, summaryLine } from './tool-text';

const INDEX_WAIT = 3000;
const DEFAULT_LIMIT = 15;
const MAX_LIMIT = 50;
const SIGNATURES = 5;

export interface SearchRequest {
  query: string;
  server_name?: string;
  limit?: number;
}

export async function searchTools(
  session: Session,
  request: SearchRequest,
): Promise<{ hits: ToolHit[]; text: string }> {
  if (!request.query.trim()) {
    throw new Problem(
      'invalid-arguments',
      'The query is empty. Say what you want to do, or use list_servers.',
    );
  }
  const servers = request.server_name ? [session.server(request.server_name)] : session.servers();
  if (request.server_name) await servers[0]?.indexed();
  else await waitBriefly(servers);

  const sources = servers.flatMap((server) => {
    const listing = server.listing();
    return listing ? [{ name: server.name, builtIn: server.builtIn, entry: server.entry, listing }] : [];
  });
  const limit = Math.min(Math.max(Math.floor(request.limit ?? DEFAULT_LIMIT), 1), MAX_LIMIT);
  const matches = rank(sources, request.query, { limit });

  const lines = matches.map((match, place) =>
    place < SIGNATURES ? signatureLines(session, match) : summaryLine(match.server, match.tool),
  );
  if (!matches.length) lines.push('No tool matches. Try other words, or list_servers and get_server_tools.');
  return {
    hits: matches.map(({ server, tool }) => ({ server, name: tool.name, summary: summaryOf(tool) })),
    text: [...lines, ...troubleLines(session, servers, matches)].join('\n'),
  };
}

async function waitBriefly(servers: Server[]): Promise<void> {
  const pending = servers.filter((server) => !server.listing());
  if (!pending.length) return;
  const settled = Promise.allSettled(pending.map((server) => server.indexed()));
  await Promise.race([settled, delay(INDEX_WAIT, undefined, { ref: false })]);
}

function signatureLines(session: Session, { server, tool }: Match): string {
  const summary = summaryOf(tool, 200);
  return signatureOf(server, tool) + (summary && ` - ${summary}`) + observedLine(session, server, tool, 300);
}

/** Names each server that could not be searched, and each that has a match but is in trouble. */
function troubleLines(session: Session, servers: Server[], matches: Match[]): string[] {
  const troubled = servers.filter(
    (server) =>
      !server.listing() || (matches.some((match) => match.server === server.name) && server.trouble()),
  );
  const lines = fitting(troubled, 4000, (server) => {
    const label = server.listing() ? 'Server' : 'Not searched:';
    return `${label} ${safeName(server.name)} [${troubleOf(session, server)}]`;
  });
  const hidden = troubled.length - lines.length;
  return hidden ? [...lines, `…and ${hidden} more servers in trouble; see list_servers.`] : lines;
}
