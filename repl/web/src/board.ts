// The board: a path of states to step through, which a move by hand or a solution extends.

import { Painter } from "./ansi";
import { button, byId, element, enable, onClick } from "./dom";
import type { Query } from "./engine";
import type { EngineEvent } from "./protocol";
import { Tiles } from "./tiles";

// The replies of board.pl.
type Step = [name: string, state: string];
type Scene = [rules: string, steps: Step[]];
type Move = [name: string, state: string, tile: number | null];
type View = [isSolved: boolean, rows: number[][] | null, moves: Move[]];

export interface BoardHost {
  query(goal: string, strings: Record<string, string>, hear: (events: EngineEvent[]) => void): Query;
  /** Loads the program if it has been edited. False if that was stopped. */
  load(): Promise<boolean>;
  stop(): void;
  show(events: EngineEvent[]): void;
}

export class Board {
  private readonly tiles = new Tiles(byId("tiles"), (tile) => this.make(this.moves.find((move) => move[2] === tile)));
  private readonly slider = byId<HTMLInputElement>("slider");
  private rules = "";
  private path: Step[] = [];
  private index = 0;
  /** The place in the path that is drawn, which lags behind `index`, and the moves from there. */
  private shown = 0;
  private moves: Move[] = [];
  /** The start of the program's own puzzle. */
  private origin = "";
  /** The last solution found, after its start. It answers further hints for as long as they are taken. */
  private solution: Step[] = [];
  /** Counts the user's actions, so that work for an earlier one ends. */
  private turn = 0;
  private isPlaying = false;
  private settled: Promise<void> = Promise.resolve();

  constructor(private readonly host: BoardHost) {
    onClick("solve", () => this.solve());
    onClick("hint", () => this.hint());
    onClick("give-up", () => host.stop());
    onClick("first", () => this.go(0));
    onClick("back", () => this.go(this.index - 1));
    onClick("forward", () => this.go(this.index + 1));
    onClick("play", () => (this.isPlaying ? this.go(this.index) : this.play()));
    this.slider.oninput = () => void this.go(this.slider.valueAsNumber);
  }

  clear(): void {
    this.interrupt();
    [this.path, this.origin, byId("board").hidden] = [[], "", true];
  }

  interrupt(): number {
    this.isPlaying = false;
    byId("play").textContent = "Play";
    byId("give-up").hidden = true;
    byId("status").textContent = "";
    return ++this.turn;
  }

  /** Follows a change of the program, or else an answer, which may hold a solution or some tiles. */
  refresh(answer?: { Query: string; Bindings: string }): void {
    this.settled = this.follow(this.interrupt(), answer);
  }

  private async follow(turn: number, answer?: { Query: string; Bindings: string }): Promise<void> {
    this.solution = [];
    const found = answer && (await this.ask<Scene>("in_answer(Query, Bindings, Reply)", answer));
    if (turn !== this.turn) return;
    const scene = found ?? (await this.ask<Scene>("origin(Reply)", {}, () => {}));
    if (turn !== this.turn) return;
    const isSame = !found && answer !== undefined && JSON.stringify(scene ?? null) === this.origin;
    if (!found) this.origin = JSON.stringify(scene ?? null);
    if (!isSame) [this.rules, this.path, this.index, this.moves] = [...(scene ?? ["", []]), 0, []];
    byId("board").hidden = this.path.length === 0;
    await this.draw(turn);
  }

  /** Gives undefined after an error or a stop. */
  private async ask<T>(
    goal: string,
    strings: Record<string, string>,
    print?: (text: string) => void,
  ): Promise<T | null | undefined> {
    const turn = this.turn;
    const slow = setTimeout(() => turn === this.turn && (byId("give-up").hidden = false), 400);
    const query = this.host.query(`use_module(page:board), once(page_board:${goal})`, strings, (events) => {
      for (const event of turn === this.turn ? events : []) {
        if (event.kind === "diagnostic") this.host.show([event]);
        if (event.kind === "progress" && event.text !== null) byId("status").textContent = event.text;
        if (event.kind === "output") print?.(event.text);
      }
    });
    const { value } = await query.advance();
    void query.close();
    clearTimeout(slow);
    if (turn === this.turn) byId("give-up").hidden = true;
    return value === undefined ? undefined : (JSON.parse(value) as T | null);
  }

  private async draw(turn: number, hinted?: Step): Promise<void> {
    const [name, state] = this.path[this.index] ?? [];
    if (state === undefined) return;
    let picture = "";
    const strings = { Rules: this.rules, State: state };
    const view = await this.ask<View>("view(Rules, State, Reply)", strings, (text) => (picture = (picture + text).slice(0, 50_000)));
    if (turn !== this.turn) return;
    const [isSolved, rows, moves] = view ?? [false, null, []];
    const last = this.path.length - 1;
    const isHinted = (move: Move): boolean => move[0] === hinted?.[0] && move[1] === hinted[1];
    [this.shown, this.moves] = [this.index, moves];

    [byId("tiles").hidden, byId("picture").hidden] = [!rows, !!rows];
    if (rows) this.tiles.draw(rows, moves.map((move) => move[2]), moves.find(isHinted)?.[2]);
    byId("picture").replaceChildren(...new Painter().paint(picture.trimEnd()));
    // A small picture is drawn larger.
    const lines = byId("picture").textContent.split("\n");
    const size = Math.min(200 / lines.length, 380 / Math.max(...lines.map((line) => line.length)));
    byId("picture").style.setProperty("--size", `${Math.round(Math.max(12, Math.min(size, 48)))}px`);
    const caption = this.index === 0 ? "Start" : `Move ${this.index} of ${last}: ${name}`;
    byId("caption").textContent = isSolved ? `${caption}. Solved!` : caption;

    const names = (from: number, to?: number): string => this.path.slice(from, to).map((step) => step[0]).join(", ");
    const [before, after] = [names(1, this.index), names(this.index + 1)];
    const mark = element("mark", "", this.index === 0 ? "" : (name ?? ""));
    byId("path").replaceChildren(before && `${before}, `, mark, after && this.index > 0 ? `, ${after}` : after);
    const line = byId("path").clientHeight / 2;
    byId("path").scrollTop = (Math.floor(mark.offsetTop / line) - 1) * line;

    const offered = byId("moves");
    const focused = [...offered.children].findIndex((child) => child === document.activeElement);
    const choices = moves.map((move) => button(move[0], () => this.make(move), isHinted(move) ? "hinted" : ""));
    offered.replaceChildren(...choices);
    if (focused >= 0) (choices[focused] ?? choices.at(-1) ?? byId("back")).focus();

    [this.slider.max, this.slider.value] = [String(last), String(this.index)];
    for (const id of ["first", "back"]) enable(byId(id), this.index > 0);
    enable(byId("forward"), this.index < last);
    enable(byId("play"), last > 0);
  }

  private go(index: number): Promise<void> {
    this.index = Math.max(0, Math.min(index, this.path.length - 1));
    return this.draw(this.interrupt());
  }

  /** A move that leaves the path takes the place of the rest of it. */
  private make(move?: Move): void {
    if (!move || !this.moves.includes(move)) return;
    const [name, state] = this.path[this.shown + 1] ?? [];
    if (name !== move[0] || state !== move[1]) this.path.splice(this.shown + 1, Infinity, [move[0], move[1]]);
    void this.go(this.shown + 1);
  }

  private async play(): Promise<void> {
    const turn = this.interrupt();
    [this.isPlaying, byId("play").textContent] = [true, "Pause"];
    if (this.index === this.path.length - 1) this.index = 0;
    const delay = Math.min(500, 20_000 / (this.path.length - this.index));
    for (await this.draw(turn); turn === this.turn && this.index < this.path.length - 1; await this.draw(turn)) {
      await new Promise((resolve) => setTimeout(resolve, delay));
      if (turn !== this.turn) return;
      this.index++;
    }
    if (turn === this.turn) this.interrupt();
  }

  /** The steps of a solution from the state that is shown. If there are none, it says why. */
  private async search(): Promise<Step[] | undefined> {
    if (!(await this.host.load())) return;
    await this.settled;
    const [turn, state] = [this.interrupt(), this.path[this.index]?.[1]];
    if (state === undefined) return;
    const known = this.solution.findIndex((step) => step[1] === state);
    byId("status").textContent = "Searching...";
    const strings = { Rules: this.rules, State: state };
    const steps = known >= 0 ? this.solution.slice(known + 1) : await this.ask<Step[]>("solve(Rules, State, Reply)", strings);
    if (turn !== this.turn) return;
    if (steps?.length) {
      this.solution = [["", state], ...steps];
      return steps;
    }
    byId("status").textContent = steps ? "It is solved." : steps === null ? "There is no solution from here." : "The search ended in an error.";
  }

  private async solve(): Promise<void> {
    const steps = await this.search();
    if (!steps) return;
    this.path = [...this.path.slice(0, this.index + 1), ...steps];
    await this.play();
  }

  private async hint(): Promise<void> {
    const steps = await this.search();
    if (!steps) return;
    const turn = this.turn;
    await this.draw(turn, steps[0]);
    const count = steps.length === 1 ? "the last move" : `${steps.length} moves to go`;
    if (turn === this.turn) byId("status").textContent = `Hint: ${steps[0]?.[0]} (${count}).`;
  }
}
