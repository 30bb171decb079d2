import type { Env } from './home';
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

async function unpack(input: string | URL | Request, init: RequestInit): Promise<[URL, Init]> {
  if (input instanceof Request) {
    const request = new Request(input, init);
    const { method, headers, signal, redirect } = request;
    const body = request.body ? await request.arrayBuffer() : undefined;
    return unpack(request.url, { method, headers, signal, redirect, body });
  }
  const url = new URL(input);
  const headers = new Headers(init.headers);
  // `fetch` refuses an address with a password, and its error would show it.
  if (url.username || url.password) {
    const pair = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
    if (!headers.has('authorization'))
      headers.set('authorization', `Basic ${Buffer.from(pair).toString('base64')}`);
    url.username = url.password = '';
  }
  return [url, { ...init, method: init.method?.toUpperCase() ?? 'GET', headers }];
}

/**
 * A `fetch` that takes proxies and certificate authorities from `env`, not from the process, and sends no credential
 * or custom header after a redirect to another origin. It has no time limit once connected: pass a signal.
 * A network failure is a `Problem`: `unreachable` if nothing was sent, else `connection-lost`.
 */
export function createFetch(env: Env): typeof fetch {
  let network: Promise<(url: URL, init: RequestInit) => Promise<Response>> | undefined;
  return async (input, options = {}) => {
    const send = await (network ??= import('./network').then(({ openNetwork }) => openNetwork(env)));
    let [url, init] = await unpack(input, options);
    for (let hops = 0; ; hops++) {
      const response = await send(url, { ...init, redirect: 'manual' });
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
