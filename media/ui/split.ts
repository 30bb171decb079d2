import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { View } from './view';

/** A list and the page that it opens: side by side where there is room, else one in place of the other. */
export class Split<Page> extends View {
  @state() protected page?: Page;
  #opener?: Element | null;

  readonly open = (page: Page): void => {
    if (!document.activeElement?.closest('.opened')) this.#opener = document.activeElement;
    this.page = page;
    this.querySelector('.opened')?.scrollTo(0, 0);
    this.focusSoon('.opened h2');
  };

  readonly close = (): void => {
    this.page = undefined;
    const opener = this.#opener;
    requestAnimationFrame(() => opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  };

  /** `home` fills the page's place while none is open; in a narrow panel it follows the list. */
  protected split(list: unknown, page: unknown, home: unknown): TemplateResult {
    return html`<div class="split ${page ? 'open' : ''} ${list === nothing ? 'single' : ''}">
      <div class="resting">
        <div class="list">${list}</div>
        <div class="home">${home}</div>
      </div>
      <div class="opened scroller" ?hidden=${!page}>${page}</div>
    </div>`;
  }
}
