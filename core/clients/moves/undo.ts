/** Turns a client's file back, one recorded step at a time. */
import type { Home } from '../../system/home';
import { GATEWAY, type Client } from '../client';
import { editDocument, parseDocument, readDocument } from '../documents/document';
import { putBack } from '../documents/put-back';
import { isGateway } from '../servers';
import { objectAt, same, stringsAt, valueAt, type Change, type Path } from '../values';
import { backupFile, digestOf, type Move, type Step } from './ledger';

/** A move, and the entry that the client had; without `original`, that is no longer known. */
export interface Returned {
  move: Move;
  configFile: string;
  original: unknown;
  /** The client has that entry again, and not another of the same name. */
  back: boolean;
}

/** Undoes `step` in a file that has changed since, and keeps those changes. */
function undoAround(client: Client, file: string, text: string, former: string, step: Step): string {
  const [now, then] = [parseDocument(text, file), parseDocument(former, file)];
  const changes: Change[] = [];
  const missing: Path[] = [];
  for (const path of step.changed) {
    const [current, original] = [valueAt(now, ...path), valueAt(then, ...path)];
    if (same(current, original) || missing.some((other) => same(other, path))) continue;
    if (same(path, client.allowList)) {
      const others = stringsAt(current).filter((name) => name !== GATEWAY);
      // An empty list would allow every server.
      if (others.length > 0) changes.push({ path, value: others });
      continue;
    }
    const ours = path.at(-1) === GATEWAY && isGateway({ name: GATEWAY, path, raw: current });
    if (ours) changes.push({ path, value: undefined });
    if (original !== undefined && (ours || current === undefined)) missing.push(path);
  }
  const left = Object.keys(objectAt(now, client.key)).filter(
    (name) => !changes.some(({ path }) => same(path, [client.key, name])),
  );
  if (left.length === 0 && changes.length > 0 && then[client.key] === undefined)
    changes.push({ path: [client.key], value: undefined });
  return putBack(editDocument(text, changes, file), former, missing, file);
}

/** The file as it is without `step`: `undefined` if the step created it, the very bytes if nothing else changed it. */
export function undoStep(
  home: Home,
  client: Client,
  file: string,
  text: string | undefined,
  step: Step,
): { text: string | undefined; returned: Returned[]; lostBackup?: string } {
  const backup = step.backup && backupFile(home, step.backup);
  const former = backup ? readDocument(backup) : undefined;
  const lostBackup = backup && former === undefined ? backup : undefined;
  const untouched = !lostBackup && digestOf(text) === step.written;
  // A file that is gone comes back as it was, since there are no later edits to keep.
  const undone =
    untouched || text === undefined ? former : undoAround(client, file, text, former ?? '', step);
  const then = step.moves.length > 0 ? parseDocument(former, file) : {};
  const now = undone === former || step.moves.length === 0 ? then : parseDocument(undone, file);
  const returned = step.moves.map((move) => {
    const original = valueAt(then, ...move.path);
    const back = original !== undefined && same(original, valueAt(now, ...move.path));
    return { move, configFile: step.configFile, original, back };
  });
  return { text: undone, returned, lostBackup };
}
