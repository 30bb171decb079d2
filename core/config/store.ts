import type { Home } from '../system/home';
import { messageOf, Problem } from '../system/problem';
import { stampOf, watchFiles } from '../system/watch';
import type { Config } from './config';
import { rootOf } from './jsonc-scan';
import { emptyConfig, parseConfig, readSmallFile } from './load';
import { readSecrets, secretsFile } from './secrets';

/** Some editors save by moving the file away and writing a new one. */
const ABSENCE_GRACE = 250;

/** The last good config and secrets of one home. Both are replaced, never mutated. */
export class ConfigStore {
  readonly #home: Home;
  readonly #files: string[];
  readonly #onChange: () => void;
  #good = emptyConfig(true);
  #current = this.#good;
  #secrets: ReadonlyMap<string, string> = new Map();
  #stamp = '';
  #absence: NodeJS.Timeout | undefined;
  #watcher: ReturnType<typeof watchFiles> | undefined;

  constructor(home: Home, onChange: () => void) {
    this.#home = home;
    this.#files = [home.configFile, secretsFile(home)];
    this.#onChange = onChange;
    this.#load(this.#stampNow());
  }

  get current(): Config {
    return this.#current;
  }

  get secrets(): ReadonlyMap<string, string> {
    return this.#secrets;
  }

  /** Reloads and calls `onChange` if either file has changed. Costs two `stat` calls if not. */
  refresh(): void {
    const stamp = this.#stampNow();
    if (stamp !== this.#stamp) this.#reload(stamp);
  }

  async watch(): Promise<void> {
    const previous = this.#watcher;
    this.#watcher = watchFiles(this.#files, this.#current.settings.reference, () => this.refresh());
    await (await previous)?.close();
    await this.#watcher;
    this.refresh();
  }

  async close(): Promise<void> {
    const watcher = this.#watcher;
    this.#watcher = undefined;
    clearTimeout(this.#absence);
    await (await watcher)?.close();
  }

  #stampNow(): string {
    return this.#files.map(stampOf).join();
  }

  #reload(stamp: string): void {
    const before = this.#current.settings.reference;
    this.#load(stamp);
    const { pollInterval, settleTime } = this.#current.settings.reference;
    if (this.#watcher && (pollInterval !== before.pollInterval || settleTime !== before.settleTime))
      void this.watch();
    this.#onChange();
  }

  #load(stamp: string): void {
    this.#stamp = stamp;
    const problems: string[] = [];
    try {
      this.#good = this.#readConfig();
    } catch (error) {
      problems.push(
        messageOf(error) + (this.#good.servers.size ? ' The last good config stays in use.' : ''),
      );
      this.#good = { ...this.#good, problems: [], missing: false };
    }
    try {
      this.#secrets = readSecrets(this.#home);
    } catch (error) {
      problems.push(messageOf(error));
    }
    this.#current = { ...this.#good, problems: [...problems, ...this.#good.problems] };
  }

  #readConfig(): Config {
    const file = this.#home.configFile;
    clearTimeout(this.#absence);
    const text = readSmallFile(file);
    const inUse = this.#good.servers.size > 0;
    if (text !== undefined) {
      const config = parseConfig(text, file);
      if (!inUse || rootOf(text) !== undefined) return config;
      throw new Problem('empty', `${file} is empty. To have no servers, write {} in it.`);
    }
    if (!inUse) return emptyConfig(true);
    this.#absence = setTimeout(() => {
      if (stampOf(file) === 'ENOENT') this.#good = emptyConfig(true);
      this.#reload(this.#stampNow());
    }, ABSENCE_GRACE).unref();
    return this.#good;
  }
}
