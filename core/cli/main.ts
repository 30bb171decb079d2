// Replaced by the relay.
export {};
