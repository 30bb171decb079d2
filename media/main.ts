import type { FromPanel } from '../core/control/panel-messages';
import { followSystemTheme } from './dashboard-theme';
import { link } from './link/link';
import { httpTransport, webviewTransport } from './link/transport';
import './panel';

declare const acquireVsCodeApi: (() => { postMessage(message: FromPanel): void }) | undefined;

if (typeof acquireVsCodeApi === 'function') {
  link.open(webviewTransport(acquireVsCodeApi()));
} else {
  followSystemTheme();
  link.open(httpTransport(new URLSearchParams(location.search).get('token') ?? ''));
}
