/** How long to wait, in ms, before opening again a stream that keeps ending. */
export function retryDelay(attempt: number): number {
  return Math.min(250 * 2 ** attempt, 30_000);
}
