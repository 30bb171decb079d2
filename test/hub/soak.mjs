import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf, processesOf } from '../support/processes.mjs';
import { textOf } from '../support/sandbox.mjs';
import { rawServe, scripted } from '../support/scripted.mjs';

const IN_FLIGHT = 4;
const ANSWER_DEADLINE = 90_000;
const VANISHED = Symbol('vanished');

function seeded(seed) {
  return (below) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

/**
 * Makes `calls` calls while backends crash and hang, clients vanish, the config is rewritten and the hub is killed.
 * The hub is spared in the second half, to show whether its memory levels off. Linux only.
 */
export async function soak(box, { clients, servers: serverCount, calls, upsets, seed }) {
  const random = seeded(seed);
  const share = (at) => (at % 25 === 1 ? 'none' : at % 5 === 2 ? 'project' : 'all');
  const entries = Array.from({ length: serverCount }, (_none, at) => [
    `s${at}`,
    scripted(box, {}, { share: share(at), timeout: 4000 }),
  ]);
  const config = Object.fromEntries(entries);
  const save = () => box.configure(config, { maxConnections: 2 * serverCount + clients });
  save();
  const hubPid = async () => (await box.json(['status'])).pid;
  const connect = () => {
    const client = rawServe(box);
    return Object.assign(client, { ready: client.open(), gone: client.exited.then(() => VANISHED) });
  };
  const seats = Array.from({ length: clients }, connect);
  const everyClient = [...seats];
  const anyServer = () => entries[random(serverCount)][0];
  const tally = { ok: 0, failed: 0, abandoned: 0, upsets: {} };
  const succeeded = new Set();
  const memory = [];
  let made = 0;

  const UPSETS = {
    crash: () => void seats[random(clients)].use(anyServer(), 'crash'),
    hang: () => void seats[random(clients)].use(anyServer(), 'wait', { ms: 600_000 }),
    'client vanishes': () => {
      const seat = random(clients);
      seats[seat].child.kill('SIGKILL');
      everyClient.push((seats[seat] = connect()));
    },
    'config rewritten': async () => {
      box.write(box.configFile, '{ "mcpServers": {');
      await sleep(random(80));
      const name = anyServer();
      config[name] = { ...config[name], env: { EDIT: String(made) } };
      save();
    },
    'hub killed': async () => {
      const pid = await hubPid();
      if (pid) process.kill(pid, 'SIGKILL');
    },
  };

  async function upset() {
    for (let count = 0; count < upsets; count++) {
      while (made < ((count + 0.5) * calls) / upsets) await sleep(5);
      const kinds = Object.keys(UPSETS);
      const late = count >= upsets / 2;
      const kind = kinds[count % (late || count % 4 !== 0 ? 4 : 5)];
      tally.upsets[kind] = (tally.upsets[kind] ?? 0) + 1;
      await UPSETS[kind]();
      if (late) memory.push(memoryOf(await hubPid()));
    }
  }

  async function work(seat) {
    while (made < calls) {
      const [client, nonce] = [seats[seat], `${seat}-${made++}`];
      let timer;
      const late = new Promise(
        (_resolve, reject) =>
          (timer = setTimeout(reject, ANSWER_DEADLINE, new Error(`Call ${nonce} got no answer.`))),
      );
      const answered = client.ready.then(() => client.use(anyServer(), 'echo', { nonce }));
      const reply = await Promise.race([answered, client.gone, late]).finally(() => clearTimeout(timer));
      if (reply === VANISHED) tally.abandoned++;
      else if (reply.error || reply.result.isError) tally.failed++;
      else {
        assert.equal(
          textOf(reply.result).split('\n')[0],
          JSON.stringify({ nonce }),
          'An answer went to the wrong call.',
        );
        succeeded.add(nonce);
        tally.ok++;
      }
    }
  }

  await Promise.all([
    upset(),
    ...seats.flatMap((_client, seat) => Array.from({ length: IN_FLIGHT }, () => work(seat))),
  ]);
  await Promise.all(seats.map((client) => client.close()));
  await box.json(['stop']);
  for (let wait = 0; wait < 200 && processesOf(box).length > 0; wait++) await sleep(100);

  assert.deepEqual(processesOf(box), [], 'Processes were left.');
  assert.deepEqual(
    everyClient.flatMap(({ stray }) => stray.filter(({ method }) => !method)),
    [],
    'A call was answered twice.',
  );
  const ran = entries.flatMap(([, entry]) => entry.events('call').flatMap(({ args }) => args?.nonce ?? []));
  const distinct = new Set(ran);
  assert.equal(distinct.size, ran.length, 'A call ran twice.');
  assert.ok(
    [...succeeded].every((nonce) => distinct.has(nonce)),
    'A call succeeded without running.',
  );
  for (const file of readdirSync(box.dir, { recursive: true }).filter((name) => name.endsWith('.json'))) {
    assert.doesNotThrow(() => JSON.parse(readFileSync(join(box.dir, file), 'utf8')), `${file} is damaged.`);
  }
  return { ...tally, memory };
}
