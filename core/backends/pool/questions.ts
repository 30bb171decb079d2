import { pathToFileURL } from 'node:url';
import { INTERNAL_ERROR, METHOD_NOT_FOUND, RpcError } from '../../protocol/rpc-error';
import type { JsonObject } from '../../system/json';
import type { Ask, RequestHooks } from '../backend';
import type { Claim, Tenant } from './claim';

/** A server may go on working, and asking, after its call was given up. */
const ABANDONED_FOR = 60_000;

/** Finds the client that a backend's question is meant for, when the transport does not say. */
export class Questions {
  private readonly calls = new Map<RequestHooks, Tenant>();
  private readonly abandoned = new Map<string, number>();

  constructor(private readonly claim: Claim) {}

  began(tenant: Tenant, hooks: RequestHooks): void {
    this.calls.set(hooks, tenant);
  }

  ended(tenant: Tenant, hooks: RequestHooks): void {
    this.calls.delete(hooks);
    if (hooks.signal.aborted) this.abandoned.set(tenant.id, Date.now());
  }

  readonly ask: Ask = async (method, params, signal, key) => {
    if (method === 'roots/list') return { roots: this.roots() };
    for (const [id, at] of this.abandoned) if (Date.now() - at > ABANDONED_FOR) this.abandoned.delete(id);
    const { name, share, tenant } = this.claim;
    const suspects = new Set([...this.abandoned.keys(), ...[...this.calls.values()].map(({ id }) => id)]);
    const latest = [...this.calls.keys()].at(-1);
    if (share !== 'none' && (!latest || suspects.size > 1)) {
      throw new RpcError(
        INTERNAL_ERROR,
        `"${name}" is shared, and it is not clear which client its ${method} request is for. ` +
          'Set "share": "none" in its entry to give each client its own.',
      );
    }
    const ask = latest ? latest.ask : tenant.ask;
    if (!ask) throw new RpcError(METHOD_NOT_FOUND, `This client cannot answer ${method} now.`);
    // Any of the client's calls may be the one that asked, so none may time out meanwhile.
    const calls = [...this.calls.keys()];
    for (const call of calls) call.waiting?.(true);
    return ask(method, params, signal, key).finally(() => calls.forEach((call) => call.waiting?.(false)));
  };

  private roots(): JsonObject[] {
    const { share, tenant } = this.claim;
    if (share === 'none') return tenant.roots;
    // A client's other roots are not the business of those that share its project.
    return share === 'project' && tenant.project ? [{ uri: pathToFileURL(tenant.project).href }] : [];
  }
}
