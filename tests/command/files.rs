//! Loading: files as people save them, and how loads extend and replace each other.

use crate::{Folder, prints};

const PROGRAM: &str = "% café\ndrink('café').\ndrink(\"thé\").\n";

#[test]
fn every_way_of_saving_gives_the_same_program() {
    let wide = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{PROGRAM}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{PROGRAM}").into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        PROGRAM.replace('\n', "\r\n").into(),
        PROGRAM.replace('\n', "\r").into(),
        PROGRAM.trim_end().into(),
        PROGRAM.replace('(', "(\u{a0}\t").replace(".\n", ".\u{a0}\n").into(),
        format!("#!/usr/bin/env oxylog\n{PROGRAM}").into(),
        format!("{PROGRAM}?- drink(_).\n").into(),
    ];
    let expected = "X = café ;\nX = \"thé\".\n";
    for (index, bytes) in variants.iter().enumerate() {
        let folder = Folder::new().with("my café/menu.pl", bytes);
        assert_eq!(
            folder.run(&["my café/menu", "--query", "drink(X)"]),
            prints(expected),
            "variant {index}"
        );
    }
    let latin: Vec<u8> = PROGRAM.chars().map(|c| c as u8).collect();
    let run = Folder::new().with("menu", latin).run(&["menu", "--query", "drink(X)"]);
    assert!(run.status == 0 && run.stdout == expected && run.stderr.contains("Latin-1"), "{run:?}");
}

#[test]
fn a_file_may_declare_its_encoding() {
    let text = b"a('\xc3\xa9').\n/*\n:- encoding(octet).\n*/ a('\xc3\xa9').\n:- encoding(iso_latin_1).\na('\xe9').\na('\xc3\xa9').\n:- encoding(utf8).\na('\xc3\xa9').";
    let run = Folder::new().with("a.pl", text).run(&["a.pl", "-g", "forall(a(X), write(X))"]);
    assert_eq!(run, prints("éééÃ©é"));
    let run = Folder::new().with("a.pl", "\n:- encoding(big5).").run(&["a.pl", "-g", "true"]);
    assert!(run.stderr.contains("a.pl, line 2: cannot change to this encoding"), "{run:?}");
}

#[test]
fn wrong_bytes_in_a_stream_get_one_warning_that_names_their_place() {
    let folder = Folder::new().with("a.txt", b"one\nca\xe9 \xe9\n\xc3");
    let goal = "open('a.txt', read, S), read_string(S, _, T), write(T), byte_count(S, 11)";
    let run = folder.run(&["-g", goal]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "one\nca\u{fffd} \u{fffd}\n\u{fffd}"));
    assert!(run.stderr.contains("a.txt, line 2, column 3: bytes that are not utf8"), "{run:?}");
    assert_eq!(run.stderr.matches("warning").count(), 1);
    let first_line = "open('a.txt', read, S), read_line_to_string(S, T), write(T)";
    assert_eq!(folder.run(&["-g", first_line]), prints("one"));
}

#[test]
fn a_spreadsheet_is_read_with_the_options_that_the_messages_suggest() {
    let folder = Folder::new().with("stock.csv", b"item;count\r\n\r\ncaf\xe9;2\r\n");
    let read = |options| {
        folder.run(&["-g", &format!("csv_read_file('stock.csv', R, [{options}]), print(R)")])
    };
    let advice = read("").stderr;
    assert!(advice.contains("separator(0';)") && advice.contains("encoding(iso_latin_1)"));
    assert_eq!(
        read("separator(0';), encoding(iso_latin_1)"),
        prints("[row(item,count),row(café,2)]")
    );
}

#[test]
fn rows_are_read_in_constant_memory() {
    let rows = format!("1,\"{}\"\n", "x".repeat(1000)).repeat(20_000);
    let goal = "aggregate_all(sum(N), csv_read_file_row('a.csv', row(N, _), []), 20000)";
    let run = Folder::new().with("a.csv", rows).run(&["--max-memory", "8M", "-g", goal]);
    assert_eq!(run, prints(""));
}

#[test]
fn options_that_ask_for_a_message_get_one() {
    let goal = "open_string('a b. c(X).', S), read_term(S, c(_), [syntax_errors(dec10), singletons(warning)])";
    let run = Folder::new().run(&["-g", goal]);
    let has_both = run.stderr.contains("line 1, column 3") && run.stderr.contains("X occurs only");
    assert!(run.status == 0 && has_both, "{run:?}");
}

#[test]
fn test_options_skip_silence_and_stop_tests() {
    let unit = |test| format!(":- begin_tests(u).\n{test}\n:- end_tests(u).\n");
    let run = |text: String| Folder::new().with("t.pl", text).run(&["t.pl", "-g", "run_tests"]);
    let skipped = ":- set_test_options([load(never), silent(true)]).\n".to_owned();
    assert_eq!(run(skipped + &unit("test(a) :- fail.")), prints(""));
    let stopped = run(unit("test(a, timeout(0.05)) :- repeat, fail."));
    assert!(stopped.status == 1 && stopped.stderr.contains("time_limit_exceeded"), "{stopped:?}");
}

#[test]
fn a_file_that_cannot_be_loaded_gets_one_line() {
    let folder = Folder::new()
        .with("picture.pl", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
        .with("folder/inner.pl", "");
    let cases = [
        ("nowhere.pl", "error: cannot find 'nowhere.pl': no such file or library\n"),
        ("picture.pl", "error: cannot open 'picture.pl': it is not a text file\n"),
        ("folder", "error: cannot find folder: it is a folder\n"),
    ];
    for (name, message) in cases {
        let run = folder.run(&[name, "-g", "true"]);
        assert_eq!((run.status, run.stderr.as_str()), (2, message));
    }
}

#[test]
fn a_second_file_extends_and_a_reload_replaces() {
    let folder = Folder::new()
        .with("a.pl", "p(a).")
        .with("b.pl", "p(b).")
        .with("c.pl", ":- multifile p/1.\np(c).");
    let run = folder.run(&["a.pl", "b.pl", "-g", "findall(X, p(X), [a, b])"]);
    assert!(run.status == 0 && run.stderr.contains("p/1 is also defined in a.pl"), "{run:?}");
    let goal = "findall(X, p(X), [a, c]), consult(a), findall(X, p(X), [c, a]), unload_file(c), findall(X, p(X), [a])";
    assert_eq!(folder.run(&["a.pl", "c.pl", "-g", goal]), prints(""));
    assert_eq!(
        folder.run(&["a.pl", "-g", "dynamic(p/1), assertz(p(new)), findall(X, p(X), [a, new])"]),
        prints("")
    );
}

#[test]
fn make_reloads_what_changed() {
    let goal = "p(old), sleep(0.02), open('a.pl', write, S), write(S, 'p(new).'), close(S), make, findall(X, p(X), [new])";
    assert_eq!(Folder::new().with("a.pl", "p(old).").run(&["a.pl", "-g", goal]), prints(""));
}

#[test]
fn a_file_finds_its_neighbours_and_its_modules_keep_their_secrets() {
    let folder = Folder::new()
        .with("app/main.pl", ":- use_module(lib/shapes).\n:- include(facts).\n:- initialization(( area(N, A), write(A) )).\nhelper(mine).")
        .with("app/facts.pl", "size(3).")
        .with("app/lib/shapes.pl", ":- module(shapes, [area/2]).\narea(N, A) :- size(N), helper(N, A).\nhelper(N, A) :- A is N * N.");
    assert_eq!(folder.run(&["app/main.pl", "-g", "\\+ catch(helper(1, _), _, fail)"]), prints("9"));
}

#[test]
fn a_file_that_loads_itself_is_stopped() {
    let run = Folder::new().with("loop.pl", ":- include(loop).\nok.").run(&[
        "loop.pl",
        "-g",
        "ok, write(yes)",
    ]);
    assert!(run.stdout == "yes" && run.stderr.contains("already being loaded"), "{run:?}");
}

#[test]
fn a_bundled_puzzle_can_be_extended() {
    let shortcut = "move(magic, From --> To) :- starting(From), solution(To).";
    let folder = Folder::new().with("magic.pl", shortcut);
    assert_eq!(
        folder.run(&["example:oxyd", "magic.pl", "--query", "puzzle_solve(Moves)"]),
        prints("Moves = [magic].\n")
    );
    assert_eq!(folder.run(&["-g", "[example:oxyd], starting(_)"]), prints(""));
}
