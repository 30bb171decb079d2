import { html, type TemplateResult } from 'lit';
import type { ServerState, ServerView } from '../../core/control/contract/gateway';
import { counted, dotted, rounded } from '../ui/format';
import { avatar } from '../ui/parts';

const STATES: Record<ServerState, string> = {
  idle: 'Idle',
  starting: 'Starting',
  running: 'Running',
  failed: 'Failed',
  'needs-sign-in': 'Needs sign-in',
  disabled: 'Disabled',
  invalid: 'Invalid entry',
};

export const stateLabel = ({ state, instances }: ServerView): TemplateResult =>
  html`<span class="state ${state}"
    >${STATES[state]}${state === 'running' && instances.length > 1 ? ` ×${instances.length}` : ''}</span
  >`;

export const serverAvatar = ({ name, state }: ServerView): TemplateResult =>
  avatar(name, html`<span class="dot ${state}"></span>`);

export const usersOf = ({ instances }: ServerView): string =>
  [...new Set(instances.flatMap(({ clients }) => clients))].join(', ');

export const sizeOf = ({ toolCount, tokens }: ServerView): string =>
  dotted(toolCount !== undefined && counted(toolCount, 'tool'), !!tokens && `~${rounded(tokens)} tokens`);

/** Whether asking for its tools makes sense: it has some on record, or may be started to find out. */
export const canList = ({ state, toolCount }: ServerView): boolean =>
  state !== 'disabled' &&
  state !== 'invalid' &&
  (toolCount !== undefined || state === 'idle' || state === 'running');
