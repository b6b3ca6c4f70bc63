//! What the command and the page both add to the engine's answers and errors.

use oxylog::{Diagnostic, Error};

/// The full stop after an answer, which must not join a symbol before it.
pub fn full_stop(answer: &str) -> &'static str {
    let joins = |last: char| !last.is_alphanumeric() && !"_)]}'\"`!;".contains(last);
    if answer.ends_with(joins) { " ." } else { "." }
}

/// The messages of an error. `text` is the query, if a user typed it as one.
pub fn explained(error: &Error, text: Option<&str>) -> impl Iterator<Item = Diagnostic> {
    const ADVICE: &str =
        "the prompt runs goals; add a clause with assertz(Clause), or type clauses after [user]";
    const ADVICE_ON_PAGE: &str =
        "the prompt runs goals; add a clause with assertz(Clause), or write it in the program";
    let advice = if cfg!(target_family = "wasm") { ADVICE_ON_PAGE } else { ADVICE };
    let is_clause = text.is_some_and(|text| looks_like_a_clause(error, text));
    error.diagnostics().iter().cloned().map(move |mut message| {
        if message.notes.is_empty() && is_clause {
            message.notes.push(advice.to_owned());
        }
        message
    })
}

/// Whether the query is a rule, or a single call of a predicate that does not exist.
fn looks_like_a_clause(error: &Error, text: &str) -> bool {
    let unknown = || {
        let ("error", [formal, _]) = error.term()?.as_compound()? else { return None };
        let ("existence_error", [kind, indicator]) = formal.as_compound()? else { return None };
        indicator.as_compound()?.1.first()?.as_str().filter(|_| kind.as_str() == Some("procedure"))
    };
    unknown()
        .is_some_and(|name| matches!(name, ":-" | "-->") || text.trim_start().starts_with(name))
}
