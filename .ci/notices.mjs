// The licence notices of what the bundles contain, from the bundler's own record of its inputs.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What a package carries in compiled form, and so does not declare. */
const compiledIn = {
  'quickjs-wasi': [
    'Its WebAssembly files are compiled from:',
    '- QuickJS-NG (MIT; its Unicode tables: Unicode License v3), https://github.com/quickjs-ng/quickjs',
    '  Copyright Fabrice Bellard, Charlie Gordon, Ben Noordhuis, Saúl Ibarra Corretgé; Unicode, Inc.',
    '- Ada (MIT), https://github.com/ada-url/ada',
    '  Copyright Ada authors',
    '- Mbed TLS (Apache-2.0), https://github.com/Mbed-TLS/mbedtls',
    '  Copyright The Mbed TLS Contributors',
  ].join('\n'),
};

function noticeOf(folder) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const { name, version, license, author, homepage } = manifest;
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice|third-?party-?notices?)\b/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled but states no licence.`);
  const credit = [author?.name ?? author, homepage].filter(Boolean).join(', ');
  const title = `${name} ${version}${license ? ` (${license})` : ''}`;
  return [title, credit, ...texts, compiledIn[name]].filter(Boolean).join('\n\n');
}

/** `assets` are the paths of files that were copied instead of bundled. */
export function notices(metafiles, assets) {
  const bundled = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 ? [path] : []));
  const folders = [...bundled, ...assets].flatMap(
    (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const sections = new Set([...new Set(folders)].sort().map(noticeOf));
  return `${['Meta-MCP contains the following software.', ...sections].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}
