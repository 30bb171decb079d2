import { join } from 'node:path';
import { condaPackages, npmPackages } from '../support/install.mjs';

// Later releases of Prism need a newer Node than 20.
const modules = npmPackages('@stoplight/prism-cli@5.14.2', '@readme/oas-examples@8.2.2');

export const prism = join(modules, '@stoplight/prism-cli/dist/index.js');
/** ReadMe's example documents (MIT). */
export const examples = join(modules, '@readme/oas-examples');
/** A Python with openapi-core, which reads the styles that Prism cannot. */
export const python = join(
  condaPackages('python=3.12', 'openapi-core=0.22.0'),
  process.platform === 'win32' ? 'python.exe' : 'bin/python',
);
