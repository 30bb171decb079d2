import type { Instance } from '../backends/pool/instance';
import type { JsonObject } from '../system/json';
import type { ClientSession } from './client-session';
import { EntryServer } from './servers';

interface Subscription {
  session: ClientSession;
  server: string;
  /** The claim key of the backend. */
  key: string;
  uri: string;
  /** The address under which the client knows the resource. */
  shownAs: string;
}

/** Who follows which resource. Kept apart from the backends, so that it outlasts their restarts. */
export class Subscriptions {
  private all: Subscription[] = [];

  add(subscription: Subscription): void {
    this.remove(subscription.session, subscription.shownAs);
    this.all.push(subscription);
  }

  /** Without `shownAs`, all of the client's. Returns those that nobody else follows. */
  remove(session: ClientSession, shownAs?: string): Subscription[] {
    const removed = this.all.filter(
      (one) => one.session === session && (shownAs ?? one.shownAs) === one.shownAs,
    );
    this.all = this.all.filter((one) => !removed.includes(one));
    return removed.filter(({ key, uri }) => !this.all.some((one) => one.key === key && one.uri === uri));
  }

  /** Hands the subscriptions of edited entries to the backends that they now stand for. */
  renew(): void {
    for (const subscription of this.all) {
      const server = subscription.session.find(subscription.server);
      if (server instanceof EntryServer && server.launch) subscription.key = server.claim.key;
    }
  }

  urisOf({ claim }: Instance): string[] {
    return [...new Set(this.all.filter(({ key }) => key === claim.key).map(({ uri }) => uri))];
  }

  updated({ claim }: Instance, params: JsonObject): void {
    const changed = String(params.uri);
    for (const { session, key, uri, shownAs } of this.all) {
      // A server may report a resource below the one that was subscribed to.
      if (key !== claim.key || !(changed === uri || changed.startsWith(uri.replace(/\/?$/, '/')))) continue;
      session.notify('notifications/resources/updated', {
        ...params,
        uri: shownAs + changed.slice(uri.length),
      });
    }
  }
}
