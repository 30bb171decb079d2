// `npm start`: the gateway in a scratch home, over the real reference servers.
import { referenceServer, Sandbox, textOf } from '../support/sandbox.mjs';
import { countTokens } from 'gpt-tokenizer';

const show = (title, text) => console.log(`\n${title}\n${text.replace(/^/gm, '  ')}`);
const box = new Sandbox();
try {
  box.configure({
    everything: referenceServer('everything'),
    filesystem: referenceServer('filesystem', box.project),
    memory: { ...referenceServer('memory'), env: { MEMORY_FILE_PATH: '~/memory.jsonl' }, share: 'all' },
  });
  const path = box.write('project/hello.txt', 'Hello from behind the gateway.');
  const { servers } = await box.json(['update']);
  const client = await box.connect();

  show('list_servers()', await client.text('list_servers'));
  show('search_tools("read a file")', await client.text('search_tools', { query: 'read a file', limit: 3 }));
  const result = await client.use('filesystem', 'read_text_file', { path });
  if (result.isError) throw new Error(textOf(result));
  show('call_tool(filesystem, read_text_file)', textOf(result));

  const lists = await Promise.all(servers.map(({ name }) => box.json(['tools', name])));
  const all = lists.flat().map(({ definition }) => definition);
  const [direct, gateway] = [all, (await client.listTools()).tools].map((tools) =>
    countTokens(JSON.stringify(tools)),
  );
  show(
    'Tokens in the tool list',
    `${direct} for ${all.length} tools directly, ${gateway} through the gateway: ${direct - gateway} saved in every prompt.`,
  );
  console.log();
} finally {
  await box.close();
}
