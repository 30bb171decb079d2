import { onTestFinished } from 'vitest';
import { Sandbox } from './sandbox.mjs';

export { referenceServer, textOf } from './sandbox.mjs';

/** A sandbox that is closed, its hub included, when the current test ends. */
export function sandbox(mcpServers?, settings?) {
  const box = new Sandbox(mcpServers, settings);
  onTestFinished(() => box.close());
  return box;
}
