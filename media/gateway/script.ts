import { html, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { Task } from '../link/task';
import { outcomeView, type Outcome } from '../tools/outcome';
import { button } from '../toolkit';
import { field, form } from '../ui/fields';
import { actions, failure, only } from '../ui/parts';
import { View } from '../ui/view';

/** Runs TypeScript as `execute_code` would. */
@customElement('mm-script')
export class Script extends View {
  @state() private code = '';
  @state() private outcome?: Outcome;
  private readonly task = new Task(this);

  private run(): Promise<void> {
    this.outcome = undefined;
    return this.task.run('run', async (call) => {
      const started = performance.now();
      const result = await call('code.run', { code: this.code });
      this.outcome = { result, ms: performance.now() - started };
    });
  }

  override render(): TemplateResult {
    const { task, outcome } = this;
    return form('Script', () => this.run(), [
      field({
        label: 'TypeScript',
        value: this.code,
        set: (code) => (this.code = code),
        placeholder: 'return await tools.server.tool({ name: "value" });',
        hint: 'Runs in the sandbox that models use. Your rules for each tool apply.',
        rows: 10,
        code: true,
        required: true,
      }),
      actions(
        button('Run', 'submit', { primary: true, icon: 'play', busy: !!task.running }),
        only(task.running, () => button('Cancel', task.cancel)),
      ),
      failure('The script did not run', task.error),
      html`${outcome && outcomeView(outcome)}`,
    ]);
  }
}
