import { referenceName } from '../../tools/render/references';
import { opening } from '../../tools/render/text';
import type { Direction } from '../../tools/schema-diff';
import type { Api } from '../document/api';
import type { Schema } from '../document/model';
import { refTo } from '../document/pointer';
import { mapSubschemas } from '../document/subschemas';
import { isMapping, mapping, texts } from '../document/values';
import { FILE, isFile } from './body';

const DEFS = '#/$defs/';
const DIRECT_BUDGET = 12_000;
/** Whoever reads a reply needs its shape only. */
const INPUT_ONLY = /^(format|pattern|default|readOnly|(min|max)(imum|Length|Properties))$/;
/** The share of the budget that one description of an input may take, by its depth. */
const DESCRIPTION_SHARES = [0, 0.1, 0.05, 0.025, 0.02];

/** A schema as one direction sees it: without the fields that only travel the other way. */
export function forDirection(schema: Schema, direction: Direction, api: Api): Schema {
  if (!isMapping(schema.properties)) return schema;
  const mark = direction === 'input' ? 'readOnly' : 'writeOnly';
  const isAbsent = (field: Schema): boolean =>
    Boolean(field[mark] ?? (typeof field.$ref === 'string' && api.schema(referenceName(field.$ref))[mark]));
  const fields = Object.entries(schema.properties);
  const absent = new Set(fields.filter(([, field]) => isAbsent(mapping(field))).map(([name]) => name));
  if (absent.size === 0) return schema;
  // They stay allowed, since callers send back what they have read.
  const { additionalProperties, ...rest } = schema;
  return {
    ...rest,
    ...(additionalProperties !== false && additionalProperties !== undefined && { additionalProperties }),
    properties: Object.fromEntries(fields.filter(([name]) => !absent.has(name))),
    required: texts(schema.required).filter((name) => !absent.has(name)),
  };
}

interface Definition {
  schema: Schema;
  size: number;
  /** The names that it refers to. */
  uses: Set<string>;
}

/** Makes the schemas of one direction stand alone, each within a budget, however the components refer to each other. */
export class ToolSchemas {
  readonly #definitions = new Map<string, Definition>();

  constructor(
    private readonly api: Api,
    private readonly direction: Direction,
    /** Characters of nested components for one tool. */
    private readonly budget: number,
  ) {}

  /** `schema` with `$defs` for what it refers to, nearest first. Past the budget a reference becomes an open type. */
  standalone(schema: Schema): Schema {
    const uses = new Set<string>();
    const root = this.#convert(schema, 0, uses);
    const included = new Map<string, Schema>();
    const direct = new Set(uses);
    const left = { direct: Math.max(this.budget, DIRECT_BUDGET), nested: this.budget };
    for (const name of uses) {
      const definition = this.#definition(name);
      // The schemas that the operation itself names matter most, so they have an allowance of their own.
      const share = direct.has(name) && definition.size <= left.direct ? 'direct' : 'nested';
      if (definition.size > left[share]) continue;
      left[share] -= definition.size;
      included.set(name, definition.schema);
      for (const next of definition.uses) uses.add(next);
    }
    if (uses.size === 0) return root;
    const close = (inner: Schema): Schema => {
      const { $ref, ...beside } = inner;
      const name = typeof $ref === 'string' ? referenceName($ref) : undefined;
      return name === undefined || included.has(name)
        ? mapSubschemas(inner, close)
        : { ...this.#standIn(name), ...mapSubschemas(beside, close) };
    };
    if (included.size === 0) return close(root);
    const isComplete = included.size === uses.size;
    const $defs = Object.fromEntries(
      [...included].map(([name, each]) => [name, isComplete ? each : close(each)]),
    );
    return { ...(isComplete ? root : close(root)), $defs };
  }

  #standIn(name: string): Schema {
    const { type } = this.api.schema(name);
    return this.direction === 'input' ? { type, description: `describe_component ${name}` } : { type };
  }

  #definition(name: string): Definition {
    let definition = this.#definitions.get(name);
    if (!definition) {
      const uses = new Set<string>();
      const schema = this.#convert(this.api.schema(name), 2, uses);
      this.#definitions.set(name, (definition = { schema, uses, size: JSON.stringify(schema).length }));
    }
    return definition;
  }

  #convert(original: Schema, depth: number, uses: Set<string>): Schema {
    const {
      title: _title,
      description,
      example,
      ...schema
    } = forDirection(original, this.direction, this.api);
    const isInput = this.direction === 'input';
    const share = isInput ? DESCRIPTION_SHARES[depth] : 0;
    const brief = share ? opening(description, Math.max(80, Math.floor(this.budget * share))) : '';
    const words = {
      ...(brief && { description: brief }),
      ...(isInput && depth < 3 && example !== undefined && { example }),
    };
    for (const key in schema) if (!isInput && INPUT_ONLY.test(key)) schema[key] = undefined;
    if (isInput && isFile(schema)) return { ...FILE, ...words };
    if (typeof schema.$ref === 'string') {
      const name = referenceName(schema.$ref);
      uses.add(name);
      schema.$ref = refTo(name, DEFS);
    }
    const deeper = (inner: Schema, keyword: string): Schema =>
      this.#convert(inner, keyword === 'properties' ? depth + 1 : depth, uses);
    return Object.assign(mapSubschemas(schema, deeper), words);
  }
}
