import { readSchema, type ReadOptions } from './read';
import { commentOf, intersection, is } from './shape';
import type { Definition, Field, ObjectForm, Shape } from './shape';
import { printComposite, tight } from './syntax';
import { clip, oneLine, opening, propertyKey } from './text';

export interface CompactOptions extends ReadOptions {
  /** Adds descriptions, defaults and constraints as comments. Without them the text is one line. */
  descriptions?: boolean;
  /** Detail is given up, the deepest first, until the text has at most this many characters. */
  maxLength?: number;
}

export interface Compact {
  /** The type, followed by the named types that it uses. */
  text: string;
  /** Whether something was left out to meet `maxLength`. */
  shortened: boolean;
}

interface Detail {
  /** Levels of objects that are opened. */
  depth: number;
  /** Characters in a comment. */
  comment: number;
  /** Alternatives of a union, and fields of an object. */
  members: number;
  fields: number;
}

const ALL = Infinity;
const DETAILS: Detail[] = [
  { depth: ALL, comment: ALL, members: ALL, fields: ALL },
  { depth: 6, comment: 400, members: 100, fields: ALL },
  { depth: 4, comment: 200, members: 40, fields: ALL },
  { depth: 3, comment: 120, members: 20, fields: ALL },
  { depth: 2, comment: 120, members: 12, fields: ALL },
  { depth: 1, comment: 80, members: 12, fields: ALL },
  { depth: 1, comment: 0, members: 6, fields: ALL },
  ...[400, 100, 40, 20, 10, 4].map((fields) => ({ depth: 1, comment: 0, members: 4, fields })),
];

/** Any JSON Schema as TypeScript for a model to read. */
export function renderType(schema: unknown, options: CompactOptions = {}): Compact {
  return fit(schema, options, (printer, shape) => printer.type(shape, 0, ''));
}

/** An object schema as a parameter list: `(name: type, optional?: type)`. */
export function renderParameters(schema: unknown, options: CompactOptions = {}): Compact {
  return fit(schema, { name: 'Arguments', ...options }, (printer, shape) => printer.parameters(shape));
}

function fit(
  schema: unknown,
  options: CompactOptions,
  head: (printer: Printer, shape: Shape) => string,
): Compact {
  const { descriptions = false, maxLength = 20_000 } = options;
  const { shape } = readSchema(schema, { ...options, bare: !descriptions });
  let text = '';
  for (const detail of DETAILS) {
    const printer = new Printer(descriptions ? detail : { ...detail, comment: 0 });
    text = printer.withDefinitions(printer.commented(head(printer, shape), shape));
    if (text.length <= maxLength) return { text, shortened: detail !== DETAILS[0] };
  }
  return { text: clip(text, maxLength), shortened: true };
}

class Printer {
  /** The named types met so far, with the depth at which each was first met. */
  private readonly met = new Map<Definition, number>();

  constructor(private readonly detail: Detail) {}

  type(shape: Shape, depth: number, indent: string): string {
    if (shape.kind === 'object') return this.object(shape, depth, indent);
    if (shape.kind === 'reference' && shape.definition && !this.met.has(shape.definition)) {
      if (depth >= this.detail.depth && shape.definition.shape.kind === 'object') return '{…}';
      this.met.set(shape.definition, depth);
    }
    const print = (inner: Shape): string => this.type(inner, depth, indent);
    if (shape.kind !== 'union') return printComposite(shape, print);
    const hidden = shape.members.length - this.detail.members;
    const shown = new Set(shape.members.slice(0, this.detail.members).map(print));
    return [...shown, ...(hidden > 0 ? [`…${hidden} more`] : [])].join(' | ');
  }

  parameters(shape: Shape): string {
    const open = (part: Shape): Shape =>
      part.kind === 'reference' ? (part.definition?.shape ?? part) : part;
    const partsOf = (whole: Shape): Shape[] => (whole.kind === 'intersection' ? whole.members : [whole]);
    const entries = partsOf(intersection(partsOf(open(shape)).map(open))).flatMap((part) => {
      if (part.kind === 'object') return this.entries(part, 1, '  ');
      return part.kind === 'atom'
        ? []
        : [{ code: `...${tight(part, (inner) => this.type(inner, 0, '  '))}` }];
    });
    return enclose('(', entries, ')', '');
  }

  commented(code: string, shape: Shape): string {
    const comment = this.comment(shape);
    return comment ? `${code} // ${comment}` : code;
  }

  withDefinitions(head: string): string {
    const parts = [head];
    for (const [{ name, shape }, depth] of this.met) {
      parts.push(this.commented(`type ${name} = ${this.type(shape, depth, '  ')}`, shape));
    }
    return parts.join(this.detail.comment ? '\n  ' : '; ');
  }

  private comment(shape: Shape): string {
    const { comment: length } = this.detail;
    if (!length) return '';
    if (length === ALL) return oneLine(commentOf(shape));
    return clip(
      oneLine(commentOf({ ...shape, description: opening(shape.description, length) })),
      length * 2,
    );
  }

  private object(shape: ObjectForm, depth: number, indent: string): string {
    const { fields, rest } = shape;
    if (!fields.length) {
      if (!rest || is(rest, 'unknown')) return 'object';
      return is(rest, 'never') ? '{}' : `Record<string, ${this.type(rest, depth, indent)}>`;
    }
    if (depth >= this.detail.depth) return '{…}';
    return enclose('{', this.entries(shape, depth + 1, `${indent}  `), '}', indent);
  }

  private entries({ fields, rest }: ObjectForm, depth: number, indent: string): Entry[] {
    const shown = mostNeeded(fields, this.detail.fields);
    const entries: Entry[] = shown.map(({ name, required, shape }) => ({
      code: `${propertyKey(name)}${required ? '' : '?'}: ${this.type(shape, depth, indent)}`,
      comment: this.comment(shape),
    }));
    if (shown.length < fields.length) entries.push({ code: `…${fields.length - shown.length} more` });
    if (rest && !is(rest, 'never') && !(is(rest, 'unknown') && fields.length)) {
      entries.push({ code: `[key: string]: ${this.type(rest, depth, indent)}` });
    }
    return entries;
  }
}

interface Entry {
  code: string;
  comment?: string;
}

function mostNeeded(fields: Field[], count: number): Field[] {
  if (fields.length <= count) return fields;
  return fields.toSorted((a, b) => Number(b.required) - Number(a.required)).slice(0, count);
}

/** One line where nothing needs a comment, else a line for each entry. */
function enclose(open: string, entries: Entry[], close: string, indent: string): string {
  if (!entries.some(({ code, comment }) => comment || code.includes('\n'))) {
    return open + entries.map(({ code }) => code).join(', ') + close;
  }
  const lines = entries.map(({ code, comment }) => `${indent}  ${code},${comment ? ` // ${comment}` : ''}`);
  return [open, ...lines, indent + close].join('\n');
}
