import { readSchema } from './read';
import { commentOf, is, type Definition, type Field, type ObjectForm, type Shape } from './shape';
import { printComposite } from './syntax';
import { linesOf, propertyKey } from './text';

/** Every object has these members as far as TypeScript knows, even one that leaves the field out. */
const INHERITED = new Set([
  'constructor',
  'hasOwnProperty',
  'isPrototypeOf',
  'propertyIsEnumerable',
  'toLocaleString',
  'toString',
  'valueOf',
]);

/**
 * Source that exports the type `name`, which must be an identifier, and accepts every value that the schema does.
 * Recursive and repeated parts become unexported types whose names start with `name`.
 */
export function declareType(name: string, schema: unknown, root?: unknown): string {
  // Printing adds the named types that it uses, so that none is declared without need.
  const used = new Set(readSchema(schema, { root, name, prefix: name }).definitions.slice(0, 1));
  const declarations: string[] = [];
  for (const { name: own, shape } of used) {
    const type = print(shape, { used, indent: '', tuples: 0 });
    declarations.push(`${jsDoc(commentOf(shape))}${own === name ? 'export ' : ''}type ${own} = ${type};\n`);
  }
  return declarations.join('\n');
}

/** A JSDoc comment that ends in a line break, or nothing. The text can neither close it nor add a tag. */
export function jsDoc(text: unknown, indent = ''): string {
  const lines = linesOf(text).map((line) => line.replaceAll('*/', '*\\/').replace(/(?<!\w)@/g, '\\@'));
  if (lines.length < 2) return lines.map((line) => `${indent}/** ${line} */\n`).join('');
  return ['/**', ...lines.map((line) => ` * ${line}`), ' */'].map((line) => `${indent}${line}\n`).join('');
}

interface Place {
  used: Set<Definition>;
  indent: string;
  /** How many tuples, and arrays inside them, enclose this place within the nearest object. */
  tuples: number;
}

function print(shape: Shape, place: Place): string {
  if (shape.kind === 'object') return printObject(shape, { ...place, tuples: 0 });
  if (shape.kind === 'reference' && shape.definition) {
    // TypeScript resolves a name at once in `[Name[]?]`, and then refuses it if it is recursive.
    if (place.tuples > 1) return 'unknown';
    place.used.add(shape.definition);
  }
  const deeper = shape.kind === 'tuple' || (shape.kind === 'array' && place.tuples > 0);
  return printComposite(shape, (inner) => print(inner, { ...place, tuples: place.tuples + Number(deeper) }));
}

function printObject({ fields, rest }: ObjectForm, place: Place): string {
  if (!fields.length) return `{ [key: string]: ${rest ? print(rest, place) : 'unknown'} }`;
  const indent = `${place.indent}  `;
  const lines = fields.map((field) => printField(field, { ...place, indent }));
  // An index signature covers the named fields too, so it cannot be narrower than `unknown`.
  if (!is(rest, 'never')) lines.push(`${indent}[key: string]: unknown;\n`);
  return `{\n${lines.join('')}${place.indent}}`;
}

function printField({ name, required, shape }: Field, place: Place): string {
  const inherited = !required && INHERITED.has(name) ? ` | {}["${name}"]` : '';
  const code = `${propertyKey(name)}${required ? '' : '?'}: ${print(shape, place)}${inherited};`;
  return `${jsDoc(commentOf(shape), place.indent)}${place.indent}${code}\n`;
}
