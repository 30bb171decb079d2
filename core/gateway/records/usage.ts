import { join } from 'node:path';
import { updateFile } from '../../system/files';
import type { Home } from '../../system/home';
import { readStored } from '../../system/stored-json';
import { batched } from '../../system/wait';

/** How often each tool has been called. Several hubs add to the one file. */
export class Usage {
  private readonly file: string;
  private stored?: Map<string, number>;
  private unsaved = new Map<string, number>();
  private readonly flushSoon = batched(30_000, () => void this.flush());

  constructor(home: Home) {
    this.file = join(home.dir, 'usage.json');
  }

  count(server: string, tool: string): number {
    const key = `${server}/${tool}`;
    return ((this.stored ??= this.read()).get(key) ?? 0) + (this.unsaved.get(key) ?? 0);
  }

  add(server: string, tool: string): void {
    const key = `${server}/${tool}`;
    this.unsaved.set(key, (this.unsaved.get(key) ?? 0) + 1);
    this.flushSoon();
  }

  async flush(): Promise<void> {
    if (this.unsaved.size === 0) return;
    await updateFile(this.file, () => {
      const calls = (this.stored = this.read());
      for (const [key, count] of this.unsaved) calls.set(key, (calls.get(key) ?? 0) + count);
      this.unsaved = new Map();
      return JSON.stringify({ version: 1, calls: Object.fromEntries(calls) });
    }).catch(() => {});
  }

  private read(): Map<string, number> {
    return new Map(
      Object.entries(readStored(this.file)?.calls ?? {}).map(([key, count]) => [key, Number(count) || 0]),
    );
  }
}
