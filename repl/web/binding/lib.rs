//! The engine for JavaScript: one query at a time, in slices. It uses only the public interface.

mod events;
#[path = "../../src/wording.rs"]
mod wording;

use std::time::Duration;

use oxylog::{Answer, CancelHandle, Engine, ErrorKind, Query, Step, Term, Text};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use events::{Listener, Stream};

/// A term whose text has more bytes than this is shortened.
const SHORT_ANSWER: usize = 20_000;
/// A value with more subterms than this is left out of [`Session::bindings`].
const LARGEST_BINDING: usize = 50_000;

/// An engine, with its query if one is open.
#[wasm_bindgen]
pub struct Session {
    /// The query has the engine while it is open.
    engine: Option<Engine>,
    query: Option<Query<'static>>,
    goal: String,
    answer: Option<Answer>,
    cancel: CancelHandle,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(iso: bool, terminal: bool, max_memory: usize, seconds: Option<f64>) -> Session {
        let mut builder = Engine::builder()
            .iso(iso)
            .terminal(terminal)
            .max_memory(max_memory)
            .allow_environment()
            .output(Stream("output"))
            .error_output(Stream("errors"))
            .on_diagnostic(events::diagnostic)
            .on_progress(|line| events::send(json!({ "kind": "progress", "text": line })));
        if let Some(limit) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            builder = builder.timeout(limit);
        }
        let mut engine = builder.build();
        if terminal {
            engine.register_async("get_single_char", events::key).ok();
            let flags =
                "set_prolog_flag(toplevel_residue_vars, true), set_stream(user_output, tty(true))";
            engine.run(flags).ok();
        }
        Session::of(engine)
    }

    /// Offers a program that `consult(Group:Name)` loads.
    pub fn bundle(&mut self, name: &str, text: &str) {
        self.idle().configure(|settings| settings.bundle(name, text));
    }

    /// A session with a copy of the program. It closes the query first.
    pub fn fork(&mut self) -> Session {
        Session::of(self.idle().clone())
    }

    /// Starts a query in place of the last. An error in its text comes with the first step.
    pub fn open(&mut self, goal: String) {
        self.idle();
        self.query = self.engine.take().map(|engine| engine.into_query(&goal));
        (self.goal, self.answer) = (goal, None);
    }

    /// Binds a variable of the query to a string.
    pub fn bind(&mut self, name: &str, text: String) {
        self.query = self.query.take().map(|query| query.bind(name, Text(text)));
    }

    /// Runs a slice of the query. It is then `paused`, wants a `key`, has an answer and perhaps `more`,
    /// or has given its `last` answer, has `failed`, was `stopped` or had an `error`.
    #[wasm_bindgen(
        unchecked_return_type = r#""paused" | "key" | "more" | "last" | "failed" | "stopped" | "error""#
    )]
    pub fn step(&mut self, inferences: u32, listener: Listener) -> String {
        let outcome =
            events::heard_by(listener, self.cancel.clone(), || match self.slice(inferences) {
                Ok(outcome) => outcome,
                Err(error) if error.kind() == ErrorKind::Cancelled => "stopped",
                Err(error) => {
                    wording::explained(&error, Some(&self.goal))
                        .for_each(|it| events::diagnostic(&it));
                    "error"
                }
            });
        outcome.to_owned()
    }

    /// Gives a key to the `get_single_char/1` that waits for one.
    pub fn press(&self, code: i32) {
        events::press(code);
    }

    /// Ends the query, which runs its cleanup goals.
    pub fn close(&mut self, listener: Listener) {
        events::heard_by(listener, self.cancel.clone(), || _ = self.idle());
    }

    /// The last answer, as the text of a list of `Name = Value`.
    pub fn bindings(&self) -> String {
        let pairs = self.answer.iter().flat_map(Answer::iter).filter(|pair| is_small(pair.1));
        let equation =
            |(name, value): (&str, &Term)| Term::compound("=", [&Term::atom(name), value]);
        Term::list(pairs.map(equation)).to_string()
    }

    /// The value of a variable in the last answer, as JSON.
    pub fn json(&self, name: &str) -> Option<String> {
        Some(self.answer.as_ref()?.get::<Value>(name).ok()?.to_string())
    }
}

impl Session {
    fn of(engine: Engine) -> Session {
        let cancel = engine.cancel_handle();
        Session { engine: Some(engine), query: None, goal: String::new(), answer: None, cancel }
    }

    fn idle(&mut self) -> &mut Engine {
        let returned = self.query.take().and_then(Query::into_engine);
        self.engine.get_or_insert_with(|| returned.expect("the query had the engine"))
    }

    fn slice(&mut self, inferences: u32) -> oxylog::Result<&'static str> {
        let Some(query) = &mut self.query else { return Ok("stopped") };
        let (found, answer) = match query.step(inferences.into()) {
            Ok(Step::Answer(answer)) => (true, Some(answer)),
            Ok(Step::Done) => (false, self.answer.take()),
            Ok(_) => return Ok(if events::wants_key() { "key" } else { "paused" }),
            // A cyclic or huge answer has no Rust value, and can still be shown.
            Err(error) => (
                true,
                query
                    .show(Some(0))
                    .ok()
                    .filter(|text| text != "false")
                    .map(|_| None)
                    .ok_or(error)?,
            ),
        };
        self.answer = answer;
        let (text, has_more) = (query.show(Some(SHORT_ANSWER))?, query.may_have_more());
        events::send(json!({ "kind": "answer", "text": text, "stop": wording::full_stop(&text) }));
        Ok(match found {
            true if has_more => "more",
            true => "last",
            false => "failed",
        })
    }
}

fn is_small(term: &Term) -> bool {
    let (mut waiting, mut count) = (vec![term], 1);
    while let Some(term) = waiting.pop() {
        let parts = term.as_list().or(term.as_compound().map(|it| it.1)).unwrap_or_default();
        count += parts.len() + term.as_str().map_or(0, |text| text.len() / 16);
        if count > LARGEST_BINDING {
            return false;
        }
        waiting.extend(parts);
    }
    true
}
