import { createHash } from 'node:crypto';
import { canonicalJson } from './json';

/** A short, stable digest of a JSON value. */
export function hashOf(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('hex').slice(0, 24);
}
