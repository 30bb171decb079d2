import { html, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { Query } from '../link/query';
import { Task, type Call } from '../link/task';
import { button } from '../toolkit';
import { field, form } from '../ui/fields';
import { actions, callout, failure, icon, iconButton, linkButton, loaded, only, section } from '../ui/parts';
import { toast } from '../ui/toasts';
import { View } from '../ui/view';

/** The names of the secrets. A value can be replaced but never read. */
@customElement('mm-secrets')
export class Secrets extends View {
  @state() private editing?: { name: string; value: string };
  /** A deleted secret cannot be brought back, so deleting asks first. */
  @state() private doomed?: string;
  private readonly secrets = new Query(this, 'secrets.list', () => ({}), { topics: ['config'] });
  private readonly task = new Task(this);

  private change(done: string, work: (call: Call) => Promise<unknown>): Promise<void> {
    return this.task.run('change', async (call) => {
      await work(call);
      this.editing = this.doomed = undefined;
      this.secrets.refresh();
      toast({ text: done });
    });
  }

  private edit(name: string): void {
    this.editing = { name, value: '' };
    this.focusSoon(name ? '[type=password]' : 'input');
  }

  private row(name: string, usedBy: string[]): TemplateResult {
    const remove = (): unknown => this.change(`Deleted ${name}.`, (call) => call('secrets.remove', { name }));
    return html`<li class="stack tight">
      <div class="line">
        ${icon('key muted')}
        <span class="grow clip"
          ><span class="mono">${name}</span>
          <span class="hint">${usedBy.length > 0 ? `used by ${usedBy.join(', ')}` : 'not used'}</span></span
        >
        ${iconButton('edit', `Replace ${name}`, () => this.edit(name))}
        ${iconButton('trash', `Delete ${name}`, () => (this.doomed = name))}
      </div>
      ${only(this.doomed === name, () =>
        callout(
          'warning',
          `Delete ${name}?`,
          'Its value cannot be brought back.',
          button('Delete', remove),
          button('Keep', () => (this.doomed = undefined)),
        ),
      )}
    </li>`;
  }

  private editor(secret: { name: string; value: string }): TemplateResult {
    const name = secret.name.trim();
    const save = (): unknown =>
      this.change(`Saved ${name}.`, (call) => call('secrets.set', { name, value: secret.value }));
    return form(
      'Secret',
      save,
      html` ${field({ label: 'Secret name', required: true, code: true, value: secret.name, set: (text) => (this.editing = { ...secret, name: text }), hint: `Write \${secret:${name || 'NAME'}} in an entry to use it.` })}
      ${field({ label: 'Secret value', required: true, secret: true, value: secret.value, set: (value) => (this.editing = { ...secret, value }) })}
      ${actions(
        button('Save secret', 'submit', { primary: true }),
        button('Cancel', () => (this.editing = undefined)),
      )}`,
    );
  }

  override render(): TemplateResult {
    const list = loaded(this.secrets, 'the secrets', (secrets) =>
      secrets.length > 0
        ? html`<ul>
            ${secrets.map(({ name, usedBy }) => this.row(name, usedBy))}
          </ul>`
        : html`<p class="muted">Tokens and passwords are kept here, apart from the config file.</p>`,
    );
    const body = html`<div class="stack tight">
      ${list} ${this.editing ? this.editor(this.editing) : linkButton('Add a secret', () => this.edit(''))}
      ${failure('That did not work', this.task.error)}
    </div>`;
    return section('Secrets', body, { count: this.secrets.data?.length });
  }
}
