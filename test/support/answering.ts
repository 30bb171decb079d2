import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';

const QUESTIONS = {
  'elicitation/create': { capability: 'elicitation', schema: ElicitRequestSchema },
  'sampling/createMessage': { capability: 'sampling', schema: CreateMessageRequestSchema },
  'roots/list': { capability: 'roots', schema: ListRootsRequestSchema },
};

/** Options for `connect` that give a client of either generation these handlers, by method. */
export function answering(generation, handlers) {
  const methods = Object.keys(handlers);
  return {
    generation,
    capabilities: Object.fromEntries(methods.map((method) => [QUESTIONS[method].capability, {}])),
    prepare(client) {
      for (const method of methods)
        client.setRequestHandler(generation === 'old' ? QUESTIONS[method].schema : method, handlers[method]);
    },
  };
}
