import type { CatalogOperations } from './contract/catalog';
import type { ClientOperations } from './contract/clients';
import type { CodeOperations } from './contract/code';
import type { ConfigOperations } from './contract/config';
import type { GatewayOperations } from './contract/gateway';
import type { ReferenceOperations } from './contract/reference';
import type { SignInOperations } from './contract/sign-in';

/** Every operation, named `area.verb`, as a function from its input to its output. */
export type Operations = CatalogOperations &
  ClientOperations &
  CodeOperations &
  ConfigOperations &
  GatewayOperations &
  ReferenceOperations &
  SignInOperations;

export type Operation = keyof Operations;
export type Input<K extends Operation> = Parameters<Operations[K]>[0];
export type Output<K extends Operation> = ReturnType<Operations[K]>;

/** What has changed, so that a view can ask again. `hub` means that the connection came or went. */
export type Topic = 'servers' | 'config' | 'activity' | 'approvals' | 'logs' | 'reference' | 'hub';

export interface CallOptions {
  signal?: AbortSignal;
  progress?(message: string): void;
}

/** The one API behind the CLI, the panel, the dashboard and the library. Failures are errors with a `code`. */
export interface Control {
  call<K extends Operation>(operation: K, input: Input<K>, options?: CallOptions): Promise<Output<K>>;
  /** Returns a function that ends the subscription. */
  subscribe(listener: (topic: Topic) => void): () => void;
}
