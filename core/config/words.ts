import { Problem } from '../system/problem';

const QUOTED = /"((?:\\"(?!\s|$)|[^"])*)"|'([^']*)'/g;
const WORD = new RegExp(String.raw`(?:${QUOTED.source}|\\ |[^\s"'])+|["']`, 'g');
const PART = new RegExp(String.raw`${QUOTED.source}|\\( )`, 'g');

/** Splits a command line as a shell would, except that the backslashes of Windows paths stay. Nothing is expanded. */
export function splitWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) => {
    if (word === '"' || word === "'")
      throw new Problem('syntax', `The command line has a ${word} that is never closed.`);
    if (/^(&&|\|\|?|;|[<>])$/.test(word))
      throw new Problem('syntax', `"${word}" needs a shell. Write the command as: sh -c '…'`);
    return word.replace(
      PART,
      (_, double?: string, single?: string, space?: string) =>
        double?.replaceAll('\\"', '"') ?? single ?? space ?? '',
    );
  });
}

/** Writes the variables that a shell would fill in as references. In single quotes they stay text. */
export function withReferences(line: string): string {
  return line.replace(/'[^']*'|"[^"]*"|[^'"]+/g, (part) => {
    if (part.startsWith("'")) return part;
    if (part.includes('$(')) throw new Problem('syntax', `"$(" needs a shell. Write the value in its place.`);
    return part.replace(/(?<!\\)\$([A-Z_][A-Z\d_]*)\b/g, '$${$1}');
  });
}
