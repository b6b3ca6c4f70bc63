//! The interactive top level: reads queries, and gives their answers one at a time.

use oxylog::{Engine, Query};

use crate::editor::Typed;
use crate::screen::{self, Stream};
use crate::{CUT_OFF, Exit, input, messages, wording};

/// An answer longer than this is shortened, and the whole is kept up to the second length.
const SHORT_ANSWER: usize = 2000;
const LONGEST_ANSWER: usize = 1 << 24;

const KEYS: &str = "; or space: next answer, Enter: stop, a: all the rest, w: write it in full";

#[derive(Default)]
struct Toplevel {
    has_explained_keys: bool,
    /// The last answer in full, if it was shortened.
    whole_answer: Option<String>,
}

pub fn run(engine: &mut Engine) -> Result<(), Exit> {
    Stream::Error.print(&Stream::Error.wrapped(concat!(
        "oxylog ",
        env!("CARGO_PKG_VERSION"),
        ". End a query with a full stop. Try `help.`; Ctrl-D leaves.\n\n"
    )));
    let mut toplevel = Toplevel::default();
    while !screen::is_cut_off() {
        let is_tracing = engine.run("':'(system, tracing)").unwrap_or(false);
        let prompt = if is_tracing { "[trace] ?- " } else { "?- " };
        match input::ask_for_queries(prompt, engine.predicates()) {
            Typed::Text(text) => input::push(&(text + "\n")),
            Typed::Interrupted => {}
            Typed::ShowAll => {
                toplevel.whole_answer.iter().for_each(|answer| {
                    Stream::Output.print(&format!("{answer}{}\n\n", wording::full_stop(answer)))
                });
            }
            Typed::End => return Ok(()),
        }
        while let Some(query) = input::take_query(true) {
            if let Err(error) = engine.query(&query).and_then(|query| toplevel.answer(query)) {
                Exit::from_error(&error)
                    .map_or(Ok(()), Err)
                    .inspect_err(|_| Stream::Output.end_line())?;
                messages::error(&error, Some(&query));
            }
            Stream::Output.end_line();
            Stream::Output.print("\n");
        }
    }
    Err(Exit::Status(CUT_OFF))
}

impl Toplevel {
    fn answer(&mut self, mut query: Query) -> oxylog::Result<()> {
        let mut wants_all = false;
        loop {
            let found = query.advance()?;
            let answer = query.show(Some(SHORT_ANSWER))?;
            let whole =
                answer.contains("...").then(|| query.show(Some(LONGEST_ANSWER))).transpose()?;
            self.whole_answer = whole.filter(|whole| *whole != answer);
            Stream::Output.end_line();
            Stream::Output.print(&match answer.as_str() {
                "true" | "false" => {
                    Stream::Output.styled(if found { "1" } else { "1;31" }, &answer)
                }
                _ => answer.clone(),
            });
            if !query.may_have_more() || !wants_all && !self.ask(&answer, &mut wants_all) {
                Stream::Output.print(&format!("{}\n", wording::full_stop(&answer)));
                if self.whole_answer.is_some() {
                    Stream::Output
                        .print(&Stream::Output.styled("2", "% Shortened. Ctrl-O shows all of it."));
                }
                return Ok(());
            }
            Stream::Output.print(" ;\n");
        }
    }

    /// Tells whether the user wants another answer.
    fn ask(&mut self, answer: &str, wants_all: &mut bool) -> bool {
        let mut explains = !std::mem::replace(&mut self.has_explained_keys, true);
        loop {
            let hint = match &self.whole_answer {
                _ if explains => KEYS,
                Some(_) => "w: write it in full",
                None => "",
            };
            match Stream::Output.with_hint(hint, input::read_key) {
                Some(';' | ' ' | '\t' | 'n' | 'r') => return true,
                Some('a') => {
                    *wants_all = true;
                    return true;
                }
                None | Some('\n' | '.' | 'c' | 'q') => return false,
                Some('w') => Stream::Output
                    .print(&format!("\n{}", self.whole_answer.take().as_deref().unwrap_or(answer))),
                Some(_) => explains = true,
            }
        }
    }
}
