import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** Serves `handler` on a free loopback port until the test ends. */
export async function listen(handler, { create = createServer, port = 0 } = {}) {
  const server = create(handler).listen(port, '127.0.0.1');
  await once(server, 'listening');
  const close = () => {
    server.closeAllConnections();
    return new Promise((done) => server.close(done));
  };
  onTestFinished(close);
  const bound = server.address().port;
  return { server, close, port: bound, url: `http://127.0.0.1:${bound}` };
}
