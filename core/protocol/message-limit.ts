import type { Message, RequestId } from './channel';

export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

const ID = String.raw`"id"\s*:\s*(-?\d+|"[\w.:-]*")`;
const ID_FIRST = new RegExp(String.raw`^\s*\{[^{[]*?${ID}`);
const ID_LAST = new RegExp(String.raw`${ID}[^{}[\]]*\}\s*$`);

/** The error for a message that was too long to read, of which only the two ends are known. */
export function tooLongReply(
  head: string,
  tail: string,
): { reply: Message & Required<Pick<Message, 'id' | 'error'>>; wasRequest: boolean } {
  const found = (ID_FIRST.exec(head) ?? ID_LAST.exec(tail))?.[1];
  const id: RequestId | null =
    found === undefined ? null : found.startsWith('"') ? found.slice(1, -1) : Number(found);
  const message = `The message is larger than the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB. Ask for less at a time.`;
  return {
    reply: { jsonrpc: '2.0', id, error: { code: -32600, message } },
    wasRequest: /^[^{]*\{[^{]*"(method|params)"/.test(head),
  };
}
