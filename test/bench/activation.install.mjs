import { execSync } from 'node:child_process';
import '../editor/code-server.mjs';

execSync('npm run package', { stdio: ['ignore', 'ignore', 'inherit'] });
