/** Whether, and through which file, the gateway reaches a client. */
import { loadConfig } from '../config/load';
import type { LocalContext } from '../control/area';
import type { ClientView } from '../control/contract/clients';
import type { JsonObject } from '../system/json';
import { messageOf } from '../system/problem';
import type { Client, Machine } from './client';
import { parseDocument, readDocument } from './documents/document';
import { entriesFor, servedClient } from './gateway-entry';
import { hasLedger } from './moves/ledger';
import { fileOf, isInstalled, realPathOf } from './places';
import { gatewaysIn, projectServers, serversIn, type Written } from './servers';
import { clientNamed, findClient } from './table';
import { valueAt } from './values';

/** The other client that is connected in this very file, as happens when one file is a link to the other. */
export function sharedWith(
  client: Client,
  data: JsonObject,
  file: string,
  machine: Machine,
): Client | undefined {
  const served = gatewaysIn(client, data, file, machine).map(({ raw }) =>
    findClient(servedClient(raw) ?? ''),
  );
  return served.find(
    (other) => other && other !== client && realPathOf(fileOf(other, machine)) === realPathOf(file),
  );
}

export const isSwitchedOn = ({ raw }: Written): boolean =>
  valueAt(raw, 'disabled') !== true && valueAt(raw, 'enabled') !== false;

/** The file of another tool whose entry this client starts too, provided that it misses no server that way. */
function borrowedFile(client: Client, machine: Machine): string | undefined {
  if (!client.alsoReads) return undefined;
  const lender = clientNamed(client.alsoReads);
  const file = fileOf(lender, machine);
  try {
    if (!gatewaysIn(lender, parseDocument(readDocument(file), file), file, machine).some(isSwitchedOn))
      return undefined;
  } catch {
    return undefined;
  }
  const config = loadConfig(machine.home.configFile);
  const lent = entriesFor(lender.id, config);
  return entriesFor(client.id, config).every((entry) => lent.includes(entry)) ? file : undefined;
}

export function viewOf(client: Client, context: LocalContext): ClientView {
  const { id, title } = client;
  const file = fileOf(client, context);
  const isEditor = id === context.editor;
  const installed = isEditor || isInstalled(client, context);
  const restorable = hasLedger(context.home, id);
  const view: ClientView = {
    id,
    title,
    installed,
    connected: isEditor ? 'editor' : 'no',
    file,
    restorable,
    servers: [],
  };
  if (!installed) return view;
  try {
    const data = parseDocument(readDocument(file), file);
    const inOwnFile = gatewaysIn(client, data, file, context).some(isSwitchedOn);
    const via = inOwnFile ? undefined : borrowedFile(client, context);
    const refusal = client.refusal?.(file);
    const own = serversIn(client, data, file, context).map(({ name, stays = refusal }) => ({ name, stays }));
    const servers = [...own, ...projectServers(client, context)];
    return { ...view, connected: inOwnFile || via ? 'file' : view.connected, via, servers };
  } catch (error) {
    return { ...view, problem: messageOf(error) };
  }
}
