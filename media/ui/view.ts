import { LitElement } from 'lit';

/** Views draw into the page, not a shadow root, so that one stylesheet, labels and the icon font reach them all. */
export class View extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** Moves the focus once what is being drawn is there. */
  protected focusSoon(selector: string): void {
    requestAnimationFrame(() => this.querySelector<HTMLElement>(selector)?.focus());
  }
}
