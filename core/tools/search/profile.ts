import type { Tool } from '../../protocol/mcp';
import { nameWords, textOf } from './terms';
import { isNoun, phraseLength, type Intent } from './vocabulary';
import { isPlural, stemOf, STOP_WORDS, wordsOf } from './words';

/** The verbs that tools use, each in the one sense in which tools use it. */
const SENSES: [Intent, string][] = [
  ['read', 'get list read search find fetch retrieve query show describe view inspect check count'],
  ['read', 'download export return lookup explain analyze validate'],
  ['create', 'create add insert post send new write upload append publish reply draft copy fork clone'],
  ['create', 'invite save store generate'],
  ['change', 'update edit modify patch put set rename move replace mark assign merge approve unapprove'],
  ['change', 'resolve enable disable toggle upgrade scale apply reorder transition restore unarchive'],
  ['delete', 'delete remove drop clear purge erase destroy uninstall teardown archive revoke cleanup'],
  ['act', 'run execute start stop cancel retry trigger navigate click close manage'],
];
const INTENTS = new Map(SENSES.flatMap(([intent, words]) => words.split(' ').map((word) => [word, intent])));

/** What a tool's name and first words say about it. It is worked out for the best candidates only. */
export interface Profile {
  /** Empty when nothing tells. */
  intents: Intent[];
  verb?: string;
  /** The other terms of the name. */
  objects: string[];
  /** Whether it deals with many things at once. */
  plural: boolean;
  deprecated: boolean;
  /** The words of the name, joined. */
  spelt: string;
}

const profiles = new WeakMap<Tool, Profile>();

export function profileOf(tool: Tool): Profile {
  let profile = profiles.get(tool);
  if (!profile) profiles.set(tool, (profile = describe(tool)));
  return profile;
}

function describe(tool: Tool): Profile {
  const words = nameWords(tool);
  const units = unitsOf(words);
  const verbAt = units.findIndex(({ text }) => INTENTS.has(text));
  const verb = units[verbAt];
  const secondVerb =
    verb && /^(?:or|and)$/.test(units[verbAt + 1]?.text ?? '') ? units[verbAt + 2] : undefined;
  const objects = units.filter((unit) => unit !== verb && unit !== secondVerb && !STOP_WORDS.has(unit.text));

  const opening = textOf(tool.description, 300);
  const describedVerb = wordsOf(opening.slice(0, 60))
    .slice(0, 2)
    .map((word) => word.replace(/(?<=h)es$|s$/, ''))
    .find((word) => INTENTS.has(word));
  const intents = [verb?.text, secondVerb?.text, describedVerb].flatMap(
    (word) => INTENTS.get(word ?? '') ?? [],
  );
  return {
    intents: tool.annotations?.readOnlyHint === true && intents.includes('read') ? ['read'] : intents,
    verb: verb?.term,
    objects: [...new Set(objects.map(({ term }) => term))],
    plural: verb?.text === 'list' || verb?.text === 'search' || isPlural(objects.at(-1)?.text ?? ''),
    deprecated: /\bdeprecated\b/i.test(opening),
    spelt: words.join(''),
  };
}

/** Words, with each known phrase taken as one. */
function unitsOf(words: string[]): { text: string; term: string }[] {
  const stems = words.map(stemOf);
  const units = [];
  for (let at = 0, length = 1; at < words.length; at += length) {
    length = phraseLength(stems, at, isNoun);
    units.push({
      text: words.slice(at, at + length).join(' '),
      term: stems.slice(at, at + length).join(' '),
    });
  }
  return units;
}
