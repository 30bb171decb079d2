import { Ajv2020 } from 'ajv/dist/2020';
import { expect, test } from 'vitest';
import { backendOf, document, json, object, oneOperation, ref, string } from './fixtures/service';

const compile = (schema) => new Ajv2020({ strict: false }).compile(JSON.parse(JSON.stringify(schema)));

test('tools are named by operationId, else by method and path, and only GET and HEAD are read-only', async () => {
  const openapi = document(
    {
      '/pets/{id}': {
        get: {},
        head: { operationId: 'pets/exists' },
        put: { operationId: 'pets/exists' },
        delete: { operationId: 'get_pets_id' },
      },
    },
    { webhooks: { born: { post: {} } } },
  );
  const { tools, log } = await backendOf({ openapi });
  expect((await tools()).map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['get_pets_id_2', true],
    ['pets/exists', true],
    ['put_pets_id', false],
    ['get_pets_id', false],
  ]);
  expect(log.join()).toContain('#/paths/~1pets~1{id}/put: the operationId pets/exists is taken');
});

test('schemas stand alone as JSON Schema, with a cycle kept as a reference', async () => {
  const Folder = object(
    {
      id: { ...string, readOnly: true },
      password: { ...string, writeOnly: true },
      size: { type: 'number', minimum: 0, exclusiveMinimum: true, nullable: true },
      folders: { type: 'array', items: ref('a~1b') },
    },
    ['id', 'password'],
  );
  const operation = { requestBody: json(ref('a~1b')), responses: { 200: json(ref('a~1b')) } };
  const [tool] = await (
    await oneOperation(operation, { components: { schemas: { 'a/b': Folder } } })
  ).tools();
  const [accepts, returns] = [compile(tool.inputSchema), compile(tool.outputSchema)];
  expect(accepts({ body: { password: 'a', folders: [{ password: 'b', size: null }] } })).toBe(true);
  expect(accepts({ body: { password: 'a', folders: [{ password: 'b', size: 0 }] } })).toBe(false);
  expect([returns({ id: 'a', folders: [{ id: 'b' }] }), returns({ id: 'a', folders: [{}] })]).toEqual([
    true,
    false,
  ]);
});

test('a read-only field is not asked for, whichever member of an allOf requires it', async () => {
  const schemas = {
    Id: { ...string, readOnly: true },
    Base: object({ id: { allOf: [ref('Id')] }, name: string }),
  };
  const required = ['id', 'name'];
  for (const body of [{ allOf: [ref('Base')], required }, { allOf: [ref('Base'), { required }] }]) {
    const { tools } = await oneOperation({ requestBody: json(body) }, { components: { schemas } });
    const accepts = compile((await tools())[0].inputSchema);
    expect([accepts({ body: { name: 'a' } }), accepts({ body: {} })]).toEqual([true, false]);
  }
});

test("a discriminator's values reach the alternatives", async () => {
  const schemas = { Cat: object({ kind: string }), Dog: object({ kind: string }) };
  const discriminator = { propertyName: 'kind', mapping: { cat: ref('Cat').$ref, dog: 'Dog', puppy: 'Dog' } };
  const requestBody = json({ oneOf: [ref('Cat'), ref('Dog')], discriminator });
  const { tools } = await oneOperation({ requestBody }, { components: { schemas } });
  const accepts = compile((await tools())[0].inputSchema);
  expect(['cat', 'puppy', 'Cat'].map((kind) => accepts({ body: { kind } }))).toEqual([true, true, false]);
});

test('a description loses the tags that shape it, and keeps those that it speaks of', async () => {
  const { tools } = await oneOperation({ description: '<p>Use <b> or `<i>x</i>` in <code>text</code>.</p>' });
  expect((await tools())[0].description).toContain('Use <b> or `<i>x</i>` in `text`.');
});

test('a large web of schemas that all refer to each other stays bounded', async () => {
  const indexes = [...Array(300).keys()];
  const fieldsOf = (index) =>
    indexes.slice(0, 30).map((step) => [`field${step}`, ref(`S${(index * 7 + step) % 300}`)]);
  const schemas = Object.fromEntries(
    indexes.map((index) => [`S${index}`, object(Object.fromEntries(fieldsOf(index)))]),
  );
  const post = (index) => ({
    requestBody: json(ref(`S${index}`)),
    responses: { 200: json(ref(`S${index}`)) },
  });
  const paths = Object.fromEntries(indexes.map((index) => [`/${index}`, { post: post(index) }]));
  const tools = await (await backendOf({ openapi: document(paths, { components: { schemas } }) })).tools();
  expect(JSON.stringify(tools).length).toBeLessThan(7_000_000);
  const accepts = compile(tools[5].inputSchema);
  expect([
    accepts({ body: { field1: { field2: { field3: {} } } } }),
    accepts({ body: { field1: 1 } }),
  ]).toEqual([true, false]);
});

test('an operation that was listed as a read is not run as a write', async () => {
  const { box, send, server } = await oneOperation({}, { method: 'get' });
  box.write('api.json', box.read('api.json').replace('"get"', '"delete"'));
  await expect(send()).rejects.toThrow('Nothing was sent');
  expect(server.requests).toEqual([]);
});

test('a changed document is announced, and an unchanged one is not', async () => {
  const { box, send, tools, notifications } = await oneOperation({});
  await tools();
  box.write('api.json', box.read('api.json'));
  await send();
  expect(notifications).toEqual([]);
  box.write('api.json', box.read('api.json').replace('/x', '/y'));
  expect((await send()).url).toBe('/y');
  expect(notifications).toEqual(['notifications/tools/list_changed']);
});
