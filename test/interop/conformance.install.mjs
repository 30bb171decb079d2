import { join } from 'node:path';
import { condaPackages, npmPackages } from '../support/install.mjs';

// `latest` predates revision 2026-07-28.
const modules = npmPackages('@modelcontextprotocol/conformance@0.2.0-alpha.12');

export const suite = join(modules, '@modelcontextprotocol/conformance/dist/index.js');
/** The suite needs a newer Node than the product does. */
export const suiteNode = join(
  condaPackages('nodejs=22'),
  process.platform === 'win32' ? 'node.exe' : 'bin/node',
);
