import type { Entry } from '../../config/schema';
import type { Listing } from '../../gateway/session';
import { segmentOf, termsOf, textOf, toolCount, type Segment } from './segment';

/** A term that more than this share of other servers' tools use is a plain word, even in a server's name. */
const COMMON = 0.03;
const FILLER = /\b(?:mcp|server|tools?|api)\b/gi;

/** A server to search. */
export interface Source {
  name: string;
  builtIn?: boolean;
  entry: Pick<Entry, 'description' | 'tags'>;
  listing: Listing;
}

/** The terms of what the user calls a server. */
interface Label {
  name: string;
  names: Set<string>;
  /** From its description and tags. */
  notes: Set<string>;
}

export interface Part {
  source: Source;
  segment: Segment;
  label: Label;
}

const labels = new WeakMap<Source['entry'], Label>();

function labelOf({ name, entry }: Source): Label {
  let label = labels.get(entry);
  if (label?.name !== name) {
    const names = termsOf(name.replaceAll('_', ' ').replace(FILLER, ' '));
    label = { name, names, notes: termsOf(textOf([entry.description, entry.tags].join(' '))) };
    labels.set(entry, label);
  }
  return label;
}

/** The segments of the servers that one client sees, as one index. It is made for each query and copies nothing. */
export class CombinedIndex {
  readonly parts: Part[];
  private readonly size: number;
  private readonly counts = new Map<string, number>();

  constructor(sources: Source[]) {
    this.parts = sources.map((source) => ({
      source,
      segment: segmentOf(source.listing),
      label: labelOf(source),
    }));
    this.size = sources.reduce((sum, { listing }) => sum + listing.tools.length, 0);
  }

  /** How many tools use a term. */
  count(term: string): number {
    let count = this.counts.get(term);
    if (count === undefined) {
      count = 0;
      for (const { segment } of this.parts) count += toolCount(segment, term);
      this.counts.set(term, count);
    }
    return count;
  }

  /** Whether a term is a server's name rather than a plain word in it, such as the "search" of "brave-search". */
  namesServer(term: string): boolean {
    const named = this.parts.filter(({ label }) => label.names.has(term));
    const inside = named.reduce((sum, { segment }) => sum + toolCount(segment, term), 0);
    return named.length > 0 && this.count(term) - inside <= this.size * COMMON;
  }

  /** The inverse document frequency of a term that `count` tools use. */
  rarity(count: number): number {
    return Math.log(1 + (this.size - count + 0.5) / (count + 0.5));
  }
}
