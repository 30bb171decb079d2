import { readSchema } from './read';
import { commentOf, is, type Field, type ObjectForm, type Shape } from './shape';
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
  const { definitions } = readSchema(schema, { root, name, prefix: name });
  const declarations = definitions.map(
    ({ name: own, shape }) =>
      `${jsDoc(commentOf(shape))}${own === name ? 'export ' : ''}type ${own} = ${print(shape, '')};\n`,
  );
  return declarations.join('\n');
}

/** A JSDoc comment that ends in a line break, or nothing. The text can neither close it nor add a tag. */
export function jsDoc(text: unknown, indent = ''): string {
  const lines = linesOf(text).map((line) => line.replaceAll('*/', '*\\/').replace(/(?<!\w)@/g, '\\@'));
  if (lines.length < 2) return lines.map((line) => `${indent}/** ${line} */\n`).join('');
  return ['/**', ...lines.map((line) => ` * ${line}`), ' */'].map((line) => `${indent}${line}\n`).join('');
}

function print(shape: Shape, indent: string): string {
  if (shape.kind === 'object') return printObject(shape, indent);
  return printComposite(shape, (inner) => print(inner, indent));
}

function printObject({ fields, rest }: ObjectForm, indent: string): string {
  if (!fields.length) return `{ [key: string]: ${rest ? print(rest, indent) : 'unknown'} }`;
  const inner = `${indent}  `;
  const lines = fields.map((field) => printField(field, inner));
  // An index signature covers the named fields too, so it cannot be narrower than `unknown`.
  if (!is(rest, 'never')) lines.push(`${inner}[key: string]: unknown;\n`);
  return `{\n${lines.join('')}${indent}}`;
}

function printField({ name, required, shape }: Field, indent: string): string {
  const inherited = !required && INHERITED.has(name) ? ` | {}["${name}"]` : '';
  const type = print(shape, indent) + inherited;
  return `${jsDoc(commentOf(shape), indent)}${indent}${propertyKey(name)}${required ? '' : '?'}: ${type};\n`;
}
