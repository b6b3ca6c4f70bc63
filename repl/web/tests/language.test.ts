// The language suite, on the engine in WebAssembly. That has no files, so a test may fail for the lack of one.

import assert from "node:assert/strict";
import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { readdirSync } from "node:fs";
import { test } from "node:test";

const FOLDER = "../../tests/language";
const ABOUT_FILES = ["encodings.pl", "loading.pl", "sources.pl"];
const NEEDS_FILE = /raised error\(permission_error\(open,source_sink|options:works-\[path\(/;

function oxylog(...words: string[]): SpawnSyncReturns<string> {
  return spawnSync("target/command.mjs", words, { encoding: "utf8", timeout: 120_000 });
}

for (const [folder, flags] of [[FOLDER, []], [`${FOLDER}/iso`, ["--iso"]]] as const) {
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".pl") && !ABOUT_FILES.includes(name))) {
    test(name, () => {
      const { stderr } = oxylog(...flags, `${folder}/${name}`, "-g", "run_tests");
      assert.match(stderr, /^% (All [\d,]+ tests?|\d+ tests? failed, [\d,]+) passed$/m);
      const complaints = stderr.split("\n").filter((line) => /^(error|warning)/.test(line));
      assert.deepEqual(complaints.filter((line) => !NEEDS_FILE.test(line)), []);
    });
  }
}

test("a time limit ends loops, sleep and searches", () => {
  for (const goal of ["repeat, fail", "sleep(100)", "nm_random(6, 6, B), nm_solve(B, _)", "between(1, inf, _), _ is 7 ** 100000, fail"]) {
    assert.match(oxylog("--timeout", "0.2", "-g", goal).stderr, /out of time/, goal);
    assert.equal(oxylog("-g", `catch(call_with_time_limit(0.2, (${goal})), time_limit_exceeded, write(caught))`).stdout, "caught");
  }
});

test("arithmetic that could not be stopped is refused", () => {
  for (const goal of ["X is 7 ** (10 ** 8)", "format('~9000000f', [1r3])", "format(atom(A), '~*c', [9000000, 0'7]), term_to_atom(_, A)"]) {
    assert.match(oxylog("-g", goal).stderr, /600,000 digits|too many digits/, goal);
  }
});

test("the clocks run, and each engine draws its own random numbers", () => {
  const { stdout } = oxylog("-g", "get_time(T), C is cputime, sleep(0.05), D is cputime - C, D >= 0.05, write(T)");
  assert.ok(Math.abs(Number(stdout) - Date.now() / 1000) < 600, stdout);
  const draw = (): string => oxylog("-g", "X is random(1 << 60), write(X)").stdout;
  assert.notEqual(draw(), draw());
});
