import type { Gateway } from '../gateway/gateway';
import type { Keeper } from '../reference/keeper';
import { messageOf } from '../system/problem';
import { batched } from '../system/wait';

const SETTLE = 300;

/** Keeps current what is made from the config and the tool lists: the reference and the generated APIs. */
export class Derived {
  private generating: Promise<void> = Promise.resolve();
  private keeper?: Promise<Keeper>;

  constructor(private readonly gateway: Gateway) {}

  reference(): Promise<Keeper> {
    return (this.keeper ??= import('../reference/keeper').then(({ Keeper }) => new Keeper(this.gateway)));
  }

  async start(): Promise<void> {
    const regenerateSoon = batched(SETTLE, () => {
      this.regenerate().catch((error: unknown) => this.gateway.logs.hub('warn', messageOf(error)));
    });
    const reference = await this.reference();
    const changed = (): void => {
      reference.changed();
      regenerateSoon();
    };
    this.gateway.on((event) => event === 'lists' && changed());
    changed();
  }

  async update(): Promise<void> {
    await Promise.all([this.regenerate(), this.reference().then((reference) => reference.update())]);
  }

  async close(): Promise<void> {
    await Promise.all([this.generating, this.keeper?.then((reference) => reference.close())]);
  }

  private regenerate(): Promise<void> {
    const run = this.generating.then(async () => {
      if (!this.gateway.settings.generate.auto) return;
      const { regenerate } = await import('../code/generate/auto');
      await regenerate([...this.gateway.sessions]);
    });
    this.generating = run.catch(() => {});
    return run;
  }
}
