import type { Identity } from '../gateway/client-session';
import type { Gateway } from '../gateway/gateway';

const LIFETIME = 30 * 60_000;

interface FolderClient {
  identity: Identity & { leave(): void };
  commands: number;
  /** A command has called a tool, so there may be a backend or a result handle to keep. */
  called: boolean;
  expiry?: NodeJS.Timeout;
}

/** The commands run from one folder count as one client, so that state lasts from one `call` to the next. */
export class FolderClients {
  private readonly clients = new Map<string, FolderClient>();

  constructor(
    private readonly gateway: Gateway,
    private readonly expired: () => void,
  ) {}

  get holdsState(): boolean {
    return [...this.clients.values()].some(({ called }) => called);
  }

  /** `leave` is for the end of this one command. */
  enter(folder: string): Identity & { leave(called: boolean): void } {
    const client = this.clients.get(folder) ?? {
      identity: this.gateway.newIdentity(),
      commands: 0,
      called: false,
    };
    this.clients.set(folder, client);
    clearTimeout(client.expiry);
    client.commands++;
    const expire = (): void => {
      this.clients.delete(folder);
      client.identity.leave();
      this.expired();
    };
    const leave = (called: boolean): void => {
      client.called ||= called;
      if (--client.commands === 0) client.expiry = setTimeout(expire, LIFETIME).unref();
    };
    return { ...client.identity, leave };
  }

  close(): void {
    for (const { identity, expiry } of this.clients.values()) {
      clearTimeout(expiry);
      identity.leave();
    }
    this.clients.clear();
  }
}
