import type * as vscode from 'vscode';

/** Runs `work` once for a burst of requests, `delayMs` after the first, and never twice at a time. */
export class Throttle implements vscode.Disposable {
  #timer?: NodeJS.Timeout;
  #last = Promise.resolve();
  #disposed = false;

  constructor(
    private readonly delayMs: number,
    private readonly work: () => Promise<void>,
  ) {}

  request(): void {
    this.#timer ??= setTimeout(() => {
      this.#last = this.#last.then(() => {
        this.#timer = undefined;
        return this.#disposed ? undefined : this.work().catch(console.error);
      });
    }, this.delayMs);
  }

  dispose(): void {
    this.#disposed = true;
    clearTimeout(this.#timer);
  }
}
