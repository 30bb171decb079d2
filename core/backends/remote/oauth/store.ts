import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { AuthorizationServerMetadata, OAuthClientInformationMixed } from '@modelcontextprotocol/client';
import type { RemoteLaunch } from '../../../config/launch';
import { readText, withLock, writeAtomic } from '../../../system/files';
import { hashOf } from '../../../system/hash';
import type { Home } from '../../../system/home';
import { isObject } from '../../../system/json';

export interface Tokens {
  access: string;
  refresh?: string;
  scope?: string;
  /** When to renew, in ms since 1970: a little before the access token expires. */
  renewAt?: number;
}

/** Who issued the tokens. A refresh goes there, whatever the server points to by then. */
export interface Issuer {
  url: string;
  metadata?: AuthorizationServerMetadata;
  resource?: string;
}

/** All that is known about signing in to one server. */
export interface SignIn {
  tokens?: Tokens;
  grant?: 'authorization_code' | 'client_credentials';
  issuer?: Issuer;
  /** The client that was registered for these tokens. The entry's own client is not copied here. */
  client?: OAuthClientInformationMixed;
  /** The `WWW-Authenticate` header of the last refusal. */
  challenge?: string;
  /** The scopes for the next sign-in, after the server found the granted ones too few. */
  widerScope?: string;
}

/** One owner-only file per server, shared by every process of this user. */
export class SignInStore {
  readonly path: string;
  private cached: { stamp: string; signIn: SignIn } | undefined;

  constructor(home: Home, name: string, launch: RemoteLaunch) {
    // With the address in the key, a token is never sent to an entry's new address. With the name, two entries for
    // one service can hold two accounts.
    this.path = join(home.dir, 'tokens', `${hashOf([name, launch.url, launch.oauth?.clientId])}.json`);
  }

  /** Cheap enough for every request, so a sign-in or sign-out in another process counts at once. */
  async read(): Promise<SignIn> {
    const stat = statSync(this.path, { throwIfNoEntry: false });
    if (!stat) return {};
    const stamp = `${stat.ino} ${stat.mtimeMs} ${stat.size}`;
    if (this.cached?.stamp !== stamp) this.cached = { stamp, signIn: await this.load() };
    return this.cached.signIn;
  }

  /** Reads afresh and writes while holding the lock. `undefined` from `change` deletes the file. */
  update(change: (current: SignIn) => SignIn | undefined | Promise<SignIn | undefined>): Promise<SignIn> {
    return withLock(this.path, async () => {
      const current = await this.load();
      const next = await change(current);
      if (!next) await rm(this.path, { force: true });
      else if (next !== current) await writeAtomic(this.path, JSON.stringify({ version: 1, ...next }));
      this.cached = undefined;
      return next ?? {};
    });
  }

  private async load(): Promise<SignIn> {
    const text = await readText(this.path);
    try {
      const stored: unknown = JSON.parse(text ?? '{}');
      return isObject(stored) ? stored : {};
    } catch {
      // A damaged file means signing in again. The parser's message would quote a token.
      return {};
    }
  }
}
