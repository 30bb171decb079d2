// The library's type declarations. Every dependency is bundled, so they must not refer to any package.
import { writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import ts from 'typescript';

const SPECIFIER = /(?<=from |import\()(['"])([^'"\n]+)\1/g;
const PACKAGE_IMPORT = /(?:from |import\()['"](?!\.|node:)/;

/** A file's exported type aliases written out in full, such as those that are inferred from zod schemas. */
function spellOut(checker, file) {
  const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;
  return file.statements
    .filter((node) => ts.isTypeAliasDeclaration(node) && node.modifiers)
    .map((node) => {
      const type = checker.typeToString(checker.getTypeAtLocation(node), undefined, flags);
      return `export type ${node.name.text} = ${type};\n`;
    })
    .join('');
}

/** Writes index.d.mts for `entry`, and beside it each declaration file that it needs. */
export function writeDeclarations(entry, folder = 'dist') {
  const { config } = ts.readConfigFile('tsconfig.json', (path) => ts.sys.readFile(path));
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, process.cwd());
  const emitting = { noEmit: false, incremental: false, declaration: true, emitDeclarationOnly: true };
  const program = ts.createProgram([entry], { ...options, ...emitting, rootDir: process.cwd() });
  const names = new Map([[resolve(entry), 'index']]);

  // The map grows while it is read, until every import has been followed.
  for (const [path, name] of names) {
    const file = program.getSourceFile(path);
    let text;
    program.emit(file, (_, emitted) => (text = emitted), undefined, true);
    if (text === undefined) throw new Error(`${path} has no declarations. Run npm run check to see why.`);
    if (PACKAGE_IMPORT.test(text)) text = spellOut(program.getTypeChecker(), file);
    const flattened = text.replace(SPECIFIER, (whole, _, specifier) => {
      if (!specifier.startsWith('.')) return whole;
      const { resolvedModule } = ts.resolveModuleName(specifier, path, options, ts.sys);
      const target = resolve(resolvedModule.resolvedFileName);
      if (!names.has(target))
        names.set(target, `_${relative('core', target).replace(/\.ts$/, '').replace(/[\\/]/g, '.')}`);
      return `'./${names.get(target)}.mjs'`;
    });
    writeFileSync(join(folder, `${name}.d.mts`), flattened);
  }
}
