// Every command that returns by itself, and the library, with a small and a large config.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { referenceServer, root } from '../support/sandbox.mjs';
import { recordedServers, replaying } from './replayed.mjs';
import { dataFolder, inSandbox, interleaved, table, time } from './report.mjs';

const data = dataFolder();
const LIBRARY = `import { initService } from '${pathToFileURL(join(root, 'dist/index.mjs'))}';
  const service = await initService();
  await service.call('demo', 'echo', { message: 'x' });
  await service.stop();`;

/** Each leaves things so that the next round can repeat it. The second item is its standard input. */
const QUICK = [
  ['--help'],
  ['status'],
  ['tools'],
  ['tools demo'],
  ['search create an issue'],
  ['call demo echo {"message":"x"}'],
  ['run -', 'return tools.demo.getSum({ a: 1, b: 2 })'],
  ['logs'],
  ['approve --dry-run'],
  ['add extra --disabled https://extra.invalid/mcp'],
  ['login extra --token', 'made-up-token'],
  ['logout extra'],
  ['remove extra'],
  ['disable spare'],
  ['enable spare'],
  ['secret set key', 'made-up-value'],
  ['catalog --offline browser'],
  ['install memory --offline --dry-run'],
  ['clients'],
  ['connect cursor --import --yes'],
  ['disconnect cursor --yes'],
  ['upgrade-ai --off'],
  ['generate'],
];
const SLOW = [['stop'], ['start'], ['update'], ['doctor']];

async function measure(box, count) {
  const demo = referenceServer('everything');
  box.configure({ demo, spare: demo, ...replaying(box, recordedServers(data, count - 2)) });
  box.write('.cursor/mcp.json', JSON.stringify({ mcpServers: { notes: referenceServer('memory') } }));
  await box.json(['start']);
  await box.json(['update']);
  const command = ([line, input]) => [
    `\`${line}\``,
    () =>
      time(async () => {
        const { code, stdout, stderr } = await box.cli(line.split(' '), { input });
        assert.equal(code, 0, `${line}: ${stdout}${stderr}`);
      }),
  ];
  const node = (code) => () =>
    time(() => {
      const options = { env: box.env, cwd: box.project };
      assert.equal(spawnSync(process.execPath, ['--input-type=module', '-e', code], options).status, 0);
    });
  return {
    ...(await interleaved(7, {
      'Bare Node': node(''),
      'The library: attach, call, leave': node(LIBRARY),
      ...Object.fromEntries(QUICK.map(command)),
    })),
    ...(await interleaved(3, Object.fromEntries(SLOW.map(command)))),
  };
}

const [small, large] = [
  await inSandbox((box) => measure(box, 3)),
  await inSandbox((box) => measure(box, 100)),
];
table('Commands, median ms', [
  ['', '3 servers', '100 servers'],
  ...Object.keys(small).map((name) => [name, small[name].toFixed(0), large[name].toFixed(0)]),
]);
