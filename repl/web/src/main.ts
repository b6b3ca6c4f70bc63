// Joins the editor, the prompt and the board to one engine.

import { Board } from "./board";
import { button, byId, onClick } from "./dom";
import { Editor } from "./editor";
import { Engine } from "./engine";
import { Programs } from "./programs";
import { Prompt } from "./prompt";

/** Loading is a query like any other, so a directive that never ends can be stopped. */
const LOAD = "open_string(Text, In), call_cleanup(load_files(Name, [stream(In)]), close(In)), !";

let running: Engine | undefined;
/** The text that the engine has, or is being given. */
let loading: { text: string; isLoaded: Promise<boolean>; isOver: boolean } | undefined;
/** Counts the stops, so that a query which waits for its program knows of one. */
let stops = 0;

const editor = new Editor(byId("editor"), onEdit, () => void load(true));
const programs = new Programs(editor, { begin, load: () => void load() });
const prompt = new Prompt({
  submit: (text) => void submit(text),
  stop,
  mark: (diagnostic) => diagnostic.place?.file === programs.name && loading?.text === editor.text && editor.mark(diagnostic),
});
const board = new Board({
  query: (goal, strings, hear) => engine().query("board", goal, strings, hear),
  load,
  stop,
  show: (events) => prompt.show(events),
});

function engine(): Engine {
  running ??= new Engine((cause) => {
    void prompt.interrupt();
    board.interrupt();
    [running, loading] = [undefined, undefined];
    prompt.say(`% ${cause} What was asserted is lost, and the next query loads the program again.`, "error");
  });
  return running;
}

function stop(): Promise<void> {
  stops++;
  if (!loading?.isOver) loading = undefined;
  board.interrupt();
  return prompt.interrupt(running?.stop());
}

/** Another program gets an engine of its own. */
function begin(): void {
  void stop().then(() => byId("transcript").replaceChildren());
  running?.end();
  [running, loading] = [undefined, undefined];
  board.clear();
  offerQueries();
}

function onEdit(): void {
  programs.onEdit();
  offerQueries();
}

/** Loads the editor's text in place of its last. False if that was stopped. */
function load(evenIfSame = false): Promise<boolean> {
  const text = editor.text;
  if (loading?.text === text && !evenIfSame) return loading.isLoaded;
  void stop();
  editor.clearMarks();
  const query = engine().query("prompt", LOAD, { Name: programs.name, Text: text }, (events) =>
    prompt.show(events.filter((event) => event.kind !== "answer")),
  );
  const isLoaded = prompt.drive(query).then((outcome) => {
    if (loading?.isLoaded !== isLoaded) return false;
    loading.isOver = true;
    board.refresh();
    return outcome !== "stopped";
  });
  loading = { text, isLoaded, isOver: false };
  return isLoaded;
}

async function submit(text: string): Promise<void> {
  // A program that is still being loaded goes on, and the query waits for it.
  if (loading?.isOver !== false) await stop();
  prompt.say(`?- ${text}`, "query");
  const isLoaded = load();
  const turn = ++stops;
  if (!(await isLoaded) || turn !== stops) return;
  const query = engine().query("prompt", text, {}, (events) => prompt.show(events));
  await prompt.drive(query, (bindings) => board.refresh({ Query: text, Bindings: bindings ?? "[]" }));
}

/** A button for each query that the program's comments suggest. */
function offerQueries(): void {
  const found = editor.text.slice(0, 20_000).matchAll(/^%\s+\?- (.*?\.)(?:\s+%.*)?$/gm);
  const queries = [...found].slice(0, 8).map((match) => match[1] ?? "");
  byId("suggestions").replaceChildren(...queries.map((query) => button(query, () => prompt.type(query))));
}

onClick("load", () => load(true));
void programs.visit();
