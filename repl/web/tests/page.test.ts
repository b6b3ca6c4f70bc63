// The visitor's jobs, done on the built page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { address, job } from "./browser";

const JUGS = `starting(jugs(0, 0)).
solution(jugs(_, 2)).
move(fill, jugs(_, B), jugs(3, B)).
move(empty, jugs(A, _), jugs(A, 0)).
move(pour, jugs(A, B), jugs(C, D)) :- D is min(4, A + B), C is A + B - D.
`;

test("the site has one module, and is under 2 MB compressed", { skip: process.env.PROFILE === "dev" }, () => {
  const names = readdirSync("dist");
  assert.equal(names.filter((name) => name.endsWith(".wasm")).length, 1);
  const size = names.reduce((sum, name) => sum + gzipSync(readFileSync(`dist/${name}`)).length, 0);
  assert.ok(size < 2_000_000, `${size} bytes`);
});

job("one click solves the Oxyd puzzle and plays the solution, which can then be stepped", async (you) => {
  await you.press("Solve");
  await you.sees("caption", "Move 3 of 9: right_down");
  await you.sees("caption", "Move 9 of 9: left_down. Solved!");
  assert.equal(await you.page.locator("#picture").textContent(), "⌈ - ⌉\n|   |\n⌊ - ⌋");
  assert.equal(await you.page.locator("#picture .ansi-bold[style*=background]").count(), 8);
  await you.press("Back");
  await you.sees("caption", "Move 8 of 9");
  await you.press("Restart");
  await you.press("Forward");
  await you.sees("caption", "Move 1 of 9: top_left");
  assert.equal(await you.asks("puzzle_census(_Counts), sum_list(_Counts, States)."), "States = 10080.");
  await you.asks("puzzle_solve(Moves, [solutions(all)]).");
  await you.sees("caption", "Start");
  await you.press("Next");
  await you.sees("transcript", /;Moves/);
  await you.page.getByRole("slider").fill("6");
  await you.sees("caption", "Move 6 of 9");
  await you.pictures("oxyd");
});

job("a new puzzle is written, played by hand with hints, and changed", async (you) => {
  await you.press("New");
  await you.writes(JUGS);
  await you.page.keyboard.press("Control+Enter");
  await you.sees("picture", "jugs(0,0)");
  for (const [made, move] of ["fill", "pour", "fill", "pour", "empty", "pour"].entries()) {
    await you.press("Hint");
    await you.sees("status", `Hint: ${move}`);
    await you.press(move);
    await you.sees("caption", `Move ${made + 1} of`);
  }
  await you.sees("caption", "Solved!");
  await you.writes("move(cheat, _, jugs(0, 2)).\n", "Control+End");
  assert.equal(await you.asks("puzzle_solve(Moves)"), "Moves = [cheat].");
  await you.writes(JUGS.replace("jugs(_, 2)", "jugs(_, 5)"));
  await you.press("Solve");
  await you.sees("status", "no solution");
});

job("every program of the gallery loads, and answers its first query", async (you) => {
  for (const name of readdirSync("../../programs")) {
    await you.page.getByLabel("Choose a program").selectOption(name);
    const first = (await you.page.locator("#suggestions button").first().textContent()) ?? "";
    const isPuzzle = /^starting\(/m.test(readFileSync(`../../programs/${name}`, "utf8"));
    if (isPuzzle) await you.page.locator("#moves button").first().waitFor();
    // The cube takes too long, and the others would animate or wait for keys.
    const query = name === "cube.pl" ? "starting(_)." : first.replace(/, puzzle_play\(Moves\)/, "").replace(/^puzzle_try.*/, "puzzle_solve(_).");
    assert.doesNotMatch(await you.asks(query), /^(false|error|warning)/m, name);
    assert.equal(await you.page.locator("#transcript :is(.error, .warning)").count(), 0, name);
    if (name === "rush_hour.pl") await you.pictures("rush_hour");
  }
});

job("errors are marked at their line, in the command's words", async (you) => {
  await you.writes("good(1).\nbad(X) :- X <= 3.\nhalf(X, Y) :-\n    Y is X / 0.\n");
  assert.match(await you.asks("good(X)."), /syntax error: `<=` does not mean that in Prolog\n --> oxyd.pl:2:13[^]*X = 1\.$/);
  assert.equal(await you.page.locator(".cm-lintRange-error").textContent(), "<");
  assert.match(await you.asks("half(1, Y)."), /division by zero/);
  assert.deepEqual(await you.page.locator(".cm-lintRange-error").allTextContents(), ["<", "half"]);
  assert.match(await you.asks("godo(X)."), /did you mean good\/1/);
  await you.pictures("errors");
  await you.writes("good(2).");
  assert.equal(await you.asks("good(X)."), "X = 2.");
  assert.equal(await you.page.locator(".cm-lintRange-error").count(), 0);
});

job("answers come one at a time, and the prompt has a history", async (you) => {
  assert.equal(await you.asks("member(X, [a, b, c, d])."), "X = a");
  await you.page.keyboard.press(";");
  await you.sees("transcript", "X = b");
  await you.press("All");
  await you.sees("transcript", "X = d.");
  assert.equal(await you.sinceQuery(), "X = a ;\nX = b ;\nX = c ;\nX = d.");
  await you.asks("between(1, inf, X).");
  await you.press("Stop");
  await you.sees("transcript", /X = 1\.$/);
  assert.equal(await you.sinceQuery(), "X = 1.");
  assert.equal(await you.asks("X = f(X), dif(Y, a)."), "X = f(X),\ndif(Y, a).");
  assert.equal(await you.asks("write(no_newline), fail."), "no_newline\nfalse.");
  await you.page.reload();
  await you.page.getByLabel("Query", { exact: true }).press("ArrowUp");
  await you.page.keyboard.press("ArrowUp");
  assert.equal(await you.page.locator("#query").inputValue(), "X = f(X), dif(Y, a).");
});

job("a runaway query of any kind can be stopped, and the database stays", async (you) => {
  await you.asks("assertz(kept(1)).");
  const runaways = [
    ["writeln(begun), repeat, fail.", "transcript", /begun$/],
    ["between(1, inf, N), writeln(line(N)), fail.", "transcript", /line\(\d{5}/],
    ["repeat, write(flood), fail.", "transcript", /(flood){999}/],
    ["repeat, ansi_format([fg(red)], red, []), write(-), fail.", "transcript", /(red-){999}/],
    ["writeln(asleep), sleep(1000).", "transcript", /asleep$/],
    ["nm_random(6, 6, B), nm_solve(B, _).", "progress", /\d/],
  ] as const;
  for (const [query, id, sign] of runaways) {
    await you.types(query);
    await you.sees(id, sign);
    await you.press("Stop");
    assert.equal(await you.asks("kept(X)."), "X = 1.", query);
  }
  await you.asks("between(1, inf, N).");
  await you.press("All");
  await you.sees("transcript", /N = \d{4}/);
  await you.press("Stop");
  assert.match(await you.asks("solve_naively(_)."), /out of memory/);
  await you.writes(":- writeln(looping), repeat, fail.");
  await you.types("true.");
  await you.sees("transcript", /looping$/);
  await you.page.keyboard.press("Escape");
  await you.writes("");
  await you.page.keyboard.press("Delete");
  assert.equal(await you.asks("kept(X)."), "X = 1.");
});

job("work that cannot be stopped costs the engine, and the page says so", async (you) => {
  await you.asks("setup_call_cleanup(true, member(_, [1, 2]), ( repeat, fail )).");
  await you.press("Stop");
  await you.sees("transcript", "its engine was ended");
  assert.equal(await you.asks("puzzle_solve(_Moves), length(_Moves, N)."), "N = 9.");
});

job("a board of tiles slides when clicked, and by the arrow keys", async (you) => {
  await you.asks("nm_solve([[1, 2, 3], [4, 5, 6], [0, 7, 8]], Moves).");
  await you.page.getByLabel("Tile 7, row 3, column 2").click();
  await you.page.getByLabel("Tile 7, row 3, column 1").waitFor();
  await you.page.keyboard.press("ArrowLeft");
  await you.sees("caption", "Move 2 of 2: right. Solved!");
  await you.asks("set_random(seed(1)), nm_random(3, 5, Board).");
  await you.page.getByLabel(/^Tile 14,/).waitFor();
  await you.press("Hint");
  await you.page.locator(".tile.hinted").waitFor();
  await you.pictures("tiles");
}, { colorScheme: "dark" });

job("puzzle_try/0 takes keys, and puzzle_play/1 redraws its frame", async (you) => {
  await you.types("puzzle_try.");
  await you.page.locator("#prompt[data-state=key]").waitFor();
  await you.page.keyboard.press("1");
  await you.sees("transcript", "moves made: 1; distance left: 8");
  await you.page.locator("#prompt[data-state=key]").waitFor();
  await you.page.keyboard.press("q");
  await you.sees("transcript", /true\.$/);
  const frames = await you.asks("puzzle_solve(_Moves), puzzle_play(_Moves, [delay(0.01)]).");
  assert.equal(frames, "9 of 9: left_down\n⌈ - ⌉\n|   |\n⌊ - ⌋\ntrue.");
});

job("a program survives a reload, and goes to and from a file", async (you) => {
  await you.writes("mine('ünï ✓').");
  await you.page.reload();
  assert.equal(await you.asks("mine(X)."), "X = 'ünï ✓'.");
  const [download] = await Promise.all([you.page.waitForEvent("download"), you.press("Save")]);
  assert.equal(readFileSync(await download.path(), "utf8"), "mine('ünï ✓').");
  const open = (buffer: Buffer): Promise<void> => you.page.locator("#file").setInputFiles({ name: "oxyd.pl", mimeType: "text/plain", buffer });
  await open(Buffer.from("\ufeffa(é).\r\na(2).\r\n"));
  await you.sees("editor", "a(é)");
  assert.equal(await you.asks("findall(X, a(X), Xs)."), "Xs = [é, 2].");
  await open(Buffer.from("a(é).", "latin1"));
  await you.sees("notice", "not UTF-8");
  await you.page.getByLabel("Choose a program").selectOption("oxyd.pl");
  await you.sees("editor", "mine(");
  you.page.once("dialog", (dialog) => void dialog.accept());
  await you.press("Revert");
  await you.sees("editor", "Unscrambling");
});

job("a shared program waits to be asked, and leaves the visitor's own alone", async (you) => {
  await you.writes(":- writeln(it_ran).\ntheirs('<b>&</b> ✓').");
  await you.press("Share");
  const link = await you.page.getByLabel("Link to this program").inputValue();
  await you.writes("mine(1).");
  await you.page.goto("about:blank");
  await you.page.goto(link);
  await you.sees("notice", "only when you ask");
  assert.equal(you.page.workers().length, 0);
  await you.press("Run it");
  await you.sees("transcript", "it_ran");
  await you.writes("\nedited.", "Control+End");
  await you.page.waitForURL((url) => url.href !== link);
  await you.page.reload();
  assert.equal(await you.asks("edited, theirs(X)."), "it_ran\nX = '<b>&</b> ✓'.");
  await you.page.goto(address());
  assert.equal(await you.asks("mine(X)."), "X = 1.");
  for (const [damaged, cause] of [[link.slice(0, -9), "cut short"], [link.replace("v=1", "v=2"), "another version"]] as const) {
    await you.page.goto(damaged);
    await you.sees("notice", cause);
    await you.sees("editor", "mine(1)");
  }
});

job("a link of version 1 opens", async (you) => {
  await you.page.goto(`${address()}#v=1&name=old.pl&program=H4sIAAAAAAAAAysuyS9KTdEw1NQDABdis80KAAAA`);
  await you.sees("editor", "stored(1).");
});

job("whatever Prolog prints stays text", async (you) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  await you.writes(`starting(a). solution(b). move('${markup}', a, b). show(_) :- write('${markup}'). '${markup}' oops.`);
  assert.ok((await you.asks(`write('${markup}'), X = '${markup}', throw(X).`)).includes(markup));
  await you.press(`'${markup}'`);
  await you.sees("caption", markup);
  await you.sees("picture", markup);
  assert.equal(await you.page.locator("body :is(img:not(.cm-widgetBuffer), b)").count(), 0);
});

job("at a phone's width nothing overflows, and the keyboard reaches every part", async (you) => {
  for (let presses = 0; !(await you.page.locator("#solve:focus").count()); presses++) {
    assert.ok(presses < 20);
    await you.page.keyboard.press("Tab");
  }
  await you.page.keyboard.press("Enter");
  await you.sees("caption", "Solved!");
  const reached = new Set<string>();
  for (let presses = 0; presses < 30; presses++) {
    await you.page.keyboard.press("Tab");
    reached.add(await you.page.evaluate("document.activeElement.id || document.activeElement.ariaLabel"));
  }
  for (const part of ["hint", "back", "query", "Program", "load"]) assert.ok(reached.has(part), part);
  await you.asks("puzzle_solve(Moves).");
  assert.ok(await you.page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  await you.pictures("phone");
}, { viewport: { width: 360, height: 740 } });
