// Times the whole commands, process start included, on a ~/.claude.json that another process may be rewriting.
import { largeClaudeFile, startRewriting } from '../clients/fixtures/large-file.mjs';
import { Sandbox } from '../support/sandbox.mjs';
import { median, table } from './report.mjs';

const RUNS = 5;
const PAUSE_MS = 250;

async function measure(megabytes, servers, contended) {
  const box = new Sandbox();
  const text = largeClaudeFile(megabytes, servers);
  const file = box.write('.claude.json', text);
  const stop = contended ? await startRewriting(file, PAUSE_MS) : async () => 0;
  const commands = [
    ['clients'],
    ['connect', 'claude-code', '--import', '--yes'],
    ['disconnect', 'claude-code', '--yes'],
  ];
  const times = commands.map(() => []);
  try {
    for (let run = 0; run < RUNS; run++)
      for (const [index, command] of commands.entries()) {
        const start = performance.now();
        await box.json(command);
        times[index].push(performance.now() - start);
      }
    const numStartups = await stop();
    const kept =
      JSON.stringify(JSON.parse(box.read(file))) === JSON.stringify({ ...JSON.parse(text), numStartups });
    if (!kept) throw new Error('A change was lost.');
    const size = (Buffer.byteLength(text) / 2 ** 20).toFixed(1);
    return [
      `${size} MB`,
      text.split('"command"').length - 1,
      numStartups,
      ...times.map((values) => `${median(values).toFixed(0)} ms`),
    ];
  } finally {
    await box.close();
  }
}

const rows = [];
for (const setup of [
  [0.1, 2, false],
  [10, 10, false],
  [10, 10, true],
  [10, 100, false],
])
  rows.push(await measure(...setup));
table(
  `Median of ${RUNS}; the other writer takes Claude Code's lock and pauses ${PAUSE_MS} ms between writes`,
  [
    [
      '`~/.claude.json`',
      'Servers',
      'Other writes, all kept',
      '`clients`',
      '`connect --import`',
      '`disconnect`',
    ],
    ...rows,
  ],
);
