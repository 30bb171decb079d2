import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { answering } from '../support/answering';
import { jsonOf, rawServe, scripted } from '../support/scripted.mjs';
import { referenceServer, sandbox, textOf } from '../support/test';

const elicit = {
  method: 'elicitation/create',
  params: { message: 'Name?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } },
};
const names = (name) => ({ 'elicitation/create': () => ({ action: 'accept', content: { name } }) });

describe.each(['old', 'new'])('a client of the %s generation', (generation) => {
  it('answers the questions of old and new servers', async () => {
    const box = sandbox();
    box.configure({
      old: scripted(box),
      modern: {
        command: process.execPath,
        args: [join(import.meta.dirname, '../support/fixtures/new-server.mjs')],
      },
    });
    const client = await box.connect({
      ...answering(generation, names('Ada')),
      capabilities: { elicitation: { form: {}, url: {} } },
    });
    expect(await jsonOf(client.use('old', 'ask', elicit))).toEqual({
      action: 'accept',
      content: { name: 'Ada' },
    });
    expect(textOf(await client.use('modern', 'greet'))).toBe('hello Ada');
    expect(textOf(await client.use('modern', 'connect'))).toBe('accept');
  });

  it('gives its first root as the project, and its roots to the real filesystem server', async () => {
    const box = sandbox();
    const folder = join(box.home, 'root');
    mkdirSync(folder);
    box.configure({ files: referenceServer('filesystem'), server: scripted(box) });
    const client = await box.connect({
      ...answering(generation, { 'roots/list': () => ({ roots: [{ uri: pathToFileURL(folder).href }] }) }),
      cwd: box.home,
    });
    expect((await jsonOf(client.use('server', 'whoami'))).cwd).toBe(folder);
    await expect
      .poll(async () => textOf(await client.use('files', 'list_allowed_directories')))
      .toContain(folder);
  });

  it('gives its roots to a server that is served alone', async () => {
    const box = sandbox();
    box.configure({ server: scripted(box) });
    const roots = { roots: [{ uri: pathToFileURL(box.dir).href }] };
    const client = await box.connect({
      ...answering(generation, { 'roots/list': () => roots }),
      args: ['--only', 'server'],
    });
    expect(JSON.parse(await client.text('ask', { method: 'roots/list' }))).toEqual(roots);
  });

  it('reaches the prompts and resources of two servers that use the same names', async () => {
    const box = sandbox();
    box.configure({ a: scripted(box, { label: 'a' }), b: scripted(box, { label: 'b', variable: 'key' }) });
    await box.json(['update']);
    const client = await box.connect({ generation });
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['a__greet', 'b__greet']);
    expect((await client.getPrompt({ name: 'b__greet' })).messages[0].content.text).toBe('greet from b');
    const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
    const { resources } = await client.listResources();
    expect(await Promise.all(resources.map(({ uri }) => read(uri)))).toEqual([
      'note://same from a',
      'note://same from b',
    ]);
    const { resourceTemplates } = await client.listResourceTemplates();
    expect(await read(resourceTemplates[1].uriTemplate.replace('{key}', '7'))).toBe('note://item/7 from b');
    await expect(read('other://thing')).rejects.toThrow(/No server has the resource/);
  });
});

describe('a shared backend', () => {
  it('asks the client whose call it is, and nobody when that is unclear', async () => {
    const box = sandbox();
    const server = scripted(box, {}, { share: 'all' });
    box.configure({ server });
    const [ada, bob] = await Promise.all(
      ['Ada', 'Bob'].map((name) => box.connect(answering('old', names(name)))),
    );
    expect((await jsonOf(ada.use('server', 'ask', elicit))).content.name).toBe('Ada');
    expect((await jsonOf(bob.use('server', 'ask', elicit))).content.name).toBe('Bob');
    const slow = ada.use('server', 'wait', { until: join(box.home, 'go') });
    await expect.poll(() => server.events('call')).toHaveLength(3);
    expect((await jsonOf(bob.use('server', 'ask', elicit))).error.message).toMatch(/"share": "none"/);
    box.write('go', '');
    await slow;
  });

  it("tells only a resource's subscribers of its updates, even after a crash", async () => {
    const box = sandbox();
    const server = scripted(box, {}, { share: 'all' });
    box.configure({ server });
    const [follower, other] = await Promise.all([rawServe(box).open(), rawServe(box).open()]);
    await other.use('server', 'count');
    await follower.request('resources/subscribe', { uri: 'note://same' });
    await other.use('server', 'crash');
    await expect.poll(() => server.events('subscribe')).toHaveLength(2);
    const update = { method: 'notifications/resources/updated', params: { uri: 'note://same' } };
    await other.use('server', 'notify', update);
    await expect.poll(() => follower.stray).toContainEqual({ jsonrpc: '2.0', ...update });
    expect(other.stray).toEqual([]);
  });
});

it('tells a private backend only of what its client can do', async () => {
  const box = sandbox();
  box.configure({ server: scripted(box) });
  const client = await box.connect(answering('old', names('Ada')));
  expect(Object.keys((await jsonOf(client.use('server', 'whoami'))).capabilities)).toEqual(['elicitation']);
});

it('lists exposed tools under names that fit every client, and announces them', async () => {
  const box = sandbox();
  const long = 'a-very-long-tool-name-'.repeat(3);
  const tools = ['a.b', 'a/b', `${long}1`, `${long}2`, 'hidden'].map((name) => ({
    name,
    inputSchema: { properties: { x: {} } },
    annotations: { readOnlyHint: true },
  }));
  const server = scripted(box, { tools });
  box.configure({ 'my.server': server });
  const client = await rawServe(box).open();
  await client.request('tools/list');
  box.configure({ 'my.server': { ...server, expose: ['a*'] } });
  await expect
    .poll(() => client.stray.map(({ method }) => method))
    .toContain('notifications/tools/list_changed');
  const exposed = (await client.request('tools/list')).result.tools.slice(5);
  expect(exposed[0]).toEqual({
    ...tools[0],
    name: 'my_server__a_b',
    inputSchema: { type: 'object', properties: { x: {} } },
  });
  for (const { name } of exposed) {
    expect(name).toMatch(/^[\w-]{1,49}$/);
    await client.tool(name, {});
  }
  expect(server.events('call').map(({ tool }) => tool)).toEqual(tools.slice(0, 4).map(({ name }) => name));
});

it('keeps a subscription when its entry is edited', async () => {
  const box = sandbox();
  const server = scripted(box);
  box.configure({ server });
  const client = await rawServe(box).open();
  const update = { method: 'notifications/resources/updated', params: { uri: 'note://same' } };
  await client.request('resources/subscribe', update.params);
  box.configure({ server: { ...server, env: { EDITED: 'yes' } } });
  await client.tool('list_servers');
  await client.use('server', 'notify', update);
  expect(client.stray).toMatchObject([update]);
  expect(server.events('subscribe').length).toBeGreaterThan(1);
});

it('tells a new client of an update below the resource that it follows', async () => {
  const box = sandbox();
  box.configure({ server: scripted(box) });
  const client = await box.connect({ generation: 'new' });
  const updated = [];
  client.setNotificationHandler(
    'notifications/resources/updated',
    ({ params }) => void updated.push(params.uri),
  );
  await client.listen({ resourceSubscriptions: ['note://same'] });
  await client.use('server', 'notify', {
    method: 'notifications/resources/updated',
    params: { uri: 'note://same/part' },
  });
  await expect.poll(() => updated).toEqual(['note://same/part']);
});

it("lists the resources that a client's calls made to that client alone", async () => {
  const box = sandbox();
  box.configure({ server: scripted(box) });
  await box.json(['update']);
  const [maker, other] = await Promise.all([box.connect(), box.connect()]);
  const uris = async (client) => (await client.listResources()).resources.map(({ uri }) => uri);
  const addResource = { uri: 'note://mine', name: 'mine' };
  await maker.use('server', 'notify', { method: 'notifications/resources/list_changed', addResource });
  await expect.poll(() => uris(maker)).toEqual(['note://same', 'note://mine']);
  // A name that the server lacks has its tools listed, and stored, again.
  await maker.use('server', 'missing');
  expect(await uris(maker)).toEqual(['note://same', 'note://mine']);
  expect(await uris(other)).toEqual(['note://same']);
});

it('passes on the error that asks for a web page, if the client can open one', async () => {
  const box = sandbox();
  box.configure({ server: scripted(box) });
  const elicitations = [
    { mode: 'url', url: 'https://example.com/connect', message: 'Connect', elicitationId: '1' },
  ];
  const error = { code: -32042, message: 'Connect first.', data: { elicitations } };
  const [able, unable] = await Promise.all([
    rawServe(box).open({ elicitation: { url: {} } }),
    rawServe(box).open(),
  ]);
  expect((await able.use('server', 'fail', { error })).error).toEqual(error);
  expect(textOf((await unable.use('server', 'fail', { error })).result)).toContain(elicitations[0].url);
});
