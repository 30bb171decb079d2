import type { Candidate } from './candidates';
import type { CombinedIndex } from './combined-index';
import { profileOf, type Profile } from './profile';
import type { Query } from './query';
import { WEIGHTS } from './weights';

interface Mention {
  strength: number;
  plural: boolean;
}

/** Makes a function that scales a candidate's score by how well the tool as a whole fits the query. */
export function fitTo(query: Query, index: CombinedIndex): (candidate: Candidate) => number {
  const mentions = new Map<string, Mention>();
  for (const { terms, plural } of query.concepts) {
    for (const [term, strength] of terms) {
      if (strength > (mentions.get(term)?.strength ?? 0)) mentions.set(term, { strength, plural });
    }
  }

  return ({ part, source, tool, score, shared }) => {
    const profile = profileOf(tool);
    const objects = profile.objects.filter((term) => !index.isNameOf(part, term));

    // `create_issue` fits "file a bug" better than `create_issue_link`, which has a word that was not asked for.
    let asked = 0;
    let all = 0;
    for (const term of objects) {
      // A prefix that all of the server's tools have says nothing.
      const weight = 1 - index.countIn(part, term) / (source.listing.tools.length + 1);
      all += weight;
      asked += weight * (mentions.get(term)?.strength ?? 0);
    }
    if (profile.verb) {
      const implied = !query.intents.size && profile.intents.includes('read') ? 0.5 : 0;
      all += 1;
      asked += mentions.get(profile.verb)?.strength ?? implied;
    }
    let factor = (1 + (WEIGHTS.coverage * asked) / (all || 1)) * intentFactor(query, profile);

    const subject = mentions.get(objects.at(-1) ?? '');
    if (subject) factor *= subject.plural === profile.plural ? 1 + WEIGHTS.number : 1 - WEIGHTS.number;
    if (profile.deprecated) factor *= WEIGHTS.deprecated;

    // Half of what the server earned is left alone, or a fitting verb would outweigh all the other words.
    const fixed = shared / 2;
    const fitted = (score - fixed) * factor + fixed * (1 + WEIGHTS.coverage / 2);
    return fitted * nameFactor(query, source.name, tool.name, profile);
  };
}

function nameFactor({ identifiers, spelt }: Query, server: string, tool: string, profile: Profile): number {
  if (identifiers.has(`${server}/${tool}`.toLowerCase())) return (1 + WEIGHTS.exactName) ** 2;
  if (identifiers.has(tool.toLowerCase())) return 1 + WEIGHTS.exactName;
  return spelt === profile.spelt && !profile.deprecated ? 1 + WEIGHTS.speltName : 1;
}

function intentFactor({ intents: wanted }: Query, { intents }: Profile): number {
  if (!intents.length || intents.some((intent) => wanted.has(intent))) return 1;
  if (intents.includes('delete')) return WEIGHTS.oppositeIntent;
  const reads = intents.includes('read');
  if (!wanted.size) return reads ? 1 : WEIGHTS.otherIntent;
  if (intents.includes('act') || wanted.has('act')) return WEIGHTS.otherIntent;
  return reads || (wanted.size === 1 && wanted.has('read')) ? WEIGHTS.oppositeIntent : WEIGHTS.otherIntent;
}
