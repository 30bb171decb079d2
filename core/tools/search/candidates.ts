import type { Tool } from '../../protocol/mcp';
import type { CombinedIndex, Source } from './combined-index';
import type { Concept } from './query';
import { FREQUENCY_UNIT } from './segment';
import { WEIGHTS } from './weights';

export interface Candidate {
  part: number;
  source: Source;
  tool: Tool;
  score: number;
  /** The share of the score that every tool of its server has. */
  shared: number;
}

/** What one concept, or all of them together, is worth. */
class Scores {
  /** To each tool, beyond what its server earned by name. */
  readonly tools: Float32Array;
  /** To each server, because the query names or describes it. */
  readonly named: Float32Array;
  /** To each server, because many of its tools use the query's words. */
  readonly topic: Float32Array;

  constructor({ size, parts }: CombinedIndex) {
    this.tools = new Float32Array(size);
    this.named = new Float32Array(parts.length);
    this.topic = new Float32Array(parts.length);
  }

  clear(): void {
    for (const scores of [this.tools, this.named, this.topic]) scores.fill(0);
  }
}

/** The best tools by BM25F over concepts instead of words, together with what the query says about each server. */
export function findCandidates(
  index: CombinedIndex,
  sources: Source[],
  concepts: Concept[],
  count: number,
): Candidate[] {
  const total = new Scores(index);
  const best = new Scores(index);
  for (const { said, terms, verb } of concepts) {
    best.clear();
    // However rare a synonym is, it is no better evidence than the word that was said.
    const leastCount = index.count(said);
    const valued = [...terms].map(([term, strength]) => {
      const value =
        strength * (verb ? WEIGHTS.verb : 1) * index.rarity(Math.max(index.count(term), leastCount));
      return { term, strength, value };
    });
    for (const { term, strength, value } of valued) {
      const credit = (part: number, score: number): void => raise(best.named, total.named, part, score);
      const isName = index.namesServer(term);
      for (const part of index.labelled('name', term)) {
        // The server's own tools do not make its name a common word.
        const rarity = index.rarity(Math.max(index.count(term), leastCount) - index.countIn(part, term));
        credit(
          part,
          isName ? WEIGHTS.serverName * strength ** 2 * rarity : WEIGHTS.serverDescription * value,
        );
      }
      for (const part of index.labelled('description', term)) credit(part, WEIGHTS.serverDescription * value);
      for (const part of index.labelled('instructions', term))
        credit(part, WEIGHTS.serverInstructions * value);
    }
    for (const { term, value } of valued) scoreTools(index, term, value, best, total);
  }
  return bestOf(index, sources, total, count);
}

/** A concept counts once, by its best term: the total gains only what a score adds to those before it. */
function raise(best: Float32Array, total: Float32Array, at: number, score: number): void {
  const gain = score - (best[at] ?? 0);
  if (gain <= 0) return;
  best[at] = score;
  total[at] = (total[at] ?? 0) + gain;
}

function scoreTools(index: CombinedIndex, term: string, value: number, best: Scores, total: Scores): void {
  const places = index.placesOf(term);
  const saturation = WEIGHTS.saturation / FREQUENCY_UNIT;
  const [bestOfTools, totalOfTools] = [best.tools, total.tools];
  for (let place = 1; place < places.length; place += 2) {
    const part = places[place] ?? 0;
    const start = places[place + 1] ?? 0;
    const server = index.parts[part];
    if (!server) continue;
    const { offset } = server;
    const { postings, size } = server.segment;
    // A tool gains nothing by repeating its server's name.
    const floor = best.named[part] ?? 0;
    const count = postings[start] ?? 0;
    for (let at = start + 1, end = at + 2 * count; at < end; at += 2) {
      const frequency = postings[at + 1] ?? 0;
      raise(
        bestOfTools,
        totalOfTools,
        offset + (postings[at] ?? 0),
        (value * frequency) / (frequency + saturation) - floor,
      );
    }
    // The constant keeps a server with two tools from being all about every word that they use.
    raise(best.topic, total.topic, part, WEIGHTS.serverTopic * value * Math.sqrt(count / (size + 3)) - floor);
  }
}

function bestOf(index: CombinedIndex, sources: Source[], total: Scores, count: number): Candidate[] {
  let found: Candidate[] = [];
  let threshold = 0;
  const keepBest = (): Candidate[] => found.sort((a, b) => b.score - a.score).slice(0, count);
  sources.forEach((source, part) => {
    const { tools } = source.listing;
    const offset = index.parts[part]?.offset ?? 0;
    const named = total.named[part] ?? 0;
    const shared = named + (total.topic[part] ?? 0);
    for (let position = 0; position < tools.length; position++) {
      const own = total.tools[offset + position] ?? 0;
      if (own + shared <= threshold || own + named === 0) continue;
      const tool = tools[position];
      if (!tool || found.push({ part, source, tool, score: own + shared, shared }) < count * 2) continue;
      found = keepBest();
      threshold = found.at(-1)?.score ?? 0;
    }
  });
  return keepBest();
}
