import { parseExact, stringifyExact } from '../../system/exact-json';
import { isObject } from '../../system/json';

/** A secret can be a common word, and a tool or parameter whose name was masked could not be called. */
const NAMES = new Set(['name', 'required', 'type', '$ref']);

/** A server's lists with known secrets masked, since a server may quote its own configuration in them. */
export function maskListing<T>(lists: T, mask: (text: string) => string): T {
  const text = stringifyExact(lists);
  if (mask(text) === text) return lists;
  const visit = (value: unknown, key = ''): unknown => {
    if (typeof value === 'string') return NAMES.has(key) ? value : mask(value);
    if (Array.isArray(value)) return value.map((item) => visit(item, key));
    if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, visit(item, name)]));
  };
  return visit(parseExact(text)) as T;
}
