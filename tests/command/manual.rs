//! The commands in the README and in `docs/` run as shown.
//!
//! In a `console` block, `$ oxylog ...` is run in a scratch folder, and must print the lines below
//! it. Those may be a session at the prompt: then each `?- ` line is piped to it, and the rest is
//! what it must print. A `prolog` block that opens with `% NAME.pl` is saved under that name,
//! and one with `% NAME.pl, continued` is added to it. Each must be loaded by a later command.
//!
//! In an `sh` block, `cargo run` lines are run too. The others take minutes, so the files and
//! targets that they name must only exist. `rust` blocks are the engine's doc tests.

use std::path::{Path, PathBuf};

use crate::Folder;

/// Splits a command line at the spaces outside quotes.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for c in line.chars() {
        match (c, quote) {
            ('\'' | '"', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            (' ', None) => words.push(String::new()),
            _ => words.last_mut().unwrap().push(c),
        }
    }
    words
}

fn check(folder: &Folder, page: &Path, example: &str) {
    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
    let words = words(command);
    let arguments: Vec<&str> = words.iter().skip(1).map(String::as_str).collect();
    let (queries, expected): (Vec<&str>, Vec<&str>) =
        shown.lines().partition(|line| line.starts_with("?- "));
    let run = folder.pipe(
        &arguments,
        &queries.iter().map(|query| format!("{}\n", &query[3..])).collect::<String>(),
    );
    let lines = |text: &str| {
        text.lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(
        lines(&(run.stderr + &run.stdout)),
        lines(&expected.join("\n")),
        "{}: {command}",
        page.display()
    );
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn check_shell(line: &str) {
    let words = words(line.split(" #").next().unwrap().trim());
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    if let ["cargo", "run", "--release"] | ["cargo", "run", "--release", "--", ..] = words[..] {
        let run = crate::oxylog(words.get(4..).unwrap_or_default());
        return assert_eq!((run.status, &*run.stderr), (0, ""), "{line}");
    }
    let read = |file: &str| std::fs::read_to_string(root().join(file)).expect(line);
    if words[0].contains('/') {
        let script = read(words[0]);
        assert!(
            words[1..].iter().take(1).all(|case| script.contains(&format!("\n{case})"))),
            "{line}"
        );
    }
    let manifests = read("engine/Cargo.toml") + &read("repl/Cargo.toml");
    for pair in words.windows(2) {
        let exists = match pair[0] {
            "--path" | "--manifest-path" => root().join(pair[1]).exists(),
            "-p" | "--bench" | "--test" => manifests.contains(&format!("name = {:?}", pair[1])),
            _ => true,
        };
        assert!(exists, "{line}");
    }
}

/// Gives the number of commands that were run.
fn check_page(page: &Path) -> usize {
    let (mut folder, mut unused, mut checked) = (Folder::new(), Vec::new(), 0);
    let (text, name) = (std::fs::read_to_string(page).unwrap(), page.file_name().unwrap());
    for block in text.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("prolog", text) => {
                let title = text.lines().next().unwrap().trim_end_matches(", continued");
                let file =
                    title.strip_prefix("% ").filter(|file| file.ends_with(".pl")).expect(text);
                let earlier = std::fs::read_to_string(folder.0.path().join(file));
                folder = folder.with(file, earlier.unwrap_or_default() + text);
                unused.push(file);
            }
            ("console", text) => {
                for example in text.strip_prefix("$ ").expect(text).split("\n$ ") {
                    assert!(example.starts_with("oxylog"), "{name:?}: {example}");
                    check(&folder, page, example);
                    unused.retain(|file| !example.lines().next().unwrap().contains(file));
                    checked += 1;
                }
            }
            ("sh", text) => text.lines().for_each(check_shell),
            ("rust", _) => {
                let included = format!("{}\")]", name.display());
                let crate_root = std::fs::read_to_string(root().join("engine/src/lib.rs")).unwrap();
                assert!(crate_root.contains(&included), "{name:?} is not among the doc tests");
            }
            ("text", _) => {}
            (kind, _) => panic!("{name:?}: nothing checks a `{kind}` block; is it plain `text`?"),
        }
    }
    assert!(unused.is_empty(), "{name:?}: no command loads {unused:?}");
    checked
}

#[test]
fn examples_run_as_shown() {
    let pages = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let checked: usize = pages
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .chain([root().join("README.md")])
        .map(|page| check_page(&page))
        .sum();
    assert!(checked >= 10, "only {checked} examples were found");
}
