import type { Backend, BackendHost, RequestHooks } from '../backends/backend';
import type { JsonObject } from '../system/json';
import { codeOf, Problem } from '../system/problem';
import type { Channel } from './channel';
import type { About } from './mcp';
import { NewServer } from './new-server';
import { Peer } from './peer';
import { type Generation, META, objectAt, OLD_REVISIONS, OUR_INFO, withoutMeta } from './revisions';
import { RpcError } from './rpc-error';

interface Options {
  /** The generation to try first. The other is tried when the server refuses it. */
  first: Generation;
  /** Told the agreed revision before any further message is sent. */
  agreed?(revision: string, generation: Generation): void;
}

/** Some servers never answer `server/discover`. */
const PROBE_TIMEOUT = 5000;

/** Opens an MCP conversation of either generation as its client, and hides the difference. */
export async function connectMcp(channel: Channel, host: BackendHost, options: Options): Promise<Backend> {
  let open = false;
  const peer: Peer<RequestHooks> = new Peer<RequestHooks>(channel, {
    request: (method, params, { signal, cause }) => {
      if (method === 'ping') return {};
      return cause?.ask ? cause.ask(method, params, signal) : host.ask(method, params, signal);
    },
    notification: (method, params) => host.notification(method, withoutMeta(params, [META.subscription])),
    closed: (reason) => {
      if (open) host.closed(reason ?? new Problem('closed', 'The server closed the connection.'));
    },
  });
  const close = (): Promise<void> => {
    open = false;
    return peer.close();
  };

  async function initialize(): Promise<Backend> {
    const params = {
      protocolVersion: OLD_REVISIONS[0],
      capabilities: host.capabilities,
      clientInfo: OUR_INFO,
    };
    const result = await peer.request('initialize', params, { signal: host.signal });
    options.agreed?.(String(result.protocolVersion), 'old');
    await channel.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return {
      about: aboutOf(result, objectAt(result, 'serverInfo')),
      request: (method, params, hooks) =>
        peer.request(method, params, { signal: hooks.signal, progress: hooks.progress, tag: hooks }),
      notify: (method, params) => peer.notify(method, params),
      close,
    };
  }

  async function discover(signal: AbortSignal): Promise<Backend> {
    const server = new NewServer(peer, host);
    const { result, revision } = await server.discover(signal);
    options.agreed?.(revision, 'new');
    const about = aboutOf(result, objectAt(objectAt(result, '_meta'), META.serverInfo));
    server.follow(about.capabilities);
    return { about, request: (method, params, hooks) => server.request(method, params, hooks), close };
  }

  async function negotiate(): Promise<Backend> {
    const probe = (): Promise<Backend> =>
      discover(AbortSignal.any([host.signal, AbortSignal.timeout(PROBE_TIMEOUT)]));
    if (options.first === 'new') {
      return probe().catch((error: unknown) => {
        if (host.signal.aborted || codeOf(error) === 'needs-sign-in') throw error;
        return initialize();
      });
    }
    return initialize().catch((refusal: unknown) => {
      if (!(refusal instanceof RpcError)) throw refusal;
      return probe().catch(() => Promise.reject(refusal));
    });
  }

  try {
    const backend = await negotiate();
    open = true;
    return backend;
  } catch (error) {
    await close();
    throw error;
  }
}

function aboutOf(result: JsonObject, info: JsonObject): About {
  const instructions = typeof result.instructions === 'string' ? result.instructions : undefined;
  return { info, capabilities: objectAt(result, 'capabilities'), instructions };
}
