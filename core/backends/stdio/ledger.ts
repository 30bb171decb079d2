import { mkdirSync, readlinkSync, renameSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { hashOf } from '../../system/hash';
import type { Home } from '../../system/home';
import type { Engine } from './container';
import { type ProcessRow, processTable } from './process-table';
import { endTree, type Tree } from './process-tree';

/** A note on disk of one running backend, for the next hub in case this one is killed. */
interface Note {
  hub?: ProcessRow;
  bootedAt: number;
  tree: Tree;
  engine?: Engine;
}

const bootedAt = (): number => Date.now() - uptime() * 1000;

/** A pid means something only on its own machine and in its own namespace, and homes are shared across both. */
function folderOf(home: Home): string {
  const namespace = process.platform === 'linux' ? readlinkSync('/proc/self/ns/pid') : '';
  return join(home.dir, 'run', `processes-${hashOf([hostname(), namespace]).slice(0, 8)}`);
}

/** Fills in the leader's start time and writes the note. A home that cannot be written must not stop a server. */
export async function recordTree(home: Home, tree: Tree, engine?: Engine): Promise<void> {
  try {
    const rows = await processTable([process.pid, tree.leader.pid]);
    tree.leader.started = rows.find((row) => row.pid === tree.leader.pid)?.started;
    const note: Note = {
      hub: rows.find((row) => row.pid === process.pid),
      bootedAt: bootedAt(),
      tree,
      engine,
    };
    const file = join(folderOf(home), tree.tag);
    mkdirSync(folderOf(home), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.new`, JSON.stringify(note), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  } catch {
    // Only the clean-up after a killed hub is lost.
  }
}

/** Ends a backend's processes and containers, then drops its note. */
export async function endRecorded(
  home: Home,
  tree: Tree,
  engine?: Engine,
  closeInput?: () => void,
): Promise<void> {
  await endTree(tree, closeInput);
  if (engine) await (await import('./container')).stopContainers(engine, tree.tag);
  await rm(join(folderOf(home), tree.tag), { force: true }).catch(() => {});
}

/** Ends what dead hubs left behind. */
export async function reapOrphans(home: Home): Promise<void> {
  const folder = folderOf(home);
  const names = (await readdir(folder).catch(() => [])).filter((name) => !name.endsWith('.new'));
  if (names.length === 0) return;
  const read = (name: string): Promise<Note> => readFile(join(folder, name), 'utf8').then(JSON.parse);
  const notes = await Promise.all(names.map((name) => read(name).catch(() => undefined)));
  // Taken after the notes were read, so that the hub of each is in it unless it is dead.
  const table = await processTable();
  const reap = async (note: Note | undefined, at: number): Promise<void> => {
    if (note && table.some((row) => row.pid === note.hub?.pid && row.started === note.hub.started)) return;
    // After a reboot the recorded pids are other programs'.
    if (note && Math.abs(note.bootedAt - bootedAt()) < 60_000)
      await endRecorded(home, note.tree, note.engine);
    await rm(join(folder, names[at] ?? ''), { force: true });
  };
  await Promise.allSettled(notes.map(reap));
}
