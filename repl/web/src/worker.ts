// Runs the engine. The page asks for one slice at a time, so it never gets more output than it can show.

import init, { Session } from "../target/binding/oxylog.js";
import boardModule from "./board.pl";
import type { EngineEvent, Lane, Reply, Request, Result } from "./protocol";

const MAX_MEMORY = 512 << 20;
const INFERENCES = 5000;
const SLICE_MILLISECONDS = 25;
const MOST_EVENTS = 200;
/** Of more output than this at once, only the end is sent. */
const MOST_TEXT = 100_000;

function post(reply: Reply): void {
  postMessage(reply);
}

/**
 * A busy worker gets no messages, and memory can be shared only with headers that a plain file server
 * does not send. It can still find out whether the page has revoked the URL of a blob.
 */
function isRevoked(token: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", token, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

/** Gathers the events of one request. If that takes long, it sends them early and looks for a stop. */
class Listener {
  events: EngineEvent[] = [];
  private sent = performance.now();

  constructor(
    private readonly lane: Lane,
    private readonly token?: string,
  ) {}

  hear(json: string): boolean {
    const event = JSON.parse(json) as EngineEvent;
    const last = this.events.at(-1);
    if (event.kind === "output" || event.kind === "errors") {
      if (last?.kind === event.kind) event.text = (this.events.pop() as typeof event).text + event.text;
      if (event.text.length > 2 * MOST_TEXT) event.text = `...${event.text.slice(-MOST_TEXT)}`;
    }
    this.events.push(event);
    if (this.isDue(3)) {
      this.send();
      return this.token === undefined || !isRevoked(this.token);
    }
    return true;
  }

  isDue(slices: number): boolean {
    return performance.now() - this.sent > slices * SLICE_MILLISECONDS;
  }

  send(result?: Result): void {
    post({ lane: this.lane, events: this.events.splice(0), result });
    this.sent = performance.now();
  }
}

class Sessions {
  private readonly prompt = new Session(false, true, MAX_MEMORY);
  private board: Session;
  private isPromptOpen = false;
  private isBoardOpen = false;
  /** The prompt has run a query since the board's engine was copied. */
  private isStale = false;

  constructor() {
    for (const [name, text] of Object.entries(GALLERY)) this.prompt.bundle(`example:${name.replace(/\.pl$/, "")}`, text);
    this.board = this.copy();
  }

  private copy(): Session {
    const session = this.prompt.fork();
    session.bundle("page:board", boardModule);
    return session;
  }

  serve(request: Request): void {
    const listener = new Listener(request.lane, request.type === "step" ? request.token : undefined);
    if (request.type === "open" && this.isStale && !this.isPromptOpen && !this.isBoardOpen) {
      this.board.free();
      this.board = this.copy();
      this.isStale = false;
    }
    const session = this[request.lane];
    if (request.lane === "board") {
      this.isBoardOpen = request.type !== "close";
    } else {
      this.isPromptOpen = request.type !== "close";
      this.isStale = true;
    }
    switch (request.type) {
      case "open":
        session.open(request.goal);
        for (const [name, text] of Object.entries(request.strings)) session.bind(name, text);
        return listener.send({ outcome: "paused" });
      case "step":
        if (request.key !== undefined) session.press(request.key);
        return listener.send(slice(session, request.lane, request.all, listener));
      case "close":
        session.close(listener);
        return listener.send({ outcome: "stopped" });
    }
  }
}

function slice(session: Session, lane: Lane, all: boolean, listener: Listener): Result {
  for (;;) {
    const outcome = session.step(INFERENCES, listener);
    const goesOn = outcome === "paused" || (all && outcome === "more");
    if (goesOn && !listener.isDue(1) && listener.events.length < MOST_EVENTS) continue;
    if (goesOn || (outcome !== "more" && outcome !== "last")) return { outcome };
    return { outcome, value: lane === "prompt" ? session.bindings() : session.json("Reply") };
  }
}

async function start(): Promise<Sessions> {
  const response = await fetch("oxylog.wasm");
  if (!response.ok) throw new Error(`oxylog.wasm: ${response.status} ${response.statusText}`);
  await init({ module_or_path: await response.arrayBuffer() });
  return new Sessions();
}

const sessions = start();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  sessions.then((ready) => ready.serve(data)).catch((error: unknown) => post({ crash: String(error) }));
});
