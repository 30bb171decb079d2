import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** Runs a command through offline.mjs and returns its exit code. */
export function runOffline(...command) {
  const script = join(import.meta.dirname, 'offline.mjs');
  return spawnSync(process.execPath, [script, ...command], { stdio: 'inherit' }).status ?? 1;
}
