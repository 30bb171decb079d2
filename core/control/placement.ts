/** Whether an operation needs only files and the network, and so runs in the caller's process. */
export function isLocal(operation: string): boolean {
  return /^(config|secrets|catalog|clients|doctor)\./.test(operation);
}
