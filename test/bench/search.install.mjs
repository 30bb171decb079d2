import { npmPackages } from '../support/install.mjs';

/** Real servers that played no part in tuning the ranker: the pinned package and its script. */
export const otherServers = {
  airtable: ['airtable-mcp-server@1.14.0', 'dist/main.js'],
  asana: ['@roychri/mcp-server-asana@1.8.0', 'dist/index.js'],
  atlassian: ['mcp-atlassian@2.1.0', 'dist/index.js'],
  git: ['@cyanheads/git-mcp-server@2.15.3', 'dist/index.js'],
  mobile: ['@mobilenext/mobile-mcp@1.0.4', 'lib/index.js'],
  ms365: ['@softeria/ms-365-mcp-server@0.155.0', 'dist/index.js'],
  postgres: ['@henkey/postgres-mcp-server@1.0.7', 'build/index.js'],
  sentry: ['@sentry/mcp-server@0.39.0', 'dist/index.js'],
};

export const modules = npmPackages(...Object.values(otherServers).map(([spec]) => spec));
