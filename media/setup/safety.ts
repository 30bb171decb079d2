import { html, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Settings } from '../../core/config/schema';
import { perform } from '../link/host';
import { Query } from '../link/query';
import { option } from '../ui/fields';
import { loaded, section } from '../ui/parts';
import { View } from '../ui/view';

const SWITCHES = [
  {
    key: 'approval',
    on: 'writes',
    label: 'Reads run, writes ask',
    hint: 'The gateway asks before any tool that is neither read-only nor allowed.',
  },
  {
    key: 'holdChangedTools',
    on: true,
    label: 'Hold changed tools',
    hint: 'A tool whose definition changes is hidden until you approve it.',
  },
  {
    key: 'logPayloads',
    on: true,
    label: 'Log arguments and results',
    hint: 'The activity log keeps them, with known secrets masked.',
  },
] as const;

@customElement('mm-safety')
export class Safety extends View {
  private readonly config = new Query(this, 'config.read', () => ({}), { topics: ['config'] });
  /** What the user has chosen, over the settings that were showing then. */
  @state() private chosen?: { over: Settings; values: Record<string, boolean> };

  private switches(settings: Settings): TemplateResult {
    const values = this.chosen?.over === settings ? this.chosen.values : {};
    return html`<div class="stack">
      ${SWITCHES.map(({ key, on, label, hint }) =>
        option(label, hint, values[key] ?? settings[key] === on, async (checked) => {
          this.chosen = { over: settings, values: { ...values, [key]: checked } };
          await perform('config.setSetting', { path: [key], value: checked ? on : null });
          this.config.refresh();
        }),
      )}
    </div>`;
  }

  override render(): TemplateResult {
    return section(
      'Safety',
      loaded(this.config, 'the settings', ({ settings }) => this.switches(settings)),
    );
  }
}
