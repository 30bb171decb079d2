import { join } from 'node:path';

// Both are filled in by the bundler.
declare const DIST_DIR: string;
declare const VERSION: string;

export const version: string = VERSION;

/** The path of a file of the built product, such as `cli.js`; with no name, its folder. */
export function distFile(name = ''): string {
  return join(DIST_DIR, name);
}
