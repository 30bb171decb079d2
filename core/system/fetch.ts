import { unescape } from 'node:querystring';
import type { Env } from './home';
import type { Network } from './network';
import { Problem } from './problem';

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
// Any other header may be a credential, whatever its name.
const HARMLESS_HEADERS = new Set(['accept', 'accept-language', 'content-type', 'user-agent']);

type Init = RequestInit & { headers: Headers };

function redirected(init: Init, status: number, from: URL, to: URL): Init {
  const becomesGet = status === 303 ? init.method !== 'HEAD' : status < 303 && init.method === 'POST';
  const next = { ...init, headers: new Headers(init.headers) };
  if (becomesGet) {
    Object.assign(next, { method: 'GET', body: undefined });
    for (const name of ['content-type', 'content-length']) next.headers.delete(name);
  }
  if (to.origin === from.origin) return next;
  // OAuth sends its secrets as form fields.
  const isForm =
    next.body instanceof URLSearchParams || next.headers.get('content-type')?.includes('urlencoded');
  if (next.body && isForm)
    throw new Problem('redirect', `${from.origin} redirects a form to ${to.origin}, so it was not sent on.`);
  next.headers = new Headers([...next.headers].filter(([name]) => HARMLESS_HEADERS.has(name)));
  return next;
}

/** Removes a user name and password from an address, where errors would show them, and returns them as a header value. */
export function takeBasicAuthorization(url: URL): string | undefined {
  if (!url.username && !url.password) return undefined;
  const pair = `${unescape(url.username)}:${unescape(url.password)}`;
  url.username = url.password = '';
  return `Basic ${Buffer.from(pair).toString('base64')}`;
}

async function unpack(input: string | URL | Request, init: RequestInit): Promise<[URL, Init]> {
  if (input instanceof Request) {
    const request = new Request(input, init);
    const { method, headers, signal, redirect } = request;
    const body = request.body ? await request.arrayBuffer() : undefined;
    return unpack(request.url, { method, headers, signal, redirect, body });
  }
  const url = new URL(input);
  const headers = new Headers(init.headers);
  const basic = takeBasicAuthorization(url);
  if (basic && !headers.has('authorization')) headers.set('authorization', basic);
  return [url, { ...init, method: init.method?.toUpperCase() ?? 'GET', headers }];
}

async function send(network: Network, url: URL, init: Init): Promise<Response> {
  // Node's types describe its own copy of undici.
  const route: object = { dispatcher: await network.dispatcher() };
  return fetch(url, { ...init, ...route, redirect: 'manual' }).catch((error: unknown) => {
    if (init.signal?.aborted || !(error instanceof Error && error.cause)) throw error;
    throw network.explain(error, url);
  });
}

/**
 * A `fetch` that takes proxies and certificate authorities from `env`, not from the process, and sends no credential
 * or custom header after a redirect to another origin. It has no time limit once connected: pass a signal.
 * A network failure is a `Problem`: `unreachable` if nothing was sent, else `connection-lost`.
 */
export function createFetch(env: Env): typeof fetch {
  let opening: Promise<Network> | undefined;
  return async (input, options = {}) => {
    const network = await (opening ??= import('./network').then(({ openNetwork }) => openNetwork(env)));
    let [url, init] = await unpack(input, options);
    for (let hops = 0; ; hops++) {
      const response = await send(network, url, init);
      const location = response.headers.get('location');
      if (init.redirect === 'manual' || !REDIRECTS.has(response.status) || !location) return response;
      await response.body?.cancel();
      const target = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
      if (init.redirect === 'error' || !target || !/^https?:$/.test(target.protocol))
        throw new Problem('redirect', `${url.origin} answered with a redirect that cannot be followed.`);
      if (hops === MAX_REDIRECTS)
        throw new Problem('redirect', `${url.origin} redirected more than ${MAX_REDIRECTS} times.`);
      target.username = target.password = '';
      init = redirected(init, response.status, url, target);
      url = target;
    }
  };
}
