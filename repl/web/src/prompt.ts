// The prompt: takes queries, and shows their answers one at a time.

import { byId, enable, onClick } from "./dom";
import type { Query } from "./engine";
import type { Diagnostic, EngineEvent, Outcome } from "./protocol";
import { readHistory, writeHistory } from "./storage";
import { Transcript } from "./transcript";

export interface PromptHost {
  submit(text: string): void;
  stop(): void;
  mark(diagnostic: Diagnostic): void;
}

type State = "idle" | "running" | "more" | "key";

const HINTS: Record<State, string> = {
  idle: "Type a query",
  running: "Running. Esc stops it",
  more: "; for the next answer, or a new query",
  key: "The program waits for a key",
};

export class Prompt {
  private readonly transcript = new Transcript(byId("transcript"));
  private readonly input = byId<HTMLTextAreaElement>("query");
  private readonly history = readHistory();
  /** The place in the history that the input shows, and what was typed before going there. */
  private place = this.history.length;
  private draft = "";
  private state: State = "idle";
  private query?: Query;
  private resume?: (key?: number) => void;
  /** The last answer, until it is known whether a semicolon or a full stop ends it. */
  private answer?: { line: HTMLElement; stop: string };

  constructor(private readonly host: PromptHost) {
    this.input.onkeydown = (event) => this.onKey(event);
    // A phone's keyboard does not always tell which key was pressed.
    this.input.oninput = () => {
      if (this.state !== "key" || this.input.value === "") return;
      this.resume?.(this.input.value.codePointAt(0));
      this.input.value = "";
    };
    onClick("run", () => this.submit());
    onClick("next", () => this.resume?.());
    onClick("all", () => {
      if (this.query) this.query.wantsAll = true;
      if (this.state === "more") this.resume?.();
    });
    onClick("stop", () => host.stop());
    this.enter("idle");
  }

  /** Runs a query as if it had been typed. */
  type(text: string): void {
    this.input.value = text;
    this.submit();
  }

  say(text: string, kind: string): void {
    this.transcript.update(() => this.transcript.add(text, kind), true);
  }

  /** Lets go of the query. What it has still to say comes until `stopping` is over. */
  async interrupt(stopping?: Promise<void>): Promise<void> {
    const { query, state } = this;
    this.query = undefined;
    this.resume?.();
    this.enter("idle");
    await stopping;
    this.endAnswer();
    if (query && state !== "more") this.say("% Stopped.", "info");
  }

  /** Takes a query to its end. `onAnswer` is given the bindings at each rest. */
  async drive(query: Query, onAnswer?: (bindings?: string) => void): Promise<Outcome> {
    this.query = query;
    for (let key: number | undefined; ; ) {
      this.enter("running");
      const { outcome, value } = await query.advance(key);
      if (this.query !== query) return "stopped";
      if (outcome !== "more" && outcome !== "key") {
        void query.close();
        this.query = undefined;
        this.endAnswer();
        this.enter("idle");
        if (outcome === "stopped") this.say("% Stopped.", "info");
        onAnswer?.(value);
        return outcome;
      }
      if (outcome === "more") onAnswer?.(value);
      this.enter(outcome);
      key = await new Promise((resolve) => (this.resume = resolve));
      if (this.query !== query) return "stopped";
      this.endAnswer(" ;");
    }
  }

  show(events: EngineEvent[]): void {
    if (events.length === 0) return;
    this.transcript.update(() => {
      for (const event of events) {
        this.endAnswer(" ;");
        if (event.kind === "progress") {
          byId("progress").textContent = this.state === "running" ? event.text : "";
        } else if (event.kind === "answer") {
          const line = this.transcript.add(event.text, event.text === "false" ? "answer no" : "answer");
          this.answer = { line, stop: event.stop };
        } else if (event.kind === "diagnostic") {
          this.transcript.add(event.text, event.severity);
          this.host.mark(event);
        } else {
          this.transcript.print(event.text, event.kind);
        }
      }
    });
  }

  private endAnswer(ending?: string): void {
    this.answer?.line.append(ending ?? this.answer.stop);
    this.answer = undefined;
  }

  private enter(state: State): void {
    this.state = state;
    this.input.placeholder = HINTS[state];
    byId("prompt").dataset.state = state;
    byId("progress").textContent = "";
    enable(byId("next"), state === "more");
    enable(byId("all"), state === "more");
    enable(byId("stop"), state !== "idle");
  }

  private submit(): void {
    const text = this.input.value.trim();
    if (text === "") return;
    if (this.history.at(-1) !== text) this.history.push(text);
    writeHistory(this.history);
    [this.place, this.draft, this.input.value] = [this.history.length, "", ""];
    this.host.submit(text);
    this.enter("running");
  }

  private onKey(event: KeyboardEvent): void {
    const { value, selectionStart, selectionEnd } = this.input;
    if (event.isComposing || event.altKey || event.metaKey) return;
    if (event.key === "Escape" || (event.ctrlKey && event.key === "c" && selectionStart === selectionEnd && this.state !== "idle")) {
      this.host.stop();
    } else if (this.state === "more" && value === "" && [";", " "].includes(event.key)) {
      this.resume?.();
    } else if (event.key === "Enter" && !event.shiftKey) {
      if (value.trim() !== "") this.submit();
      else if (this.state === "key") this.resume?.(10);
      else if (this.state === "more") this.host.stop();
    } else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) {
      this.recall(this.place - 1);
    } else if (event.key === "ArrowDown" && !value.slice(selectionEnd).includes("\n")) {
      this.recall(this.place + 1);
    } else {
      return;
    }
    event.preventDefault();
  }

  private recall(place: number): void {
    if (place < 0 || place > this.history.length) return;
    if (this.place === this.history.length) this.draft = this.input.value;
    this.place = place;
    this.input.value = this.history[place] ?? this.draft;
  }
}
