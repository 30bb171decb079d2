import * as z from 'zod/mini';
import type { JsonObject } from '../system/json';
import { entrySchema, settingsSchema } from './schema';

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const { shape } = entrySchema;
const like = (field: z.ZodMiniType, schema: z.ZodMiniType): z.ZodMiniType =>
  z.optional(schema).check(z.describe(z.globalRegistry.get(field)?.description ?? ''));

/** The JSON Schema of servers.json, for editors. It admits the spellings of other AI tools that we read too. */
export function configJsonSchema(): JsonObject {
  const entry = z.extend(entrySchema, {
    command: like(
      shape.command,
      z.union([z.string(), z.array(z.string()), z.looseObject({ path: z.string() })]),
    ),
    args: like(shape.args, z.array(scalar)),
    env: like(shape.env, z.record(z.string(), z.nullable(scalar))),
    type: like(
      shape.type,
      z.enum(['stdio', 'http', 'sse', 'local', 'remote', 'streamable-http', 'streamableHttp']),
    ),
  });
  const servers = z.optional(z.record(z.string(), entry)).check(z.describe('The servers, by name.'));
  const file = z.looseObject({ mcpServers: servers, servers, settings: z.optional(settingsSchema) });
  return {
    ...z.toJSONSchema(file, { target: 'draft-7', io: 'input' }),
    title: 'Meta-MCP servers',
    allowComments: true,
    allowTrailingCommas: true,
  };
}
