import { homeOf } from '../system/home';
import type { CallOptions, Control, Input, Operation, Output } from './api';
import { HubLink, type LinkOptions } from './hub-link';
import { isLocal } from './placement';

export interface ControlOptions extends LinkOptions {
  /** The client name of the editor that the caller runs in. */
  editor?: string;
}

export interface Connection extends Control {
  /** Whether a hub is attached just now. */
  connected(): boolean;
  close(): Promise<void>;
}

/** The control API. Operations on files run in this process; the rest go to the hub, which starts on first need. */
export function connectControl(options: ControlOptions): Connection {
  const { env, cwd, editor } = options;
  const link = new HubLink(options);

  async function call<K extends Operation>(
    operation: K,
    input: Input<K>,
    callOptions: CallOptions = {},
  ): Promise<Output<K>> {
    if (!isLocal(operation)) return (await link.request(operation, input, callOptions)) as Output<K>;
    const { perform } = await import('./perform');
    const signal = callOptions.signal ?? new AbortController().signal;
    const progress = (message: string): void => callOptions.progress?.(message);
    const context = {
      home: homeOf(env),
      env,
      cwd,
      editor,
      platform: process.platform,
      control,
      signal,
      progress,
    };
    return (await perform(operation, input, context)) as Output<K>;
  }

  const control: Connection = {
    call,
    subscribe: (listener) => link.subscribe(listener),
    connected: () => link.connected,
    close: () => link.close(),
  };
  return control;
}
