import type { BackendHost, RequestHooks } from '../backends/backend';
import type { JsonObject } from '../system/json';
import { Problem } from '../system/problem';
import type { Outgoing, Peer } from './peer';
import { LIST_FILTERS, META, NEW_REVISION, objectAt, OUR_INFO, withoutMeta } from './revisions';

const MAX_ROUNDS = 50;

/** Speaks to a server of the new generation on behalf of callers who think in the old one. */
export class NewServer {
  private readonly subscriptions = new Map<string, AbortController>();
  private logLevel?: unknown;

  constructor(
    private readonly peer: Peer<RequestHooks>,
    private readonly host: BackendHost,
  ) {}

  async discover(signal: AbortSignal): Promise<{ result: JsonObject; revision: string }> {
    const result = await this.send('server/discover', {}, { signal });
    const offered = Array.isArray(result.supportedVersions) ? result.supportedVersions : [];
    if (offered.includes(NEW_REVISION)) return { result, revision: NEW_REVISION };
    throw new Problem('unsupported-revision', `The server speaks only MCP ${offered.join(', ')}.`);
  }

  /** Asks for the list changes that an old server would send by itself. */
  follow(capabilities: JsonObject): void {
    const filters = [...LIST_FILTERS.values()].filter(
      (filter) => objectAt(capabilities, filter.replace('ListChanged', '')).listChanged,
    );
    if (filters.length > 0) this.listen(Object.fromEntries(filters.map((filter) => [filter, true])));
  }

  async request(method: string, params: JsonObject, hooks: RequestHooks): Promise<JsonObject> {
    if (method === 'resources/subscribe' || method === 'resources/unsubscribe') {
      const uri = String(params.uri);
      this.subscriptions.get(uri)?.abort();
      this.subscriptions.delete(uri);
      if (method === 'resources/subscribe')
        this.subscriptions.set(uri, this.listen({ resourceSubscriptions: [uri] }));
      return {};
    }
    if (method === 'logging/setLevel') {
      this.logLevel = params.level;
      return {};
    }
    let answers: JsonObject = {};
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const options = { signal: hooks.signal, progress: hooks.progress };
      const { resultType, ...result } = await this.send(method, { ...params, ...answers }, options);
      if (resultType !== 'input_required') return withoutMeta(result, [META.serverInfo]);
      const inputResponses = await this.answer(objectAt(result, 'inputRequests'), hooks);
      answers = { inputResponses, requestState: result.requestState };
    }
    throw new Problem('too-many-rounds', `The server still asked for input after ${MAX_ROUNDS} rounds.`);
  }

  private async answer(questions: JsonObject, hooks: RequestHooks): Promise<JsonObject | undefined> {
    const answers = Object.keys(questions).map(async (key) => {
      const question = objectAt(questions, key);
      const asked = hooks.ask ? hooks : this.host;
      return [
        key,
        await asked.ask?.(String(question.method), objectAt(question, 'params'), hooks.signal, key),
      ] as const;
    });
    return answers.length > 0 ? Object.fromEntries(await Promise.all(answers)) : undefined;
  }

  private listen(notifications: JsonObject): AbortController {
    const controller = new AbortController();
    this.send('subscriptions/listen', { notifications }, { signal: controller.signal }).catch(() => {});
    return controller;
  }

  private send(method: string, params: JsonObject, options: Outgoing<RequestHooks>): Promise<JsonObject> {
    const _meta = {
      ...objectAt(params, '_meta'),
      [META.version]: NEW_REVISION,
      [META.clientInfo]: OUR_INFO,
      [META.capabilities]: this.host.capabilities,
      [META.logLevel]: this.logLevel,
    };
    return this.peer.request(method, { ...params, _meta }, options);
  }
}
