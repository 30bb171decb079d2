import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { searchTools } from '../../core/gateway/discovery/search-tools';
import { homeOf } from '../../core/system/home';
import { sessionOf } from '../gateway/discovery/fixtures/session.mjs';
import { listen } from '../http/listen';
import { scripted } from '../support/scripted.mjs';
import { sandbox } from '../support/test';

const tools = [
  { name: 'feed_cat', description: 'Fill the bowl.' },
  { name: 'list_kitten_photos', description: 'List photos.' },
  ...Array.from({ length: 40 }, (_, n) => ({ name: `other_${n}` })),
];
const query = 'kitten is hungry';

/** An endpoint whose model knows that hunger and bowls belong together. `refuse` may answer in its place. */
async function endpoint(refuse = async (_response) => false) {
  const requests = [];
  const { url } = await listen(async (request, response) => {
    const body = await json(request);
    requests.push({ path: request.url, key: request.headers.authorization, ...body });
    if (await refuse(response)) return;
    const data = body.input.map((text, index) => ({
      index,
      embedding: /hungry|bowl/.test(text) ? [3, 0] : [0, 1],
    }));
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  return { requests, baseUrl: `${url}/v1/` };
}

function search(ai, env = {}) {
  const home = homeOf(sandbox().env);
  const session = sessionOf({ pets: { tools } }, { settings: { ai }, home, env, name: 'test' });
  return (text = query) => searchTools(session, { query: text });
}

test('the gateway reranks with a key from the environment of its client', async () => {
  const { baseUrl, requests } = await endpoint();
  const box = sandbox();
  box.configure(
    { pets: scripted(box, { tools }) },
    { ai: { baseUrl, embeddingModel: 'tiny', apiKey: '${PET_KEY}' } },
  );
  const client = await box.connect({ env: { PET_KEY: 'key-0123456789' } });
  await expect
    .poll(() => client.text('search_tools', { query, server_name: 'pets' }))
    .toMatch(/^pets\/feed_cat\(/);
  expect(requests[0]).toMatchObject({ path: '/v1/embeddings', model: 'tiny', key: 'Bearer key-0123456789' });
});

test('nothing is sent without a model', async () => {
  const { baseUrl, requests } = await endpoint();
  expect((await search({ baseUrl, enabled: true })()).hits[0].name).toBe('list_kitten_photos');
  expect(requests).toEqual([]);
});

test('a slow endpoint is given up on, and its late answer serves the next search', async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const { baseUrl, requests } = await endpoint(() => released);
  const ask = search({ baseUrl, embeddingModel: 'slow' });
  const { hits, text } = await ask();
  expect(hits[0].name).toBe('list_kitten_photos');
  expect(text).toMatch(/Ranked by words alone.*took more than 2 s/);

  release(false);
  await expect.poll(async () => (await ask()).hits[0].name).toBe('feed_cat');
  await expect.poll(async () => (await ask('so hungry')).hits[0]?.name).toBe('feed_cat');
  expect(requests.flatMap(({ input }) => input)).toHaveLength(tools.length + 2);
});

test.each([
  [401, '{"error":{"message":"Wrong key sk-se***ret"}}', 'answered 401: check settings.ai.apiKey'],
  [404, '{"error":"no such model for sk-secret"}', 'answered 404: no such model for ***'],
  [200, '<html>', 'no OpenAI-compatible reply'],
  [200, '{"data":[]}', 'one embedding for each text'],
  [200, '{"data":[{"embedding":["x"]}]}', 'one embedding for each text'],
])('the answer %i %s is reported without the key, and not remembered', async (status, body, reason) => {
  let broken = true;
  const { baseUrl } = await endpoint(
    async (response) => broken && Boolean(response.writeHead(status).end(body)),
  );
  const ask = search({ baseUrl, embeddingModel: body }, { OPENAI_API_KEY: 'sk-secret' });
  await expect.poll(async () => (await ask()).text).toContain(reason);
  const { hits, text } = await ask();
  expect(hits[0].name).toBe('list_kitten_photos');
  expect(text).not.toContain('sk-se');
  broken = false;
  await expect.poll(async () => (await ask()).hits[0].name).toBe('feed_cat');
});
