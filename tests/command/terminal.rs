//! The REPL, through a pseudo-terminal.

use std::io::Write;
use std::time::Duration;

use nix::sys::termios::{LocalFlags, tcgetattr};
use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::Folder;

pub struct Terminal(PtySession);

impl Terminal {
    fn open(folder: &Folder, arguments: &[&str], no_colour: &str) -> Terminal {
        let mut command = folder.command(arguments);
        command.env("TERM", "xterm").env("NO_COLOR", no_colour);
        let mut terminal =
            Terminal(spawn_with_options(command, Options::new().timeout_ms(Some(60_000))).unwrap());
        terminal.sees("?- ");
        terminal
    }

    pub fn plain(folder: &Folder, arguments: &[&str]) -> Terminal {
        Terminal::open(folder, arguments, "1")
    }

    pub fn types(&mut self, keys: &str) -> &mut Terminal {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    /// Sends keys from another thread, as the command may echo more than the terminal holds.
    fn pastes(&mut self, keys: String) -> &mut Terminal {
        let mut file = self.0.process().get_file_handle().unwrap();
        std::thread::spawn(move || file.write_all(keys.as_bytes()));
        self
    }

    /// Waits for the text, and gives what came before it.
    pub fn after(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    pub fn sees(&mut self, text: &str) -> &mut Terminal {
        self.after(text);
        self
    }

    /// Types a query, and waits until the editor has let go of it.
    pub fn asks(&mut self, query: &str) -> &mut Terminal {
        self.types(query).types("\r").sees("\x1b[?2004l")
    }

    /// Presses a key once the command waits for one.
    fn presses(&mut self, key: &str) -> &mut Terminal {
        let file = self.0.process().get_file_handle().unwrap();
        while tcgetattr(&file).unwrap().local_flags.contains(LocalFlags::ICANON) {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.types(key)
    }
}

#[test]
fn answers_come_one_at_a_time() {
    let folder = Folder::new();
    let mut terminal = Terminal::plain(&folder, &[]);
    terminal.asks("between(1, 9, X).").sees("X = 1").sees("next answer");
    terminal.presses(";").sees("X = 2").presses(" ").sees("X = 3").presses("\r");
    assert!(!terminal.after("?- ").contains("X = 4"));
    terminal.asks("member(X, [a, b]).").sees("X = a");
    assert!(!terminal.presses(";").after("X = b.").contains("next answer"));
    terminal.sees("?- ").types("\x04").0.exp_eof().unwrap();
}

#[test]
fn a_query_may_span_lines_and_comes_back_from_history() {
    let folder = Folder::new();
    let mut terminal = Terminal::plain(&folder, &[]);
    terminal
        .types("X is 6 *\r")
        .asks("7.")
        .sees("X = 42.")
        .sees("?- ")
        .asks("halt.")
        .0
        .exp_eof()
        .unwrap();
    Terminal::plain(&folder, &[]).asks("\x1b[A\x1b[A").sees("X = 42.");
}

#[test]
fn tab_completes_predicates_and_files() {
    let folder = Folder::new().with("family_tree.pl", "grandparent(ann).");
    let mut terminal = Terminal::plain(&folder, &[]);
    terminal.asks("[fam\t].").sees("true.").sees("?- ");
    terminal.asks("grandp\t(X).").sees("X = ann.").sees("?- ");
    terminal.asks("exists_file('fam\t').").sees("true.");
}

#[test]
fn ctrl_c_stops_a_goal_and_keeps_the_database() {
    let folder = Folder::new();
    let mut terminal = Terminal::plain(&folder, &[]);
    terminal
        .asks("assertz(kept(1)), X is 2 * 21, print(X), nl, catch((repeat, fail), _, true).")
        .sees("42");
    terminal.types("\x03").sees("Interrupted").sees("?- ");
    terminal.asks("read(X).").sees("|: ").types("\x03").sees("Interrupted").sees("?- ");
    terminal.asks("kept(X).").sees("X = 1.");
}

#[test]
fn the_prompt_survives_running_out_of_memory() {
    let folder = Folder::new().with("deep.pl", "deep(X) :- deep(s(X)), X \\== z.");
    let mut terminal = Terminal::plain(&folder, &["deep.pl", "--max-memory", "8M"]);
    terminal
        .asks("deep(a).")
        .sees("deep/1 keeps calling itself")
        .sees("?- ")
        .asks("X is 1 + 1.")
        .sees("X = 2.");
}

#[test]
fn clauses_can_be_typed_after_user() {
    let folder = Folder::new();
    let mut terminal = Terminal::plain(&folder, &[]);
    terminal
        .asks("[user].")
        .sees("|: ")
        .asks("likes(ann, tea).")
        .sees("|: ")
        .types("\x04")
        .sees("true.")
        .sees("?- ");
    terminal.asks("likes(ann, X).").sees("X = tea.");
}

#[test]
fn user_may_be_pasted_together_with_its_clauses() {
    // This is longer than the buffers of the editor and of the terminal.
    let facts: String = (1..=600).map(|number| format!("p({number}).\r")).collect();
    let clauses = format!("{facts}\rq(N) :-\r  aggregate_all(count, p(_), M), N\tis\tM.\r");
    let bracketed = |text: &str| format!("\x1b[200~{text}\x1b[201~\r");
    let folder = Folder::new();
    let whole = format!("[user].\r{clauses}end_of_file.\rq(N).\r");
    for keys in [bracketed(&whole), whole] {
        let screen = Terminal::plain(&folder, &[]).pastes(keys).after("N = 600.");
        assert!(!screen.contains("error"), "{screen}");
    }
    // The clauses go on after the paste.
    let mut terminal = Terminal::plain(&folder, &[]);
    terminal.pastes(bracketed(&format!("[user].\r{clauses}"))).sees("|: ");
    terminal.asks("r(a).").sees("|: ").types("\x04").sees("true.").sees("?- ");
    terminal.asks("q(N), r(X).").sees("N = 600,").sees("X = a.").sees("?- ");
    // A paste among the clauses goes on with a query.
    terminal.asks("[user].").sees("|: ");
    terminal.pastes(bracketed("s(b).\rend_of_file.\rs(Y).")).sees("Y = b.");
}

#[test]
fn a_damaged_history_keeps_its_entries_and_takes_new_ones() {
    let entries = b"X is 6 *\\n7.\nY = 'caf\xe9'.\nZ = \"a\\\\\\\\b\".\nW = '\xc3";
    for header in [&b"#V2\n"[..], b"#V\xff\n"] {
        let folder = Folder::new().with("history", [header, entries].concat());
        let mut terminal = Terminal::plain(&folder, &[]);
        terminal.asks("\x1b[A\x1b[A").sees(r#"Z = "a\\b"."#).sees("?- ");
        terminal.asks("\x12X is\x05").sees("X = 42.").sees("?- ");
        // Now the file is damaged while the command runs.
        let path = folder.0.path().join("history");
        let damaged = [std::fs::read(&path).unwrap(), b"\xfe\n".to_vec()].concat();
        std::fs::write(&path, damaged).unwrap();
        terminal.asks("halt.").0.exp_eof().unwrap();
        let saved = std::fs::read_to_string(path).unwrap();
        assert!(saved.contains(&format!("{}\n", String::from_utf8_lossy(entries))), "{saved}");
        assert!(saved.ends_with("\nX is 6 *\\n7.\n\u{fffd}\nhalt.\n"), "{saved}");
    }
}

#[test]
fn a_history_that_cannot_be_saved_is_reported_once() {
    let folder = Folder::new().with("history/in_the_way", "");
    let mut terminal = Terminal::plain(&folder, &[]);
    terminal.types("X = 1.\r").sees("cannot save the history").sees("?- ");
    assert!(!terminal.types("Y is 1 + 1.\r").after("Y = 2.").contains("history"));
}

#[test]
fn long_messages_are_broken_between_words() {
    let long = "a_long_name, ".repeat(9);
    let folder = Folder::new()
        .with("long.pl", format!("p :- {long}X <= 3, {long}true."))
        .with("t.pl", format!(":- begin_tests(u).\ntest(a) :- throw('{long}').\n:- end_tests(u)."));
    let queries = [
        ("likes(ann, tea).", "assertz(Clause), or type clauses after [user]"),
        ("apropos(duplicates).", "remove duplicates; `@=<` and `@>=` keep them."),
        ("help(trace).", "turns the tracer off and `a` aborts the query."),
        ("[t], run_tests.", "a_long_name"),
        ("[long].", "write `=<` for less than or equal"),
    ];
    // A terminal that has no size counts as 80 columns wide.
    let mut terminal = Terminal::plain(&folder, &[]);
    let mut screen = String::new();
    for (query, expected) in queries {
        screen = terminal.asks(query).after("\x1b[?2004h");
        assert!(screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
        let words = screen.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains(expected), "{screen}");
    }
    let column = |text| screen.lines().find_map(|line| line.find(text)).unwrap();
    assert_eq!(column("<= 3"), column("^^"), "{screen}");
}

#[test]
fn a_huge_answer_is_shortened_until_a_key_asks_for_it() {
    let folder = Folder::new();
    let mut terminal = Terminal::plain(&folder, &[]);
    assert!(!terminal.asks("numlist(1, 3000, L).").after("Ctrl-O").contains("2999"));
    terminal.sees("?- ").types("\x0f").sees("2999, 3000].").sees("?- ");
    terminal.asks("numlist(1, 3000, L) ; true.").sees("...").presses("w").sees("2999, 3000]");
}

#[test]
fn the_tracer_takes_single_keys() {
    let folder =
        Folder::new().with("p.pl", "p(X) :- q(X), r(X).\nq(X) :- hidden(X).\nhidden(1).\nr(_).");
    let mut terminal = Terminal::plain(&folder, &["p.pl"]);
    terminal.asks("trace, p(X).").sees("Call: (1) p(").presses("c").sees("Call: (2) q(");
    assert!(!terminal.presses("s").after("Exit: (2) q(1)").contains("hidden"));
    assert!(!terminal.presses("l").after("X = 1.").contains("Call"));
    terminal
        .sees("?- ")
        .asks("trace.")
        .sees("[trace] ?- ")
        .asks("p(X).")
        .sees("Call: (1) p(")
        .presses("a")
        .sees("Interrupted");
}

#[test]
fn colour_is_on_unless_no_color_is_set() {
    let folder = Folder::new();
    for (no_colour, is_coloured) in [("", true), ("1", false)] {
        let mut terminal = Terminal::open(&folder, &[], no_colour);
        let screen = terminal.types("nope(X).\r").after("nope/1");
        assert_eq!(
            (screen.contains("\x1b[36mX"), screen.contains("\x1b[1;31merror")),
            (is_coloured, is_coloured)
        );
    }
}
