// The worker as the page sees it: queries that run until they are asked to stop.

import type { EngineEvent, Lane, Reply, Request, Result } from "./protocol";

/** How long a query may take to stop before its engine is given up. */
const PATIENCE_MILLISECONDS = 5000;

const STOPPED: Result = { outcome: "stopped" };

type Hear = (events: EngineEvent[]) => void;

/** One worker, and so one database. */
export class Engine {
  isAlive = true;
  private hasReplied = false;
  private readonly worker = new Worker("worker.js");
  private readonly waiting: { hear: Hear; resolve: (result: Result) => void }[] = [];
  private readonly queries = new Map<Lane, Query>();

  /** `onLoss` is told why, if the engine ends by itself. */
  constructor(private readonly onLoss: (cause: string) => void) {
    this.worker.onerror = (event) => this.lose(`The engine cannot run: ${event.message ?? "worker.js did not load"}.`);
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("crash" in data) return this.lose(`The engine failed: ${data.crash}.`);
      this.hasReplied = true;
      this.waiting[0]?.hear(data.events);
      if (data.result) this.waiting.shift()?.resolve(data.result);
    };
  }

  /** Starts a query in place of the lane's last. `strings` are the values of some of its variables. */
  query(lane: Lane, goal: string, strings: Record<string, string>, hear: Hear): Query {
    void this.queries.get(lane)?.close();
    void this.ask({ type: "open", lane, goal, strings }, hear);
    const query = new Query(this, lane, hear);
    this.queries.set(lane, query);
    return query;
  }

  /** Stops all queries. The database stays, unless the engine is in work that cannot be stopped. */
  async stop(): Promise<void> {
    // Until the engine has been fetched, a delay says nothing about a query.
    const timer = setTimeout(() => this.hasReplied && this.lose("The query did not stop, so its engine was ended."), PATIENCE_MILLISECONDS);
    await Promise.all([...this.queries.values()].map((query) => query.close()));
    clearTimeout(timer);
  }

  ask(request: Request, hear: Hear): Promise<Result> {
    if (!this.isAlive) return Promise.resolve(STOPPED);
    this.worker.postMessage(request);
    return new Promise((resolve) => this.waiting.push({ hear, resolve }));
  }

  end(): void {
    this.isAlive = false;
    this.worker.terminate();
    for (const { resolve } of this.waiting.splice(0)) resolve(STOPPED);
  }

  private lose(cause: string): void {
    if (!this.isAlive) return;
    this.end();
    this.onLoss(cause);
  }
}

export class Query {
  /** Whether it goes on after an answer. */
  wantsAll = false;
  private readonly token = URL.createObjectURL(new Blob());
  private closing?: Promise<Result>;

  constructor(
    private readonly engine: Engine,
    private readonly lane: Lane,
    private readonly hear: Hear,
  ) {}

  /** Runs to the next answer, or to the end. `key` is for a program that waits for one. */
  async advance(key?: number): Promise<Result> {
    while (!this.closing) {
      const request: Request = { type: "step", lane: this.lane, token: this.token, all: this.wantsAll, key };
      const result = await this.engine.ask(request, this.hear);
      key = undefined;
      const goesOn = result.outcome === "paused" || (this.wantsAll && result.outcome === "more");
      if (!goesOn && !this.closing) return result;
    }
    return STOPPED;
  }

  close(): Promise<Result> {
    URL.revokeObjectURL(this.token);
    return (this.closing ??= this.engine.ask({ type: "close", lane: this.lane }, this.hear));
  }
}
