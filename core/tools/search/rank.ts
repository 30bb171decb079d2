import { stem } from 'porter2';
import type { Listing } from '../../gateway/session';
import type { Tool } from '../../protocol/mcp';

export interface Source {
  name: string;
  listing: Listing;
}

export interface Match {
  server: string;
  tool: Tool;
  score: number;
}

const segments = new WeakMap<Listing, Map<string, Map<Tool, number>>>();

function termsOf(text: unknown): string[] {
  const spaced = typeof text === 'string' ? text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2') : '';
  return (spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => stem(word));
}

function segmentOf({ listing }: Source): Map<string, Map<Tool, number>> {
  let segment = segments.get(listing);
  if (segment) return segment;
  segments.set(listing, (segment = new Map()));
  for (const tool of listing.tools) {
    for (const [text, weight, usual] of [
      [tool.name, 2, 3],
      [tool.description, 1, 30],
    ] as const) {
      const terms = termsOf(text);
      for (const term of terms) {
        const postings = segment.get(term) ?? new Map<Tool, number>();
        postings.set(tool, (postings.get(tool) ?? 0) + weight / (0.25 + (0.75 * terms.length) / usual));
        segment.set(term, postings);
      }
    }
  }
  return segment;
}

/** The best matches by BM25F, best first. */
export function rank(sources: Source[], query: string, { limit }: { limit: number }): Match[] {
  const total = sources.reduce((sum, source) => sum + source.listing.tools.length, 0);
  const matches = new Map<Tool, Match>();
  for (const term of new Set(termsOf(query))) {
    const found = sources.reduce((sum, source) => sum + (segmentOf(source).get(term)?.size ?? 0), 0);
    const rarity = Math.log(1 + (total - found + 0.5) / (found + 0.5));
    for (const source of sources) {
      for (const [tool, frequency] of segmentOf(source).get(term) ?? []) {
        const score = (matches.get(tool)?.score ?? 0) + (rarity * frequency) / (frequency + 1.2);
        matches.set(tool, { server: source.name, tool, score });
      }
    }
  }
  return [...matches.values()].sort((a, b) => b.score - a.score).slice(0, limit);
}
