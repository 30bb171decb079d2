/** Puts entries back into a file that has changed since they left, in their own words and with their comments. */
import { randomUUID } from 'node:crypto';
import { editJsonc } from '../../config/jsonc';
import { lineEndOf } from '../../config/jsonc-layout';
import { containerAt, memberOf, rootOf, type Member } from '../../config/jsonc-scan';
import { valueAt, withValue, type Path } from '../values';
import { editDocument, holds, isToml, parseDocument } from './document';
import { fold } from './fold';
import { appendTables, tablesOf } from './toml';

/** `text` with `source` below the comment that stood above it in `original`, if that comment is still there. */
function belowItsComment(text: string, original: string, start: number, source: string): string[] {
  const [comment = '', indent = ''] = original.slice(0, start).split(/\r?\n/).slice(-2);
  const lineEnd = lineEndOf(text);
  const found = text.indexOf(comment + lineEnd);
  if (found < 0 || !/^\s*(#|\/\/)|\*\/\s*$/.test(comment) || indent.trim()) return [];
  const at = found + comment.length;
  return [text.slice(0, at) + lineEnd + indent + source + text.slice(at)];
}

function jsonAttempts(text: string, original: string, path: Path, file: string): string[] {
  let member: Member | undefined;
  for (const key of path)
    member = memberOf(containerAt(original, member?.valueStart ?? rootOf(original) ?? 0), key);
  if (!member) return [];
  const mark = randomUUID();
  const value = original.slice(member.valueStart, member.end);
  return [
    ...belowItsComment(text, original, member.start, `${original.slice(member.start, member.end)},`),
    editJsonc(text, [{ path, value: mark }], file).replace(`"${mark}"`, () => value),
  ];
}

function tomlAttempts(text: string, original: string, path: Path): string[] {
  const tables = tablesOf(original, path);
  if (!tables) return [];
  return [...belowItsComment(text, original, tables.start, tables.source), appendTables(text, tables.source)];
}

/** Copies the entries at `paths`, which `current` lacks, from `former`. */
export function putBack(current: string, former: string, paths: Path[], file: string): string {
  if (paths.length === 0) return current;
  const toml = isToml(file);
  const { text: short, unfold } = fold(current, toml ? [] : paths);
  const original = toml ? former : fold(former, paths).text;
  const originalData = parseDocument(original, file);
  const restored = paths.reduce((text, path) => {
    const value = valueAt(originalData, ...path);
    const expected = withValue(parseDocument(text, file), path, value);
    const attempts = toml ? tomlAttempts(text, original, path) : jsonAttempts(text, original, path, file);
    const faithful = attempts.find((attempt) => holds(attempt, expected, path[0] ?? '', file));
    return faithful ?? editDocument(text, [{ path, value }], file);
  }, short);
  return unfold(restored);
}
