import { unescape } from 'node:querystring';
import { isObject } from '../../system/json';

/** What a `$ref` points to inside `root`: a JSON pointer, an `$anchor` or an `$id`. Nothing is fetched. */
export function resolveReference(root: unknown, reference: string): unknown {
  const hash = reference.indexOf('#');
  const address = hash < 0 ? reference : reference.slice(0, hash);
  const fragment = hash < 0 ? '' : reference.slice(hash + 1);
  const base = address ? findIdentified(root, address) : root;
  if (fragment && !fragment.startsWith('/')) return findIdentified(base, `#${fragment}`);
  return fragment.split('/').slice(1).map(decodeSegment).reduce(child, base);
}

/** The last part of a reference, which is usually the name that its author gave it. */
export function referenceName(reference: string): string {
  return decodeSegment(reference.split(/[/#]/).at(-1) ?? '');
}

function child(parent: unknown, key: string): unknown {
  if (typeof parent !== 'object' || parent === null || !Object.hasOwn(parent, key)) return undefined;
  return Reflect.get(parent, key);
}

/** Unlike decodeURIComponent, this lets a stray % stand. */
export function decodeSegment(segment: string): string {
  return unescape(segment).replaceAll('~1', '/').replaceAll('~0', '~');
}

const identified = new WeakMap<object, Map<string, unknown>>();

function findIdentified(root: unknown, id: string): unknown {
  if (!isObject(root)) return undefined;
  let found = identified.get(root);
  if (!found) {
    identified.set(root, (found = new Map()));
    const nodes = new Set<object>([root]);
    for (const node of nodes) {
      if ('$id' in node && typeof node.$id === 'string') found.set(node.$id, node);
      if ('$anchor' in node && typeof node.$anchor === 'string') found.set(`#${node.$anchor}`, node);
      for (const value of Object.values(node)) if (typeof value === 'object' && value) nodes.add(value);
    }
  }
  return found.get(id);
}
