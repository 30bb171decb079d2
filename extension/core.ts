import { pathToFileURL } from 'node:url';
import type * as Core from '../core/control/control.entry';
import { distFile } from '../core/system/build';

/** Loads the control API, which is a bundle of its own. */
export function loadCore(): Promise<typeof Core> {
  return import(pathToFileURL(distFile('control.mjs')).href);
}
