import type { FromPanel, ToPanel } from '../../core/control/panel-messages';

export interface Receiver {
  /** Messages can be sent from now on. */
  opened(): void;
  receive(message: ToPanel): void;
  closed(): void;
}

/** How messages reach the panel's host. */
export interface Transport {
  open(receiver: Receiver): void;
  send(message: FromPanel): void;
}

export function webviewTransport(editor: { postMessage(message: FromPanel): void }): Transport {
  return {
    open(receiver) {
      window.addEventListener('message', (event: MessageEvent<ToPanel>) => {
        if (event.origin === window.origin) receiver.receive(event.data);
      });
      receiver.opened();
    },
    send: (message) => editor.postMessage(message),
  };
}

/** The dashboard: an event stream down, and a request for each message up. */
export function httpTransport(token: string): Transport {
  let query = '';
  let events: EventSource | undefined;
  let lose = (): void => {};
  return {
    open(receiver) {
      events?.close();
      query = new URLSearchParams({ token, page: crypto.randomUUID() }).toString();
      const stream = (events = new EventSource(`/events?${query}`));
      lose = () => {
        stream.close();
        receiver.closed();
      };
      stream.onopen = () => receiver.opened();
      stream.onmessage = (event: MessageEvent<string>) => receiver.receive(JSON.parse(event.data) as ToPanel);
      stream.onerror = lose;
    },
    send(message) {
      const failed = lose;
      fetch(`/messages?${query}`, { method: 'POST', body: JSON.stringify(message) }).then(
        (response) => response.ok || failed(),
        failed,
      );
    },
  };
}
