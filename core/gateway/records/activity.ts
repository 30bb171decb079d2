import { join } from 'node:path';
import type { Activity } from '../../control/contract/gateway';
import type { Home } from '../../system/home';
import { RotatingLog } from '../../system/rotating-log';

const MAX_BYTES = 2 ** 21;

/** One line of JSON for every call. */
export class ActivityLog {
  private readonly file: RotatingLog;

  constructor(home: Home) {
    this.file = new RotatingLog(join(home.dir, 'logs', 'activity.jsonl'), MAX_BYTES);
  }

  add(activity: Activity): void {
    this.file.append(JSON.stringify(activity));
  }

  /** Newest first. */
  recent(limit: number, server?: string): Activity[] {
    const field = server === undefined ? '' : `"server":${JSON.stringify(server)},`;
    const parse = (line: string): Activity[] => {
      try {
        return [JSON.parse(line)];
      } catch {
        // A full disk can leave half a line.
        return [];
      }
    };
    return this.file
      .tail(limit, (line) => line.includes(field))
      .flatMap(parse)
      .reverse();
  }

  flush(): void {
    this.file.flush();
  }
}
