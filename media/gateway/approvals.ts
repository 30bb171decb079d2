import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ApprovalAnswer, ApprovalView } from '../../core/control/contract/gateway';
import { perform } from '../link/host';
import { Query } from '../link/query';
import { button } from '../toolkit';
import { coloured } from '../ui/code';
import { actions, codeBlock, icon, only } from '../ui/parts';
import { View } from '../ui/view';

function request({ id, client, server, tool, reason, arguments: values }: ApprovalView): unknown {
  const answer = (answer: ApprovalAnswer) => () => perform('approvals.answer', { id, answer });
  return html`<section class="callout warning" aria-label="Approval request for ${server}/${tool}">
    ${icon('shield tone warning')}
    <div class="stack tight">
      <p><strong>${client}</strong> wants to run <strong class="mono">${server}/${tool}</strong></p>
      <p class="hint">${reason}</p>
      ${codeBlock('Arguments', coloured(values), 'short')}
      ${actions(
        button('Allow once', answer('once'), { primary: true }),
        button('Always allow', answer('always')),
        button('Deny', answer('deny')),
      )}
    </div>
  </section>`;
}

/** Calls that wait for the user's word. They never take the focus, so a stray key cannot answer one. */
@customElement('mm-approvals')
export class Approvals extends View {
  private readonly waiting = new Query(this, 'approvals.list', () => ({}), { topics: ['approvals', 'hub'] });

  override render(): unknown {
    const waiting = this.waiting.error ? [] : (this.waiting.data ?? []);
    return html`<div aria-live="assertive">
      ${only(waiting.length, () => html`<div class="banner stack">${repeat(waiting, ({ id }) => id, request)}</div>`)}
    </div>`;
  }
}
