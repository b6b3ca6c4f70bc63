//! The commands in the README and in `docs/` run as shown.
//!
//! In a `console` block, `$ oxylog ...` is run in a scratch folder, and must print the lines below
//! it. Those may be a session at the prompt: then each `?- ` line is piped to it, and the rest is
//! what it must print. A `prolog` block that opens with `% NAME.pl` is saved under that name,
//! and one with `% NAME.pl, continued` is added to it.

use std::path::Path;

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

#[test]
fn examples_run_as_shown() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for page in pages
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .chain([root.join("README.md")])
    {
        let mut folder = Folder::new();
        for block in std::fs::read_to_string(&page).unwrap().split("```").skip(1).step_by(2) {
            if let Some(text) = block.strip_prefix("prolog\n")
                && let Some(name) = text
                    .lines()
                    .next()
                    .and_then(|line| line.trim_end_matches(", continued").strip_prefix("% "))
                    .filter(|name| name.ends_with(".pl"))
            {
                let earlier =
                    std::fs::read_to_string(folder.0.path().join(name)).unwrap_or_default();
                folder = folder.with(name, earlier + text);
            }
            let examples =
                block.strip_prefix("console").into_iter().flat_map(|text| text.split("\n$ "));
            for example in examples.filter(|example| example.starts_with("oxylog")) {
                check(&folder, &page, example);
                checked += 1;
            }
        }
    }
    assert!(checked >= 10, "only {checked} examples were found");
}
