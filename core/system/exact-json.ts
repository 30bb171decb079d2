import { randomUUID } from 'node:crypto';
import type { JsonObject } from './json';

const MARK = `int:${randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

let writing: { marked: boolean } | undefined;

/** An integer that a JavaScript number would round. Plain `JSON.stringify` writes its digits as a string. */
export class BigInteger {
  constructor(readonly digits: string) {}

  toJSON(): string {
    if (!writing) return this.digits;
    writing.marked = true;
    return MARK + this.digits;
  }
}

function holdsLargeNumber(root: unknown): boolean {
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
    if (typeof value !== 'object' || value === null) continue;
    if (Array.isArray(value)) for (const item of value) pending.push(item);
    else for (const key in value) pending.push((value as JsonObject)[key]);
  }
  return false;
}

/** `JSON.parse`, except that integers beyond 2^53 become `BigInteger`. */
export function parseExact(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  if (!holdsLargeNumber(plain)) return plain;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token,
  );
  if (marked.length === text.length) return plain;
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) ? new BigInteger(value.slice(MARK.length)) : value,
  );
}

/** `JSON.stringify` that writes each `BigInteger` back as the number it was. */
export function stringifyExact(value: unknown, indent?: number): string {
  const state = (writing = { marked: false });
  try {
    const text = JSON.stringify(value, undefined, indent);
    return state.marked ? text.replace(MARKED, '$1') : text;
  } finally {
    writing = undefined;
  }
}
