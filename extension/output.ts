import * as vscode from 'vscode';
import type { Link } from './link';
import { Throttle } from './throttle';

/** The output channel: the hub's log as it grows, and what commands have to report. */
export class OutputLog implements vscode.Disposable {
  readonly #channel = vscode.window.createOutputChannel('Meta-MCP', 'log');
  readonly #follow = new Throttle(1000, () => this.#copyHubLog());
  readonly #unsubscribe: () => void;
  /** The end of what has been copied. One line would not do, because stack traces repeat. */
  #copiedEnd = '';

  constructor(private readonly link: Link) {
    this.#unsubscribe = link.subscribe((topic) => {
      if (topic === 'logs' || topic === 'hub') this.#follow.request();
    });
  }

  write(...lines: string[]): void {
    if (lines.length > 0) this.#channel.appendLine(lines.join('\n'));
  }

  show(): void {
    this.#channel.show(true);
    this.#follow.request();
  }

  dispose(): void {
    this.#unsubscribe();
    this.#follow.dispose();
    this.#channel.dispose();
  }

  async #copyHubLog(): Promise<void> {
    if (!(await this.link.connected())) return;
    const lines = await this.link.call('hub.logs', { lines: 200 });
    const text = lines.map((line) => `${line}\n`).join('');
    const copied = this.#copiedEnd ? text.lastIndexOf(this.#copiedEnd) : -1;
    this.#channel.append(copied < 0 ? text : text.slice(copied + this.#copiedEnd.length));
    this.#copiedEnd = text.slice(-4000);
  }
}
