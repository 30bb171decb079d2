import { RESOURCE_NOT_FOUND, RpcError } from '../../protocol/rpc-error';
import type { JsonObject } from '../../system/json';
import { matchesAny } from '../../system/patterns';
import type { ClientSession } from '../client-session';
import type { EntryServer } from '../servers';

const LISTS = { resources: 'uri', resourceTemplates: 'uriTemplate' } as const;

/** Where two servers use one address, the later one's stands behind this. It keeps a template a template. */
const prefixOf = (server: string): string => `meta-mcp://server/${encodeURIComponent(server)}/`;

/** Templates that differ only in the names of their variables stand for the same addresses. */
const patternOf = (template: string): string => template.replace(/\{[^}]*\}/g, '*');

export function listResources(session: ClientSession, list: keyof typeof LISTS): JsonObject[] {
  const field = LISTS[list];
  const taken = new Map<string, EntryServer>();
  return session.entryServers().flatMap((server) =>
    (server.listing()?.[list] ?? []).map((item) => {
      const address = String(item[field]);
      const pattern = patternOf(address);
      if (!taken.has(pattern)) taken.set(pattern, server);
      return taken.get(pattern) === server ? item : { ...item, [field]: prefixOf(server.name) + address };
    }),
  );
}

/** The server behind an address or template, its own spelling of that, and what we put before it. */
export function findResource(
  session: ClientSession,
  shown: string,
): { server: EntryServer; uri: string; prefix: string } {
  const servers = session.entryServers();
  for (const server of servers) {
    const prefix = prefixOf(server.name);
    if (shown.startsWith(prefix)) return { server, uri: shown.slice(prefix.length), prefix };
  }
  const addresses = (server: EntryServer, list: keyof typeof LISTS): string[] =>
    (server.listing()?.[list] ?? []).map((item) => String(item[LISTS[list]]));
  const scheme = `${shown.split(':')[0]}:`;
  const sole = (candidates: EntryServer[]): EntryServer | undefined =>
    candidates.length === 1 ? candidates[0] : undefined;
  const server =
    servers.find(
      (one) =>
        addresses(one, 'resources').includes(shown) || addresses(one, 'resourceTemplates').includes(shown),
    ) ??
    servers.find(({ name }) => name === session.linkedResources.get(shown)) ??
    servers.find((one) => matchesAny(addresses(one, 'resourceTemplates').map(patternOf), shown)) ??
    sole(servers.filter((one) => addresses(one, 'resources').some((uri) => uri.startsWith(scheme)))) ??
    sole(servers.filter((one) => one.listing()?.about.capabilities.resources));
  if (!server) throw new RpcError(RESOURCE_NOT_FOUND, `No server has the resource ${shown}.`, { uri: shown });
  return { server, uri: shown, prefix: '' };
}
