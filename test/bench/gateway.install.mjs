import { join } from 'node:path';
import { npmPackages } from '../support/install.mjs';

const arch = process.arch === 'x64' ? 'amd64' : process.arch;
export const slopMcp = join(
  npmPackages('@standardbeagle/slop-mcp@0.15.0'),
  `@standardbeagle/slop-mcp/binaries/slop-mcp-${process.platform}-${arch}`,
);
