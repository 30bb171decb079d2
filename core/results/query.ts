import { tokensOf } from './tokens';

export interface Query {
  kind: 'grep' | 'select';
  text: string;
  query: string;
  /** The most tokens that the answer may take. */
  room: number;
}

export interface Answer {
  text: string;
  note?: string;
  failed?: boolean;
}

/** The first of `items`, as text, that together fit in `room` tokens. */
export function firstThatFit<T>(items: T[], show: (item: T) => string, room: number): string[] {
  if (room === Infinity) return items.map(show);
  const shown: string[] = [];
  for (const item of items) {
    const text = show(item);
    room -= tokensOf(text) + 1;
    if (room < 0) break;
    shown.push(text);
  }
  return shown;
}
