import * as vscode from 'vscode';
import { Problem } from '../../core/system/problem';
import { githubToken, openUrl } from '../host-actions';
import { notify, withProgress } from '../messages';
import type { Services } from '../services';
import { plain } from '../text';

async function pickServer({ link }: Services): Promise<string | undefined> {
  const { servers } = await link.call('hub.start', { persistent: false });
  const items = servers
    .filter(({ kind, state }) => kind === 'remote' && state !== 'disabled')
    .map(({ name, state }) => ({
      name,
      label: plain(name),
      description: state === 'needs-sign-in' ? 'needs sign-in' : '',
    }));
  if (items.length === 0)
    throw new Problem('no-server', 'Only remote servers have a sign-in, and you have none.');
  return (await vscode.window.showQuickPick(items, { title: 'Sign in to' }))?.name;
}

async function askForToken(
  title: string,
  reason: string,
  github: boolean,
): Promise<string | null | undefined> {
  if (github) {
    const account = 'Use my GitHub account';
    const choice = await vscode.window.showQuickPick([account, 'Enter a token'], { title });
    if (!choice) return undefined;
    if (choice === account) return githubToken(true);
  }
  return vscode.window.showInputBox({ title, prompt: plain(reason), password: true, ignoreFocusOut: true });
}

export async function signIn(services: Services, given?: unknown): Promise<void> {
  const { link } = services;
  const server = typeof given === 'string' ? given : await pickServer(services);
  if (!server) return;
  const title = `Signing in to ${server}`;
  const start = await withProgress(title, async (options) => {
    const step = await link.call('signIn.start', { server }, options);
    if (step.next !== 'browser') return step;
    options.progress?.('Continue in your browser.');
    await Promise.all([link.call('signIn.finish', { server }, options), openUrl(step.url)]);
    return step;
  });
  if (start.next === 'token') {
    const token = await askForToken(title, start.reason, start.github);
    if (!token) return;
    await withProgress(title, (options) => link.call('signIn.token', { server, token }, options));
  }
  notify('Information', `Signed in to ${server}.`);
}
