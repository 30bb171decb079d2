import type { Gateway } from '../gateway/gateway';
import { messageOf } from '../system/problem';
import { batched } from '../system/wait';

const SETTLE = 300;

/** Keeps current what is generated from the config and the tool lists. */
export class Derived {
  private running: Promise<void> = Promise.resolve();

  constructor(private readonly gateway: Gateway) {}

  start(): void {
    const regenerateSoon = batched(SETTLE, () => {
      this.update().catch((error: unknown) => this.gateway.logs.hub('warn', messageOf(error)));
    });
    this.gateway.on((event) => event === 'lists' && regenerateSoon());
  }

  update(): Promise<void> {
    const run = this.running.then(async () => {
      if (!this.gateway.settings.generate.auto) return;
      const { regenerate } = await import('../code/generate/auto');
      await regenerate([...this.gateway.sessions]);
    });
    this.running = run.catch(() => {});
    return run;
  }

  close(): Promise<void> {
    return this.running;
  }
}
