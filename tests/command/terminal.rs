//! The REPL, through a pseudo-terminal.

use std::time::Duration;

use nix::sys::termios::{LocalFlags, tcgetattr};
use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::Folder;

struct Terminal(PtySession);

impl Terminal {
    fn open(folder: &Folder, arguments: &[&str], no_colour: &str) -> Terminal {
        let mut command = folder.command(arguments);
        command.env("TERM", "xterm").env("NO_COLOR", no_colour);
        let mut terminal =
            Terminal(spawn_with_options(command, Options::new().timeout_ms(Some(60_000))).unwrap());
        terminal.sees("?- ");
        terminal
    }

    fn plain(folder: &Folder, arguments: &[&str]) -> Terminal {
        Terminal::open(folder, arguments, "1")
    }

    fn types(&mut self, keys: &str) -> &mut Terminal {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    /// Waits for the text, and gives what came before it.
    fn after(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    fn sees(&mut self, text: &str) -> &mut Terminal {
        self.after(text);
        self
    }

    /// Types a query, and waits until the editor has let go of it.
    fn asks(&mut self, query: &str) -> &mut Terminal {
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
