import { onTestFinished, vi } from 'vitest';
import { startRemote } from '../../../core/backends/remote/start';
import { homeOf } from '../../../core/system/home';
import { sandbox } from '../../support/test';

export const launchOf = (url, more = {}) => ({ kind: 'remote', url, headers: {}, env: {}, ...more });
export const scratchHome = () => homeOf(sandbox().env);

/** Starts a remote backend without a hub. */
export async function start(launch, home = scratchHome()) {
  const { signal } = new AbortController();
  const spies = { log: vi.fn(), hide: vi.fn(), notification: vi.fn(), ask: vi.fn(), closed: vi.fn() };
  const host = { name: 'remote', home, signal, capabilities: {}, ...spies };
  const backend = await startRemote(launch, host);
  onTestFinished(() => backend.close());
  const call = (args = {}, hooks = {}) =>
    backend.request('tools/call', { name: 'echo', arguments: args }, { signal, ...hooks });
  return { backend, host, call, signal };
}
