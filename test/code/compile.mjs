import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

/** The errors of `tsc --strict` for the TypeScript files below a folder, with no library but the oldest. */
export function typeErrors(folder, options = {}) {
  const files = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.ts'));
  const program = ts.createProgram(
    files.map((path) => join(folder, path)),
    { strict: true, noEmit: true, types: [], lib: ['lib.es5.d.ts'], skipLibCheck: true, ...options },
  );
  return ts
    .getPreEmitDiagnostics(program)
    .map(
      ({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
}
