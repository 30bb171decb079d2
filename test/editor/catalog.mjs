import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { root } from '../support/sandbox.mjs';

const PACKAGE = '@modelcontextprotocol/server-memory';

/** Puts the package into the home folder, where `npx` finds it without a network. */
function installInHome(box) {
  const source = join(root, 'node_modules', PACKAGE);
  const { version, bin } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
  const [[program, script]] = Object.entries(bin);
  for (const [path, target] of [
    [PACKAGE, source],
    [`.bin/${program}`, join(source, script)],
  ]) {
    const link = join(box.home, 'node_modules', path);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target, link);
  }
  box.write('package.json', JSON.stringify({ dependencies: { [PACKAGE]: version } }));
  box.write('.npmrc', 'offline=true\n');
  return version;
}

/** A registry with one installable server, and the settings that make it the catalog's only remote source. */
export async function serveCatalog(box) {
  const version = installInHome(box);
  const environmentVariables = [{ name: 'NOTEBOOK_TOKEN', isRequired: true, isSecret: true }];
  const record = {
    name: 'com.example/notebook',
    description: '<b>Team</b> notebook <img src=x onerror=alert(1)>',
    version,
    packages: [
      {
        registryType: 'npm',
        identifier: PACKAGE,
        version,
        transport: { type: 'stdio' },
        environmentVariables,
      },
    ],
  };
  const server = createServer((_, response) => {
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ servers: [{ server: record }], metadata: { count: 1 } }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    settings: { catalogSources: { github: url, official: url, githubApi: url } },
    close: () => server.close(),
  };
}
