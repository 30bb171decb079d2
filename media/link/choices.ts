import type { ReactiveControllerHost } from 'lit';

/** Long enough for an answer that was already on its way to be followed by a newer one. */
const GRACE_MS = 3000;

/** Switches that move at once: what the user has chosen shows until the gateway has caught up. */
export class Choices<T extends object> {
  pending: Partial<T> = {};
  #saving = Promise.resolve(true);

  constructor(private readonly host: ReactiveControllerHost) {}

  /** Saves run in order, so the last choice wins. `save` resolves to whether it worked. */
  async choose(change: Partial<T>, save: () => Promise<boolean>): Promise<void> {
    this.#show({ ...this.pending, ...change });
    const saving = (this.#saving = this.#saving.then(save));
    if (await saving) setTimeout(() => this.#saving === saving && this.#show({}), GRACE_MS);
    else this.#show({});
  }

  #show(pending: Partial<T>): void {
    this.pending = pending;
    this.host.requestUpdate();
  }
}
