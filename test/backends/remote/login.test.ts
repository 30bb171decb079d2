import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, textOf } from '../../support/test';
import { protectedServer } from './fixtures/protected-server';

/** A browser whose user agrees at once. */
function browser(box) {
  const script = box.write('browser', `#!${process.execPath}\nfetch(process.argv[2]);\n`);
  chmodSync(script, 0o755);
  return { env: { BROWSER: script } };
}

const onWindows = process.platform === 'win32';

test.skipIf(onWindows)(
  'one login serves every client, one refresh every process, and no token shows',
  async () => {
    const server = await protectedServer();
    const box = sandbox({ crm: { url: server.url } });
    const clients = [
      await box.connect(),
      await box.connect({ generation: 'new' }),
      await box.connect({ args: ['--standalone'] }),
    ];
    const callAll = async () =>
      (await Promise.all(clients.map((client) => client.use('crm', 'echo', { a: 1 })))).map(textOf);

    for (const text of await callAll()) expect(text).toMatch(/needs sign-in.*login crm/);
    const login = await box.cli(['login', 'crm'], browser(box));
    expect(login).toMatchObject({ code: 0, stdout: expect.stringContaining('Signed in to crm') });
    expect(await callAll()).toEqual(Array(3).fill('{"a":1}'));

    server.access.clear();
    expect((await Promise.all([callAll(), callAll()])).flat()).toEqual(Array(6).fill('{"a":1}'));
    expect(server.grants).toEqual(['authorization_code', 'refresh_token']);

    server.mcp.methods['tools/call'] = (_message, response) =>
      void response.writeHead(500).end(`bad ${server.issued[2]}`);
    const shown = [JSON.stringify(login), ...(await callAll()), (await box.cli(['status', '--json'])).stdout];
    const files = readdirSync(box.dir, { recursive: true, withFileTypes: true }).filter(
      (file) => file.isFile() && !file.parentPath.endsWith(`${sep}tokens`),
    );
    const everything = [
      ...shown,
      ...files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')),
    ].join();
    for (const token of server.issued) expect(everything).not.toContain(token);

    expect((await box.cli(['logout', 'crm'])).code).toBe(0);
    for (const text of await callAll()) expect(text).toContain('needs sign-in');
  },
);

test('where registration is refused, login offers a token and takes it from a pipe', async () => {
  const server = await protectedServer({ registers: false });
  server.access.add('personal-token');
  const box = sandbox({ hub: { url: server.url }, local: { command: 'x' } });
  expect(await box.cli(['login', 'hub'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('login hub --token'),
  });
  expect(await box.json(['login', 'hub', '--token'], { input: 'personal-token\n' })).toEqual({
    server: 'hub',
    signedIn: true,
  });
  expect((await box.cli(['call', 'hub', 'echo', '{"a":1}'])).stdout).toContain('"a"');
  expect((await box.cli(['login', 'local'])).stderr).toContain('Only servers with a url');
});
