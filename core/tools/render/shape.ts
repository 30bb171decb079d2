/** A schema reduced to what a TypeScript type can say. Both printers work from this. */
export type Shape = Form & {
  description?: string;
  /** Defaults and constraints that the type leaves out. */
  notes?: string[];
};

type Form =
  /** A keyword or a literal. */
  | { kind: 'atom'; text: string }
  | { kind: 'reference'; text: string; definition?: Definition }
  | { kind: 'array'; items: Shape }
  | { kind: 'tuple'; items: Shape[]; required: number; rest: Shape }
  | ObjectForm
  | { kind: 'union' | 'intersection'; members: Shape[] };

export interface ObjectForm {
  kind: 'object';
  fields: Field[];
  /** The values of other keys: `never` forbids them, and absent means that the schema does not say. */
  rest?: Shape;
}

export interface Field {
  name: string;
  required: boolean;
  shape: Shape;
}

/** A type that is written once, under a name, because it is recursive or used several times. */
export interface Definition {
  name: string;
  shape: Shape;
}

export const atom = (text: string): Shape => ({ kind: 'atom', text });
export const UNKNOWN = atom('unknown');
export const NEVER = atom('never');

export function is(shape: Shape | undefined, keyword: string): boolean {
  return shape?.kind === 'atom' && shape.text === keyword;
}

const isDocumented = (shape: Shape): boolean => Boolean(shape.description || shape.notes?.length);

/** `shape` with more documentation in front of its own. */
export function documented(shape: Shape, more: Pick<Shape, 'description' | 'notes'>): Shape {
  if (!more.description && !more.notes?.length) return shape;
  return {
    ...shape,
    description: [...new Set([more.description, shape.description])].filter(Boolean).join('\n'),
    notes: [...new Set([...(more.notes ?? []), ...(shape.notes ?? [])])],
  };
}

export function union(shapes: Shape[]): Shape {
  const members = new Map<unknown, Shape>();
  for (const shape of shapes) {
    for (const member of shape.kind === 'union' && !isDocumented(shape) ? shape.members : [shape]) {
      if (is(member, 'never')) continue;
      const key = 'text' in member ? member.text : member;
      const same = members.get(key);
      members.set(key, same ? documented(member, same) : member);
    }
  }
  const [first = NEVER] = members.values();
  return members.size > 1 ? { kind: 'union', members: [...members.values()] } : first;
}

export function intersection(shapes: Shape[]): Shape {
  const members: Shape[] = [];
  const silent: Shape[] = [];
  for (const shape of shapes) {
    const at = shape.kind === 'object' ? members.findIndex((member) => member.kind === 'object') : -1;
    const earlier = members[at];
    const repeated = 'text' in shape && members.some((other) => 'text' in other && other.text === shape.text);
    if (earlier?.kind === 'object' && shape.kind === 'object') {
      members[at] = documented(documented(merge(earlier, shape), shape), earlier);
    } else (is(shape, 'unknown') || repeated ? silent : members).push(shape);
  }
  const whole: Shape = members.length > 1 ? { kind: 'intersection', members } : (members[0] ?? UNKNOWN);
  return silent.reduce(documented, whole);
}

function merge(first: ObjectForm, second: ObjectForm): Shape {
  const fields = new Map(first.fields.map((field) => [field.name, field]));
  for (const field of second.fields) {
    const same = fields.get(field.name);
    const shape = same ? intersection([same.shape, field.shape]) : field.shape;
    fields.set(field.name, { name: field.name, required: field.required || Boolean(same?.required), shape });
  }
  return { kind: 'object', fields: [...fields.values()], rest: first.rest ?? second.rest };
}

/** All that is said about a value, its items and its alternatives, but not about its fields. */
export function commentOf(shape: Shape): string {
  const notes = shape.notes?.length ? `(${shape.notes.join(', ')})` : '';
  const parts = [shape.description, notes];
  const add = (label: string, inner: Shape | undefined): void => {
    const comment = inner && commentOf(inner);
    if (comment && !shape.description?.includes(comment)) parts.push(label + comment);
  };
  if (shape.kind === 'array') add('Each: ', shape.items);
  else if (shape.kind === 'object') add('Values: ', shape.rest);
  else if (shape.kind === 'tuple') {
    shape.items.forEach((item, index) => add(`[${index}]: `, item));
    add('Others: ', shape.rest);
  } else if ('members' in shape) {
    const alone = shape.kind !== 'union' || shape.members.filter((item) => !is(item, 'null')).length < 2;
    for (const member of shape.members) add(alone ? '' : `${labelOf(member)}: `, member);
  }
  return parts.filter(Boolean).join(' ');
}

function labelOf(shape: Shape): string {
  if ('text' in shape) return shape.text;
  if (shape.kind !== 'object') return shape.kind;
  const tag = shape.fields.find((field) => field.shape.kind === 'atom' && field.shape.text.startsWith('"'));
  return tag ? labelOf(tag.shape) : 'object';
}
