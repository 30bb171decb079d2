// The full soak. test/hub/abuse.test.ts runs a short one.
import assert from 'node:assert/strict';
import { soak } from '../hub/soak.mjs';
import { inSandbox, median, table } from './report.mjs';

const size = { clients: 20, servers: 50, calls: 100_000, upsets: 100, seed: 2027 };
const { ok, failed, abandoned, upsets, memory } = await inSandbox((box) => soak(box, size));
const [earlier, later] = [memory.slice(10, 25), memory.slice(-15)].map(median);
table(`${size.clients} clients, ${size.servers} servers, ${size.calls} calls`, [
  ['Figure', 'Count'],
  ['Answered with their own result', ok],
  ['Answered with an error', failed],
  ['Left by a client that was killed', abandoned],
  ...Object.entries(upsets).map(([kind, count]) => [`Upsets: ${kind}`, count]),
  ["The hub's MiB at about 67,000 and 93,000 calls", `${earlier.toFixed(0)} and ${later.toFixed(0)}`],
]);
assert.ok(later < earlier * 1.2, "The hub's memory kept growing.");
