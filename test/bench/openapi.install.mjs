import { join } from 'node:path';
import { npmPackages } from '../support/install.mjs';

export const githubDocument = join(
  npmPackages('@octokit/openapi@24.0.0'),
  '@octokit/openapi/generated/api.github.com.json',
);
