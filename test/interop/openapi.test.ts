import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { document, object, string } from '../openapi/fixtures/service';
import { sandbox, textOf } from '../support/test';
import { examples, prism, python } from './openapi.install.mjs';

const VALIDATORS = {
  prism: (file) => [process.execPath, prism, 'mock', '--port', '0', file],
  core: (file) => [python, join(import.meta.dirname, 'fixtures/openapi-core-server.py'), file],
};

/** The gateway in front of a server that refuses each request that breaks the document. */
async function validated(validator, openapi, entry = {}, box = sandbox()) {
  const [command, ...args] = VALIDATORS[validator](openapi);
  const child = spawn(command, args, { env: box.env, stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void child.kill());
  const baseUrl = await new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error(`${validator} ended.`)));
    createInterface({ input: child.stdout }).on('line', (line) => {
      const address = /listening on (http:[\d./:]+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
  });
  box.configure({ api: { openapi, baseUrl, ...entry } });
  const client = await box.connect();
  return (tool, args) => client.use('api', tool, args);
}

const STYLES = join(examples, '3.0/json/parameters-style.json');
const VALUES = { primitive: 'blue', array: ['blue', 'black'], object: { name: 'pug', description: 'small' } };

/** Each operation of ReadMe's document of styles, with a value for all that it takes. */
function styleCalls() {
  const pick = (names) => Object.fromEntries(names.map((name) => [name, VALUES[name]]));
  const operations = Object.values(JSON.parse(readFileSync(STYLES, 'utf8')).paths).flatMap(Object.values);
  return operations.map(({ operationId, parameters, requestBody }) => [
    operationId,
    parameters
      ? pick(parameters.map(({ name }) => name))
      : { body: pick(Object.keys(requestBody.content['multipart/form-data'].schema.properties)) },
  ]);
}

async function refusals(call, calls) {
  const refused = [];
  for (const [tool, args] of calls) {
    const result = await call(tool, args);
    if (result.isError) refused.push(`${tool}: ${textOf(result)}`);
  }
  return refused;
}

// Neither validator reads every style, so each gets those that it can, and together they cover all parameters.

test("Prism accepts ReadMe's query, header and cookie styles", async () => {
  const call = await validated('prism', STYLES);
  // Prism crashes on a comma in a path and on any operation with a delimited object.
  const calls = styleCalls().filter(([tool]) => /^(query|headers|cookies)_(?!.*Delimited)/.test(tool));
  expect(calls).toHaveLength(10);
  expect(await refusals(call, calls)).toEqual([]);
});

test("openapi-core reads back the values of ReadMe's path, header and query styles", async () => {
  const call = await validated('core', STYLES);
  // It cannot gather the fields of an exploded form object, and looks for %20 after decoding it.
  const readable = /^(paths|headers)_|^query_(form_non|pipe|deep)|^formData_standard/;
  const calls = styleCalls().filter(([tool]) => readable.test(tool));
  expect(calls).toHaveLength(14);
  for (const [tool, args] of calls) expect(JSON.parse(textOf(await call(tool, args))), tool).toEqual(args);
});

test.each(['2.0', '3.0'])(
  'Prism accepts bodies and credentials for the petstore of version %s',
  async (version) => {
    const auth = { apiKey: 'key-123456', bearer: 'token-123456' };
    const call = await validated('prism', join(examples, version, 'json/petstore.json'), { auth });
    const calls = [
      ['getPetById', { petId: 7 }],
      ['findPetsByStatus', { status: ['sold', 'pending'] }],

      [
        'uploadFile',
        { petId: 7, body: { additionalMetadata: 'a', file: { base64: 'AP8=', filename: 'a.png' } } },
      ],
      ['loginUser', { username: 'é &', password: 'b' }],
    ];
    // Prism refuses every body of a Swagger operation that has no "consumes", as this one has not.
    if (version !== '2.0') calls.push(['placeOrder', { body: { petId: 7, quantity: 1, status: 'placed' } }]);
    expect(await refusals(call, calls)).toEqual([]);
    expect(textOf(await call('findPetsByStatus', { status: ['lost'] }))).toMatch(/^HTTP 4/);
  },
);

// ReadMe's document has no nested deepObject and no delimited array on its own, so this one is our own.
test('Prism accepts nested deepObject values, exploded objects and delimited arrays, and refuses wrong ones', async () => {
  const whole = (properties) => object(properties, Object.keys(properties));
  const integer = { type: 'integer' };
  const nested = whole({
    made: whole({ after: integer }),
    lines: { type: 'array', minItems: 2, items: whole({ n: integer }) },
  });
  const responses = { 200: { description: 'Accepted' } };
  const parameters = [
    { name: 'filter', in: 'query', required: true, style: 'deepObject', explode: true, schema: nested },
    {
      name: 'pipes',
      in: 'query',
      required: true,
      style: 'pipeDelimited',
      explode: false,
      schema: { type: 'array', minItems: 2, items: integer },
    },
    // Prism splits at %20 after decoding, so it sees one item; this shows only that the request is accepted.
    {
      name: 'spaces',
      in: 'query',
      required: true,
      style: 'spaceDelimited',
      explode: false,
      schema: { type: 'array' },
    },
    { name: 'colour', in: 'query', required: true, explode: true, schema: whole({ r: integer, g: integer }) },
  ];
  const form = {
    schema: whole({ note: { ...string, enum: ['é & b'] }, filter: nested }),
    encoding: { filter: { style: 'deepObject', explode: true } },
  };
  const requestBody = { required: true, content: { 'application/x-www-form-urlencoded': form } };
  const box = sandbox();
  const paths = { '/x': { get: { parameters, responses }, post: { requestBody, responses } } };
  const call = await validated('prism', box.write('api.json', JSON.stringify(document(paths))), {}, box);
  const callsWith = (n) => {
    const filter = { made: { after: 1 }, lines: [{ n: 1 }, { n }] };
    return [
      ['get_x', { filter, pipes: [1, 2], spaces: ['a', 'b'], colour: { r: 1, g: 2 } }],
      ['post_x', { body: { note: 'é & b', filter } }],
    ];
  };
  expect(await refusals(call, callsWith(2))).toEqual([]);
  expect(await refusals(call, callsWith('two'))).toEqual([
    expect.stringContaining('HTTP 422'),
    expect.stringContaining('HTTP 422'),
  ]);
});

test("each of ReadMe's documents loads, and reads the same from JSON and YAML", async () => {
  const client = await sandbox({}).connect();
  const ask = async (tool, args) => {
    const result = await client.use('openapi', tool, args);
    expect(result.isError ?? false, `${JSON.stringify(args)}: ${textOf(result)}`).toBe(false);
    return textOf(result);
  };
  const files = readdirSync(examples, { recursive: true }).filter((path) =>
    /^\d\.\d.json.[\w-]+\.json$/.test(path),
  );
  expect(files.length).toBeGreaterThan(50);
  for (const [index, file] of files.entries()) {
    const serviceName = `api${index}`;
    await ask('add_project', { projectId: serviceName, source: join(examples, file) });
    const list = await ask('list_apis', { serviceName, limit: 1000 });

    for (const [, method, path] of list.matchAll(/^([A-Z]+) (\/\S*) /gm))
      await ask('describe_api', { serviceName, method, path });
    const newSource = join(examples, file.replaceAll('json', 'yaml'));
    // The twins of one document really differ.
    const isTwin = existsSync(newSource) && file !== join('3.1', 'json', 'parameters-style.json');
    if (!isTwin) continue;
    expect(await ask('diff_apis', { serviceName, newSource }), file).toContain('no changes');
  }
});
