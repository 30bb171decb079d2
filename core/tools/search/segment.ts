import type { Listing } from '../../gateway/session';
import type { Tool } from '../../protocol/mcp';
import { isObject } from '../../system/json';
import { isNoun, phraseLength, verbs } from './vocabulary';
import { WEIGHTS } from './weights';
import { halvesOf, learn, proseWords, STOP_WORDS, wordsOf } from './words';

/** Characters that are read of one text, and parameters of one tool. */
const MAX_TEXT = 2000;
const MAX_PARAMETERS = 60;
const FIRST_SENTENCE = /^[^]{20,300}?(?:[.!?](?=\s)|\n)|^[^]{0,300}/;

/**
 * The inverted index of one listing. It depends on no other, so clients that see different servers share it,
 * and it is freed with its listing.
 */
export interface Segment {
  /** Where a term's postings start. There stands their count, then a tool's position and a frequency for each. */
  starts: Map<string, number>;
  postings: Uint16Array | Uint32Array;
  /** The terms of what the server says about itself. */
  about: Set<string>;
}

/** Frequencies are stored as whole numbers of this. */
export const FREQUENCY_UNIT = 0.01;

const segments = new WeakMap<Listing, Segment>();

export function segmentOf(listing: Listing): Segment {
  let segment = segments.get(listing);
  if (!segment) segments.set(listing, (segment = build(listing)));
  return segment;
}

export function toolCount({ starts, postings }: Segment, term: string): number {
  const start = starts.get(term);
  return start === undefined ? 0 : (postings[start] ?? 0);
}

export const textOf = (value: unknown): string => (typeof value === 'string' ? value.slice(0, MAX_TEXT) : '');

/** Visits each term of some words. A known phrase is a term too. */
function eachTerm(words: string[], visit: (term: string, weight: number) => void): void {
  const stems = words.map(learn);
  for (let at = 0, phraseEnd = 0; at < stems.length; at++) {
    const length = at < phraseEnd ? 1 : phraseLength(stems, at, isNoun);
    if (length > 1) {
      phraseEnd = at + length;
      visit(stems.slice(at, phraseEnd).join(' '), 1);
    }
    if (!STOP_WORDS.has(words[at] ?? '')) visit(stems[at] ?? '', at < phraseEnd ? WEIGHTS.phrasePart : 1);
  }
}

export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  eachTerm(proseWords(text), (term) => terms.add(term));
  return terms;
}

/** The words of a tool's name, with those that were written as one taken apart. */
export function nameWords(tool: Tool): string[] {
  const isCommon = (stem: string): boolean => isNoun(stem) || verbs.has(stem);
  let described: Set<string> | undefined;
  const isDescribed = (stem: string): boolean =>
    (described ??= termsOf(textOf(tool.description).slice(0, 300))).has(stem);
  return wordsOf(textOf(tool.name)).flatMap((word) => {
    if (word.length < 8 || isCommon(learn(word))) return word;
    return halvesOf(word, (stem) => isCommon(stem) || isDescribed(stem)) ?? word;
  });
}

function parametersOf(tool: Tool): { names: string; choices: string; texts: string } {
  const found = { names: '', choices: '', texts: '' };
  const objects = [tool.inputSchema];
  let count = 0;
  for (const object of objects) {
    for (const [name, schema] of Object.entries(isObject(object?.properties) ? object.properties : {})) {
      if (++count > MAX_PARAMETERS) return found;
      found.names += ` ${name}`;
      if (!isObject(schema)) continue;
      found.texts += ` ${textOf(schema.description).slice(0, 200)}`;
      if (Array.isArray(schema.enum)) found.choices += ` ${schema.enum.slice(0, 30).map(textOf).join(' ')}`;
      objects.push(isObject(schema.items) ? schema.items : schema);
    }
  }
  return found;
}

/** A tool's term frequencies as BM25F sums them: by the weight of each field, and less in a field that is long. */
function frequenciesOf(tool: Tool): Map<string, number> {
  const frequencies = new Map<string, number>();
  const add = (words: string[], weight: number, usualLength: number): void => {
    const share = weight / (1 - WEIGHTS.lengthBias + (WEIGHTS.lengthBias * words.length) / usualLength);
    if (share)
      eachTerm(words, (term, part) => frequencies.set(term, (frequencies.get(term) ?? 0) + share * part));
  };
  const description = textOf(tool.description).trim();
  const lead = FIRST_SENTENCE.exec(description)?.[0] ?? '';
  const { names, choices, texts } = parametersOf(tool);
  const name = nameWords(tool);
  const titles = `${textOf(tool.name)} ${textOf(tool.title ?? tool.annotations?.title)}`;
  add(name, WEIGHTS.name, 3);
  add(
    proseWords(titles).filter((word) => !name.includes(word)),
    WEIGHTS.title,
    3,
  );
  add(proseWords(lead), WEIGHTS.firstSentence, 12);
  add(proseWords(description.slice(lead.length)), WEIGHTS.description, 60);
  add(wordsOf(textOf(names)), WEIGHTS.parameterName, 10);
  add(wordsOf(textOf(choices)), WEIGHTS.parameterChoice, 10);
  add(proseWords(textOf(texts)), WEIGHTS.parameterText, 50);
  return frequencies;
}

function build({ tools, about }: Listing): Segment {
  const lists = new Map<string, number[]>();
  let size = 0;
  tools.forEach((tool, position) => {
    for (const [term, frequency] of frequenciesOf(tool)) {
      let list = lists.get(term);
      if (!list) lists.set(term, (list = []));
      list.push(position, Math.min(Math.ceil(frequency / FREQUENCY_UNIT), 0xffff));
      size += 2;
    }
  });
  const postings = new (tools.length > 0xffff ? Uint32Array : Uint16Array)(size + lists.size);
  const starts = new Map<string, number>();
  let start = 0;
  for (const [term, list] of lists) {
    starts.set(term, start);
    postings[start] = list.length / 2;
    postings.set(list, start + 1);
    start += list.length + 1;
  }
  const { name, title, description } = about.info;
  return {
    starts,
    postings,
    about: termsOf([name, title, description, about.instructions].map(textOf).join(' ')),
  };
}
