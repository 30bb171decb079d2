import type { NoInput } from './gateway';

export interface ReferenceStatus {
  path: string;
  paused: boolean;
  updatedAt?: string;
  problem?: string;
}

/** These run in the hub. */
export interface ReferenceOperations {
  'reference.status'(input: NoInput): ReferenceStatus;
  'reference.pause'(input: { paused: boolean }): ReferenceStatus;
  'reference.update'(input: NoInput): ReferenceStatus;
}
