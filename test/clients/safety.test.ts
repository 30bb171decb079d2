import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { largeClaudeFile, startRewriting } from './fixtures/large-file.mjs';
import { machine, TOKEN } from './machine';

const original = JSON.stringify({ mcpServers: { s: { command: 'run', env: { T: TOKEN } } } });

/** Runs a command that is killed before its `step`-th write. Resolves to whether it got to its end instead. */
async function survives(box, command, step) {
  const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'fixtures/crash.cjs'))}`;
  const { code } = await box.cli([...command, 'cursor', '--yes'], {
    env: { NODE_OPTIONS, CRASH_AT: String(step) },
  });
  // Spares the ten seconds after which they would count as stale.
  for (const name of readdirSync(box.home, { recursive: true, encoding: 'utf8' }))
    if (name.endsWith('.lock')) rmSync(join(box.home, name), { recursive: true });
  return code === 0;
}

test.for([['connect', '--import'], ['disconnect']])(
  '%s loses nothing when it is killed at any write',
  async (command) => {
    const { box, put, call, connect, disconnect, text, data, ours, secrets } = machine();
    await call('install');
    put('cursor', original);
    let step = 1;
    for (; step < 20; step++) {
      if (command[0] === 'disconnect') await connect('cursor');
      if (await survives(box, command, step)) break;
      const token = data('cursor').mcpServers.s?.env.T ?? (ours().s && secrets()['s.T']);
      expect(token, `killed at write ${step}`).toBe(TOKEN);
      if (command[0] === 'connect') await connect('cursor');
      await disconnect('cursor');
      expect([text('cursor'), ours(), secrets()], `killed at write ${step}`).toEqual([original, {}, {}]);
    }
    expect(step).toSatisfy((count) => count > 4 && count < 20);
  },
);

test('a 10 MB file is edited while its owner rewrites it, and neither loses a change', async () => {
  const { put, connect, disconnect, data, ours } = machine();
  const text = largeClaudeFile(10, 3);
  const stop = await startRewriting(put('claude-code', text), 200);
  const moved = [];
  try {
    await connect('claude-code');
    moved.push(...Object.keys(ours()), ...Object.keys(data('claude-code').mcpServers));
    await disconnect('claude-code');
  } finally {
    const numStartups = await stop();
    expect(JSON.stringify(data('claude-code')) === JSON.stringify({ ...JSON.parse(text), numStartups })).toBe(
      true,
    );
  }
  expect(moved).toEqual(['user0', 'user1', 'user2', 'local0', 'local10', 'local20', 'meta-mcp']);
});
