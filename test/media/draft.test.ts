import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Draft } from '../../media/forms/draft';
import { ENTRY_FIELDS } from '../../media/forms/entry-fields';

const spec = (path) => ENTRY_FIELDS.find((field) => field.path === path) ?? expect.fail(path);

/** A draft whose fields have all been read, as drawing the form does. */
function shown(entry, saved = true) {
  const draft = new Draft('api', entry, saved ? 'api' : undefined);
  for (const field of draft.fields)
    if (field.format === 'pairs' || field.format === 'secret') draft.pairs(field);
    else draft.text(field);
  return draft;
}

test('changing one field changes no other, whatever the entry holds', () => {
  const key = fc.oneof(
    fc.constantFrom('command', 'url', 'openapi', 'args', 'env', 'headers', 'oauth', 'auth', 'timeout'),
    fc.string(),
  );
  const map = fc.dictionary(
    fc.constantFrom('TOKEN', 'A', ' b', '', 'clientSecret', '__proto__'),
    fc.jsonValue({ maxDepth: 1 }),
  );
  fc.assert(
    fc.property(fc.dictionary(key, fc.oneof(map, fc.jsonValue({ maxDepth: 2 }))), (entry) => {
      const draft = shown(entry);
      draft.setText(spec('description'), 'New words');
      expect(draft.build([])).toMatchObject({ secrets: {} });
      expect(draft.build([]).changes).toEqual({ description: 'New words' });
    }),
  );
});

test('fields are written in the shapes of the config, and emptied ones are removed', () => {
  const draft = shown({ command: 'a', cwd: '/x', custom: 1 });
  const texts = { args: '-y\r\nwith space\n\n', tags: 'a, b,', timeout: '1.5', cwd: ' ', inheritEnv: 'true' };
  for (const [path, text] of Object.entries(texts)) draft.setText(spec(path), text);
  expect(draft.build([]).changes).toEqual({
    args: ['-y', 'with space'],
    tags: ['a', 'b'],
    timeout: 1500,
    cwd: null,
    inheritEnv: true,
  });
  draft.setText(spec('timeout'), 'soon');
  expect(() => draft.build([])).toThrow('must be a number');
});

test('a locked value becomes a secret, and stored or masked ones stay', () => {
  const draft = shown({ command: 'a', env: { OLD: '${secret:old}', MASKED: '••••••' } });
  draft
    .pairs(spec('env'))
    .push(
      { key: 'API_KEY', stored: '', typed: 'k1' },
      { key: 'PIN', stored: '', typed: '12', secret: true },
      { key: 'TOKEN', stored: '', typed: '${MY_TOKEN}' },
      { key: 'TOKEN_FILE', stored: '', typed: '/x' },
      { key: '', stored: '' },
    );
  expect(draft.build([])).toMatchObject({
    changes: {
      env: {
        OLD: '${secret:old}',
        MASKED: '••••••',
        API_KEY: '${secret:api.API_KEY}',
        PIN: '${secret:api.PIN}',
        TOKEN: '${MY_TOKEN}',
        TOKEN_FILE: '/x',
      },
    },
    secrets: { 'api.API_KEY': 'k1', 'api.PIN': '12' },
  });
});

test('a new token keeps its scheme, and overwrites only a secret that no other server uses', () => {
  const draft = shown({
    url: 'https://a.test',
    headers: { Authorization: 'Bearer ${secret:api.Authorization}' },
  });
  draft.pairs(spec('headers'))[0].typed = 'new';
  const build = (...usedBy) => draft.build([{ name: 'api.Authorization', usedBy }]);
  expect(build('api').secrets).toEqual({ 'api.Authorization': 'new' });
  expect(build('api').changes).toEqual({});
  expect(build('api', 'other').changes).toEqual({
    headers: { Authorization: 'Bearer ${secret:api.Authorization-2}' },
  });
  expect(build().secrets).toEqual({ 'api.Authorization-2': 'new' });
});

test('rows without a name, or with one name twice, are refused', () => {
  const draft = shown({ command: 'a', env: { A: '1' } });
  const row = { key: '', stored: '', typed: 'x' };
  draft.pairs(spec('env')).push(row);
  expect(() => draft.build([])).toThrow('Each variable needs a name');
  row.key = 'A';
  expect(() => draft.build([])).toThrow('A is there twice');
});

test('another kind of server drops the fields of the old kind only', () => {
  const draft = shown({ command: 'a', type: 'stdio', env: { A: '1' }, ask: ['*'] });
  draft.kind = 'remote';
  draft.setText(spec('url'), 'https://a.test');
  expect(draft.build([]).entry).toEqual({ url: 'https://a.test', ask: ['*'] });
});

test('a pasted credential that shows as locked is stored as a secret', () => {
  expect(shown({ command: 'a', env: { MYTOKENS: 'k1', MODE: 'fast' } }, false).build([])).toMatchObject({
    entry: { env: { MYTOKENS: '${secret:api.MYTOKENS}', MODE: 'fast' } },
    secrets: { 'api.MYTOKENS': 'k1' },
  });
});
