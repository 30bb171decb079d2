import type { Backend, BackendHost } from '../backends/backend';
import type { OpenApiLaunch } from '../config/launch';
import type { ToolResult } from '../protocol/mcp';
import { METHOD_NOT_FOUND, RpcError } from '../protocol/rpc-error';
import type { JsonObject } from '../system/json';
import { messageOf, Problem } from '../system/problem';
import { unlessAborted } from '../system/wait';
import { clip, opening } from '../tools/render/text';
import { Access } from './call/access';
import { argumentsOf } from './call/arguments';
import { note, resultOf } from './call/reply';
import { draftRequest } from './call/request';
import { toolsOf } from './call/tools';
import { mapping } from './document/values';
import { type Opened, openDocument, staleNote } from './load/cache';

/** An API as a server with a tool for each operation. */
export async function startOpenApi(launch: OpenApiLaunch, host: BackendHost): Promise<Backend> {
  const access = new Access(launch, host.home, (secret) => host.hide(secret));
  const first = await unlessAborted(openDocument(access.source, host.home, true), host.signal);
  const { title, version, description, warnings } = first.api.outline;
  for (const warning of warnings) host.log(`Warning: ${warning}`);
  if (first.stale) host.log(staleNote(first.stale));
  // Its tools can still be listed; each call repeats the check.
  await access.pinOrigins(first.api).catch((error: unknown) => host.log(messageOf(error)));

  let listed: string | undefined;
  let announced = first.api.digest;

  async function list(signal: AbortSignal): Promise<JsonObject> {
    // Starting has just checked the source. Any later list is asked for to find changes.
    const { api } = await unlessAborted(openDocument(access.source, host.home, listed !== undefined), signal);
    listed = announced = api.digest;
    return { tools: await toolsOf(api, launch) };
  }

  async function call(name: string, args: JsonObject, signal: AbortSignal): Promise<ToolResult> {
    const { api, stale }: Opened = await unlessAborted(openDocument(access.source, host.home), signal);
    if (api.digest !== announced) host.notification('notifications/tools/list_changed', {});
    announced = api.digest;
    const operation = api.operation(name);
    if (!operation || operation.webhook) {
      throw new Problem(
        'unknown-tool',
        `The document of ${host.name} has no operation ${JSON.stringify(name)}. Search again.`,
      );
    }
    const draft = draftRequest(operation, argumentsOf(operation, api, launch), args, api);
    const [response, url] = await access.call(draft, operation, api, signal);
    const mask = (text: string): string => access.masker.mask(text);
    const result = await resultOf(response, operation.method, url, mask);
    if (stale) result.content?.push(note(mask(staleNote(stale))));
    return result;
  }

  return {
    about: {
      info: { name: host.name, title, version, description: opening(description, 200) || title },
      capabilities: { tools: { listChanged: true } },
      instructions: clip(description, 1000) || undefined,
    },
    async request(method, params, { signal }) {
      if (method === 'tools/list') return list(signal);
      if (method === 'tools/call') return call(String(params.name), mapping(params.arguments), signal);
      throw new RpcError(METHOD_NOT_FOUND, `An OpenAPI service has no ${method}.`);
    },
    close: async () => {},
  };
}
