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
