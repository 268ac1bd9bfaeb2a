// The page's end of the worker. Only the latest job matters, and one that runs away can be ended.
import type { Job, Reply } from "./worker.ts";

interface Request {
  job: Job;
  resolve: (reply: Reply | undefined) => void;
  reject: (error: Error) => void;
}

/** A job that is no longer wanted gets this long to finish, since a new worker has to warm up. */
const patienceMilliseconds = 300;

export class Compiler {
  readonly #module: WebAssembly.Module;
  #worker: Worker | undefined;
  #running: Request | undefined;
  #waiting: Request | undefined;
  #deadline: number | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Gives nothing if the job is stopped, or another is asked for before it ends. */
  run(job: Job): Promise<Reply | undefined> {
    return new Promise((resolve, reject) => {
      this.#running?.resolve(undefined);
      this.#waiting?.resolve(undefined);
      this.#waiting = { job, resolve, reject };
      if (this.#running) this.#deadline ??= window.setTimeout(() => this.#abandon(), patienceMilliseconds);
      else this.#startNext();
    });
  }

  stop(): void {
    this.#waiting?.resolve(undefined);
    this.#waiting = undefined;
    this.#abandon();
  }

  #abandon(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#running?.resolve(undefined);
    this.#startNext();
  }

  #startNext(): void {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    this.#running = this.#waiting;
    this.#waiting = undefined;
    if (this.#running) (this.#worker ??= this.#newWorker()).postMessage(this.#running.job);
  }

  #newWorker(): Worker {
    const worker = new Worker("worker.js");
    worker.postMessage(this.#module);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.#worker) return;
      this.#running?.resolve(data);
      this.#startNext();
    };
    worker.onerror = (event) => {
      if (worker !== this.#worker) return;
      this.#running?.reject(new Error(event.message || "worker.js did not load"));
      this.#abandon();
    };
    return worker;
  }
}
