import { pipeline } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import type { HttpReply } from '../../system/network';

/** We ask for no compression, since it makes proxies hold events back, but some servers compress regardless. */
export function decompressed(reply: HttpReply): HttpReply {
  const coding = reply.headers['content-encoding'];
  if (coding !== 'gzip' && coding !== 'deflate' && coding !== 'br') return reply;
  // With these flushes, an empty body is no error.
  const decoder =
    coding === 'br'
      ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
      : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  return { ...reply, body: pipeline(reply.body, decoder, () => {}) };
}
