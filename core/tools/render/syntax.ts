import { is, type Shape } from './shape';

type Print = (shape: Shape) => string;

/** A type that binds tightly enough to stand before `[]` or `?`, or beside `&`. */
export function tight(shape: Shape, print: Print): string {
  return 'members' in shape ? `(${print(shape)})` : print(shape);
}

/** The syntax that text for models and generated source have in common. */
export function printComposite(shape: Exclude<Shape, { kind: 'object' }>, print: Print): string {
  switch (shape.kind) {
    case 'atom':
    case 'reference':
      return shape.text;
    case 'array':
      return `${tight(shape.items, print)}[]`;
    case 'union':
      return shape.members.map(print).join(' | ');
    case 'intersection':
      return shape.members.map((member) => tight(member, print)).join(' & ');
    case 'tuple': {
      const items = shape.items.map((item, at) =>
        at < shape.required ? print(item) : `${tight(item, print)}?`,
      );
      if (!is(shape.rest, 'never')) items.push(`...${tight(shape.rest, print)}[]`);
      return `[${items.join(', ')}]`;
    }
  }
}
