import { unescape } from 'node:querystring';
import { SCHEMAS } from './model';

export const escapeToken = (name: string): string => name.replaceAll('~', '~0').replaceAll('/', '~1');

/** The names along a JSON Pointer that stands in an address. */
export function namesAlong(pointer: string): string[] {
  // Unlike decodeURIComponent, this lets a stray % stand.
  const names = pointer.split('/').slice(1);
  return names.map((name) => unescape(name).replaceAll('~1', '/').replaceAll('~0', '~'));
}

export const refTo = (name: string, section = SCHEMAS): string =>
  section + escapeToken(name).replaceAll('%', '%25');
