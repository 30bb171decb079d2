import type { Tool } from '../../protocol/mcp';
import type { CombinedIndex, Part } from './combined-index';
import type { Concept } from './query';
import { FREQUENCY_UNIT, toolCount } from './segment';
import { WEIGHTS } from './weights';

export interface Candidate {
  part: Part;
  tool: Tool;
  score: number;
  /** The part of the score that every tool of its server has. */
  shared: number;
}

interface Weighted {
  term: string;
  strength: number;
  /** The most that a tool can gain by this term. */
  value: number;
}

/** The best tools by BM25F over concepts instead of words, together with what the query says about each server. */
export function findCandidates(index: CombinedIndex, concepts: Concept[], count: number): Candidate[] {
  const weighted = concepts.map(({ terms, verb }) =>
    [...terms].map(([term, strength]) => {
      const value = strength * (verb ? WEIGHTS.verb : 1) * index.rarity(index.count(term));
      return { term, strength, value };
    }),
  );
  const largest = index.parts.reduce((most, { source }) => Math.max(most, source.listing.tools.length), 0);
  const scores = new Float32Array(largest);
  const best = new Float32Array(largest);
  let found: Candidate[] = [];
  let threshold = 0;
  const keepBest = (): Candidate[] => found.sort((a, b) => b.score - a.score).slice(0, count);

  for (const part of index.parts) {
    const { tools } = part.source.listing;
    scores.fill(0, 0, tools.length);
    let named = 0;
    let topic = 0;
    for (const terms of weighted) {
      // A tool gains nothing by repeating its server's name.
      const floor = serverValue(index, part, terms);
      best.fill(floor, 0, tools.length);
      named += floor;
      topic += Math.max(0, addConcept(part, terms, best, scores) * WEIGHTS.serverTopic - floor);
    }
    const shared = named + topic;
    for (let position = 0; position < tools.length; position++) {
      const own = scores[position] ?? 0;
      const tool = tools[position];
      if (!tool || own + named === 0 || own + shared <= threshold) continue;
      if (found.push({ part, tool, score: own + shared, shared }) < count * 2) continue;
      found = keepBest();
      threshold = found.at(-1)?.score ?? 0;
    }
  }
  return keepBest();
}

/** Raises each tool's score by its best term for one concept. Returns how much the whole server is about it. */
function addConcept(
  { segment, source }: Part,
  terms: Weighted[],
  best: Float32Array,
  scores: Float32Array,
): number {
  const { starts, postings } = segment;
  const saturation = WEIGHTS.saturation / FREQUENCY_UNIT;
  let topic = 0;
  for (const { term, value } of terms) {
    const start = starts.get(term);
    if (start === undefined) continue;
    const count = postings[start] ?? 0;
    // The constant keeps a server with two tools from being all about every word that they use.
    topic = Math.max(topic, value * Math.sqrt(count / (source.listing.tools.length + 3)));
    for (let at = start + 1, end = at + 2 * count; at < end; at += 2) {
      const position = postings[at] ?? 0;
      const frequency = postings[at + 1] ?? 0;
      const score = (value * frequency) / (frequency + saturation);
      const gain = score - (best[position] ?? 0);
      if (gain <= 0) continue;
      best[position] = score;
      scores[position] = (scores[position] ?? 0) + gain;
    }
  }
  return topic;
}

/** What every tool of a server gains because the query names or describes the server. */
function serverValue(index: CombinedIndex, { segment, label }: Part, terms: Weighted[]): number {
  let most = 0;
  for (const { term, strength, value } of terms) {
    if (label.names.has(term)) {
      // The server's own tools do not make its name a common word.
      const rarity = index.rarity(index.count(term) - toolCount(segment, term));
      most = Math.max(most, WEIGHTS.serverName * strength ** 2 * rarity);
    } else if (label.notes.has(term)) most = Math.max(most, WEIGHTS.serverDescription * value);
    else if (segment.about.has(term)) most = Math.max(most, WEIGHTS.serverInstructions * value);
  }
  return most;
}
