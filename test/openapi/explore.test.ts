import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { sandbox, textOf } from '../support/test';
import { document, json, object, ref, string, webServer } from './fixtures/service';

const shop = readFileSync('test/openapi/samples/shop.yaml', 'utf8');

async function explorer(box) {
  const client = await box.connect();
  const use = (tool, args = {}) => client.use('openapi', tool, args);
  const reply = async (tool, args, isError) => {
    const result = await use(tool, args);
    expect(result.isError ?? false, textOf(result)).toBe(isError);
    return textOf(result);
  };
  return {
    client,
    ask: (tool, args?) => reply(tool, args, false),
    refusal: (tool, args) => reply(tool, args, true),
  };
}

async function withProject(source, settings?) {
  const box = sandbox({}, settings);
  box.write('project/api.yaml', typeof source === 'string' ? source : JSON.stringify(source));
  const { ask, refusal, client } = await explorer(box);
  await ask('add_project', { projectId: 'shop', name: 'Shop', source: 'api.yaml' });
  const inShop =
    (send) =>
    (tool, args = {}) =>
      send(tool, { serviceName: 'shop', ...args });
  return { box, client, ask: inShop(ask), refusal: inShop(refusal) };
}

test('a model goes from the list to an operation to a component', async () => {
  const { ask, refusal } = await withProject(shop);
  expect(await ask('list_apis')).toMatchInlineSnapshot(`
    "Café shop 1.10: 3 operations. Sells coffee.
    Tags: items (2), folders (1)
    GET /items listItems: List the items
    POST /items addItem: Add an item
    GET /folders/{id} get_folders_id: Read a folder"
  `);
  expect(await ask('describe_api', { path: '/items', method: 'get' })).toMatchInlineSnapshot(`
    "GET /items listItems: List the items
    query: {
      limit?: number, // The most to return. (integer, default 20)
      size?: "1.0" | "010" | "no",
    }
    200 The items: Item[]
    type Item = {
      id: string, // (readOnly)
      name: string, // What the label says.
      since?: string, // (default "2024-01-31")
      folder?: Folder,
    }"
  `);
  expect(await ask('describe_api', { path: '/items', method: 'POST' })).toMatchInlineSnapshot(`
    "POST /items addItem: Add an item
    body (application/json): Item
    201 Added
    type Item = {
      name: string, // What the label says.
      since?: string, // (default "2024-01-31")
      folder?: Folder,
    }"
  `);
  const refs = ['#/components/schemas/Folder', 'Limit', '#/definitions/Item/properties/name', 'Items'];
  expect(await ask('describe_component', { refs })).toMatchInlineSnapshot(`
    "type Folder = {colour?: string | null, folders?: Folder[]}
    parameter Limit = query limit?: number // The most to return. (integer, default 20)
    type Item/properties/name = string // What the label says.
    There is no component "Items". Did you mean "Item"?"
  `);
  expect(await ask('describe_api', { path: '/folders/7', method: 'get' })).toContain('GET /folders/{id}');
  expect(await ask('list_apis', { tag: 'Folders' })).toBe('GET /folders/{id} get_folders_id: Read a folder');
  expect(await ask('list_apis', { filter: 'ITEM add' })).toBe('POST /items addItem: Add an item');
  expect(await ask('list_apis', { offset: 1, limit: 1 })).toMatch(
    /^POST .*\nShown 2-2 of 3. For more, pass offset: 2.$/,
  );

  expect(await refusal('describe_api', { path: '/itmes', method: 'put' })).toContain('POST /items addItem');
  expect(await refusal('list_apis', { tag: 'item' })).toContain('Did you mean "items"?');
  expect(await refusal('list_apis', { serviceName: 'shops' })).toContain('Did you mean "shop"?');
  expect(await refusal('describe_component', { refs: ['__proto__'] })).toContain('There is no component');
});

test('an operation is found by an address of it too', async () => {
  const { ask } = await withProject(shop);
  for (const path of ['/folders/7', '/v1/folders/7', 'https://shop.example/v1/folders/7?deep=1'])
    expect(await ask('describe_api', { path, method: 'get' })).toContain('get_folders_id');
});

test('describe_api says how to give a file', async () => {
  const requestBody = { content: { 'image/png': { schema: { ...string, format: 'binary' } } } };
  const box = sandbox();
  const openapi = box.write('api.json', JSON.stringify(document({ '/logo': { put: { requestBody } } })));
  box.configure({ shop: { openapi } });
  const { ask } = await explorer(box);
  expect(await ask('describe_api', { serviceName: 'shop', path: '/logo', method: 'put' })).toContain(
    '{base64,',
  );
});

test('a large operation is shortened to the result limit, and its parts stay within reach', async () => {
  const fields = (count, value) =>
    object(Object.fromEntries([...Array(count).keys()].map((at) => [`field${at}`, value])));
  const requestBody = json(fields(40, fields(40, { ...string, description: 'A leaf of the tree.' })));
  const { ask } = await withProject(document({ '/x': { post: { requestBody } } }), { maxResultTokens: 2000 });
  const whole = await ask('describe_api', { path: '/x', method: 'post' });
  expect(whole).toMatch(/field39.*Shortened/s);
  expect(whole.length).toBeLessThan(4200);
  expect(await ask('describe_api', { path: '/x', method: 'post', field: 'body.field7' })).toContain(
    'field39?: string, // A leaf',
  );
});

test('a project persists, is for reading only, and cannot take a configured name', async () => {
  const box = sandbox({ hidden: { command: 'x', clients: ['zed'] }, off: { command: 'x', disabled: true } });
  const config = box.read(box.configFile);
  const server = await webServer(() => ({ body: shop }));
  const source = `${server.url}/api.yaml`;
  const { ask, refusal, client } = await explorer(box);
  for (const projectId of ['hidden', 'off', 'openapi'])
    expect(await refusal('add_project', { projectId, source })).toContain('configured');
  expect(await refusal('add_project', { projectId: 'a b\nc', source })).toContain('letters');
  expect(
    await refusal('add_project', { projectId: 'a', source: source.replace('//', '//me:pw@') }),
  ).toContain('credentials');
  await ask('add_project', { projectId: 'cafe', name: 'The café', source });
  expect(await refusal('add_project', { projectId: 'cafe', source: `${source}?v=2` })).toContain(
    'another source',
  );
  expect((await client.use('cafe', 'listItems', {})).isError).toBe(true);
  expect((await client.listTools()).tools.find(({ name }) => name === 'search_tools').description).toContain(
    'cafe',
  );
  expect(server.requests.map(({ url }) => url)).toEqual(['/api.yaml']);
  expect(box.read(box.configFile)).toBe(config);

  await client.close();
  await box.cli(['stop']);
  server.close();
  const call = async (tool, args = {}) =>
    (await box.cli(['call', 'openapi', tool, JSON.stringify(args)])).stdout;
  expect(await call('list_projects')).toContain(`cafe: The café, from ${source}`);
  expect(await call('list_apis', { serviceName: 'cafe' })).toMatch(/^Stale: .*listItems/s);
  await call('remove_project', { projectId: 'cafe' });
  expect(await call('list_services')).toContain('There are no services');
});

test('a source that is no API document is refused without a word of it', async () => {
  const box = sandbox({});
  const { refusal } = await explorer(box);
  const server = await webServer(({ url }) => ({ status: Number(url.slice(1)), body: '<html>hunter2' }));
  const texts = ['TOKEN=hunter2', '{"token": hunter2}', '{"openapi": "hunter2"}', 'a: !hunter2 b\n c: [', ''];
  const files = texts.map((text, index) => box.write(`file${index}`, text));
  for (const source of [...files, `${server.url}/200`, `${server.url}/500`, box.home]) {
    const text = await refusal('add_project', { projectId: 'a', name: 'A', source });
    expect(text).toMatch(/not an OpenAPI|HTTP 500|not a file/);
    expect(text).not.toContain('hunter2');
  }
  expect(existsSync(join(box.dir, 'openapi-projects.json'))).toBe(false);
});

test('diff_apis tells what breaks callers from what does not', async () => {
  const { box, ask } = await withProject(shop);
  const next = load(shop);
  next.info.version = '2';
  const { get, post } = next.paths['/items'];
  get.parameters = [
    { name: 'shop', in: 'query', required: true },
    { name: 'q', in: 'query' },
    get.parameters[0],
  ];
  post.security = [{ key: [] }];
  delete next.paths['/folders/{id}'];
  next.paths['/health'] = { get: {} };
  const { Item, Folder } = next.components.schemas;
  Item.required.push('since');
  Item.properties.made = { ...ref('Folder'), readOnly: true };
  delete Folder.properties.colour;
  expect(await ask('diff_apis', { newSource: box.write('next.json', JSON.stringify(next)) }))
    .toMatchInlineSnapshot(`
    "1.10 to 2: 11 changes, 7 breaking.
    BREAKING GET /items: query parameter size: removed
    BREAKING GET /items: query parameter shop: added as required
    BREAKING POST /items: auth changed from none to key
    BREAKING GET /folders/{id}: operation get_folders_id removed
    BREAKING POST /items: request Item.since: now required
    BREAKING POST /items: request Folder.colour: removed
    BREAKING GET /items: response Folder.colour: removed
    safe GET /items: query parameter q: added
    safe GET /health: operation get_health added
    safe GET /items: response Item.since: now required
    safe GET /items: response Item.made: added"
  `);
  expect(
    await ask('diff_apis', { newSource: box.write('same.yaml', shop.replace('List the', 'All')) }),
  ).toContain('no changes');
});

test('a configured service is searchable, callable, typed, filtered and under policy', async () => {
  const server = await webServer(() => ({ body: [{ id: '1', name: 'Mocha' }] }));
  const box = sandbox();
  const entry = { openapi: box.write('shop.yaml', shop), baseUrl: `${server.url}/v1` };
  box.configure(
    {
      shop: { ...entry, disabledTools: ['get_*'], expose: ['listItems'] },
      other: { ...entry, clients: ['zed'] },
    },
    { approval: 'writes' },
  );
  const { ask, refusal, client } = await explorer(box);

  expect(await client.text('search_tools', { query: 'list the items' })).toContain(
    'shop/listItems(limit?: number',
  );
  expect(
    await client.text('search_tools', { query: 'describe an endpoint of an OpenAPI document' }),
  ).toContain('openapi/describe_api(');
  expect(await ask('list_services')).toBe('shop: Café shop; 2 operations; callable');
  expect(await ask('list_apis', { serviceName: 'shop' })).not.toContain('folders');
  await refusal('describe_api', { serviceName: 'shop', path: '/folders/{id}', method: 'get' });
  await refusal('list_apis', { serviceName: 'other' });

  expect(
    await client.text('execute_code', { code: 'return (await tools.shop.listItems({ limit: 1 }))[0].name' }),
  ).toContain('Mocha');
  await client.listTools();
  expect(await client.text('shop__listItems')).toContain('Mocha');
  expect((await client.use('shop', 'addItem', { body: { name: 'Tea' } })).isError).toBe(true);
  expect(server.requests.map(({ url }) => url)).toEqual(['/v1/items?limit=1', '/v1/items']);

  await box.json(['generate']);
  expect(box.read('project/generated/servers/shop/listItems.ts')).toMatch(
    /type ListItemsOutput = .*name: string/s,
  );
});

test('an edit of the document reaches calls at once, and its loss is marked', async () => {
  const server = await webServer();
  const box = sandbox();
  const openapi = box.write('shop.yaml', shop);
  box.configure({ shop: { openapi, baseUrl: server.url } });
  const client = await box.connect();
  await client.use('shop', 'listItems', {});
  box.write(openapi, shop.replace('name: size', 'name: weight').replace('listItems', 'findItems'));
  expect(textOf(await client.use('shop', 'findItems', { weight: 'no' }))).toBe('{}');
  rmSync(openapi);
  expect(textOf(await client.use('shop', 'findItems', {}))).toMatch(/^{}\n\[meta-mcp] Stale/);
});

test('a setting lists the tools directly, and those that fetch are not read-only', async () => {
  const { tools } = await (await sandbox({}, { exposeOpenApi: true }).connect()).listTools();
  const own = tools.filter(({ name }) => name.startsWith('openapi__'));
  expect(own).toHaveLength(8);
  expect(
    own
      .filter(({ annotations }) => !annotations.readOnlyHint)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['openapi__add_project', 'openapi__diff_apis', 'openapi__remove_project']);
});
