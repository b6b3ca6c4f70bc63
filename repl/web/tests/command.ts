// As much of the `oxylog` command as the language and puzzle suites use, over the engine in WebAssembly.

import { readdirSync, readFileSync, writeSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import type { EngineEvent } from "../src/protocol";
import { initSync, Session } from "../target/binding/oxylog.js";

const web = join(import.meta.dirname, "..");
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    goal: { type: "string", short: "g", multiple: true, default: [] },
    query: { type: "string" },
    iso: { type: "boolean", default: false },
    "max-memory": { type: "string", default: "1G" },
    timeout: { type: "string" },
  },
});

function bytes(size: string): number {
  return parseInt(size) * 1024 ** ("KMG".indexOf(size.at(-1) ?? "") + 1);
}

initSync({ module: readFileSync(join(web, "target/binding/oxylog_bg.wasm")) });
const session = new Session(values.iso, false, bytes(values["max-memory"]), values.timeout ? Number(values.timeout) : undefined);
for (const name of readdirSync(join(web, "../../programs"))) {
  session.bundle(`example:${basename(name, ".pl")}`, readFileSync(join(web, "../../programs", name), "utf8"));
}
let hasShownError = false;

/** Runs a goal, to its first answer unless its answers are shown. Exits as the command would if it has none. */
function run(goal: string, strings: Record<string, string> = {}, showsAnswers = false): void {
  let [answer, stop, count] = ["", "", 0];
  const listener = {
    hear(json: string): boolean {
      const event = JSON.parse(json) as EngineEvent;
      if (event.kind === "answer") [answer, stop] = [event.text, event.stop];
      if (event.kind === "output" || event.kind === "errors") writeSync(event.kind === "output" ? 1 : 2, event.text);
      if (event.kind === "diagnostic") writeSync(2, `${event.text}\n`);
      hasShownError ||= event.kind === "diagnostic" && event.severity === "error";
      return true;
    },
  };
  session.open(goal);
  for (const [name, text] of Object.entries(strings)) session.bind(name, text);
  for (;;) {
    const outcome = session.step(1_000_000, listener);
    if (outcome === "paused") continue;
    if (outcome === "error" || outcome === "stopped") process.exit(2);
    if (showsAnswers) writeSync(1, `${answer}${outcome === "more" ? " ;" : stop}\n`);
    if (outcome !== "failed") count++;
    if (outcome !== "more" || !showsAnswers) break;
  }
  session.close(listener);
  if (count === 0) process.exit(hasShownError ? 2 : 1);
}

/** The engine has no files, so those that are included are put in their place. */
function source(file: string): string {
  const included = (_: string, name: string): string => source(join(dirname(file), `${name.replaceAll("'", "")}.pl`));
  return readFileSync(file, "utf8").replace(/^:- include\((.*)\)\.$/gm, included);
}

for (const file of positionals) {
  if (file.startsWith("example:")) run("atom_string(Name, Text), consult(example:Name)", { Text: file.slice("example:".length) });
  else run("open_string(Text, In), load_files(Name, [stream(In)]), close(In)", { Name: file, Text: source(file) });
}
for (const goal of values.goal) run(goal);
if (values.query !== undefined) run(values.query, {}, true);
process.exit(hasShownError ? 2 : 0);
