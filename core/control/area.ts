import type { Gateway } from '../gateway/gateway';
import type { ClientSession } from '../gateway/client-session';
import type { CallHooks } from '../gateway/session';
import type { Hub } from '../hub/hub';
import type { Env, Home } from '../system/home';
import type { Control, Input, Operation, Output } from './api';

interface Context {
  home: Home;
  /** The caller's environment and folder. */
  env: Env;
  cwd: string;
  signal: AbortSignal;
  progress(message: string): void;
}

/** For operations that need only files and the network. They run in the caller's process, so no hub is needed. */
export interface LocalContext extends Context {
  platform: NodeJS.Platform;
  control: Control;
  /** Set when the caller is the extension: the client name of its editor, which it connects by API. */
  editor?: string;
}

/** For operations that run in the hub. */
export interface HubContext extends Context {
  gateway: Gateway;
  hub: Hub;
  session: ClientSession;
  /** For `session.call`: the caller's cancellation, progress and terminal. */
  hooks: CallHooks;
  /** Stops the hub, leaving this connection open for the answer. */
  stop(): Promise<void>;
}

/** The handlers of one area: what `areas/<area>.ts` exports as `operations`. */
export type Area<Name extends string, C extends Context> = {
  [K in Extract<Operation, `${Name}.${string}`>]: (
    input: Input<K>,
    context: C,
  ) => Output<K> | Promise<Output<K>>;
};
