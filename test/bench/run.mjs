// `npm run bench -- [DATA_FOLDER] [NAME…]` installs what the benchmarks need, then runs each offline.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runOffline } from '../support/run-offline.mjs';

const files = readdirSync(import.meta.dirname);
const known = files.filter((file) => file.endsWith('.bench.mjs')).map((file) => file.split('.')[0]);
const args = process.argv.slice(2);
const chosen = known.filter((name) => args.includes(name));
const data = args.filter((arg) => !known.includes(arg)).map((folder) => resolve(folder));
if (data.length > 1 || !data.every((folder) => existsSync(folder)))
  throw new Error(`Give a data folder and any of: ${known.join(', ')}.`);

const names = chosen.length > 0 ? chosen : known;
for (const name of names) if (files.includes(`${name}.install.mjs`)) await import(`./${name}.install.mjs`);
for (const name of names) {
  console.log(`## ${name}\n`);
  if (runOffline(process.execPath, join(import.meta.dirname, `${name}.bench.mjs`), ...data) !== 0)
    process.exitCode = 1;
}
