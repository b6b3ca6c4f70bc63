// The messages between the page and its worker.

/** The prompt has the user's engine. The board has a copy of it, so that both can have a query open. */
export type Lane = "prompt" | "board";

export interface Diagnostic {
  kind: "diagnostic";
  severity: "error" | "warning" | "info";
  /** As the command prints it. */
  text: string;
  message: string;
  help: string | null;
  place: { file: string; line: number; column: number } | null;
}

export type EngineEvent =
  | Diagnostic
  | { kind: "output" | "errors"; text: string }
  | { kind: "progress"; text: string | null }
  | { kind: "answer"; text: string; stop: string };

export type Outcome = "paused" | "key" | "more" | "last" | "failed" | "stopped" | "error";

export type Request =
  | { type: "open"; lane: Lane; goal: string; strings: Record<string, string> }
  /** The query is to stop once `token`, the URL of a blob, has been revoked. */
  | { type: "step"; lane: Lane; token: string; all: boolean; key?: number }
  | { type: "close"; lane: Lane };

export interface Result {
  outcome: Outcome;
  /** After an answer: its bindings for the prompt, and the JSON of `Reply` for the board. */
  value?: string;
}

/** Each request gets one result, in order. Events may come before it. */
export type Reply = { lane: Lane; events: EngineEvent[]; result?: Result } | { crash: string };
