import { Worker, type WorkerOptions } from 'node:worker_threads';

const IDLE_MS = 60_000;
const MAX_IDLE = 2;

/** Worker threads that run one job at a time. An idle one does not keep the process alive, and soon ends. */
export class WorkerPool {
  readonly #idle = new Map<Worker, NodeJS.Timeout>();

  constructor(
    private readonly file: string,
    private readonly options: () => WorkerOptions = () => ({}),
  ) {}

  /** The caller must `release` or terminate the worker. */
  take(): Worker {
    for (const [worker, timer] of this.#idle) {
      clearTimeout(timer);
      this.#idle.delete(worker);
      worker.ref();
      return worker;
    }
    // Standard output may be an MCP connection, so a worker gets none.
    const worker = new Worker(this.file, { env: {}, execArgv: [], stdout: true, ...this.options() });
    // A job listens for its own errors; one outside a job must not end the process.
    return worker.on('error', () => {}).on('exit', () => this.#idle.delete(worker));
  }

  release(worker: Worker): void {
    const end = (): void => {
      this.#idle.delete(worker);
      void worker.terminate();
    };
    if (this.#idle.size >= MAX_IDLE) return end();
    worker.unref();
    this.#idle.set(worker, setTimeout(end, IDLE_MS).unref());
  }
}
