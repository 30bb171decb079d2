// Installs the editor, which needs the network, then runs the tests without it. Arguments select browser tests.
import { runOffline } from '../support/run-offline.mjs';
import './code-server.mjs';

const filters = process.argv.slice(2);
process.env.TEST_EDITOR = 'code-server';
const hostCode = filters.length > 0 ? 0 : runOffline('vscode-test');
// An editor and its browser take a gigabyte and both cores.
const browserCode = runOffline('vitest', 'run', '--project', 'editor', '--no-file-parallelism', ...filters);
process.exit(hostCode || browserCode);
