//! Running goals and queries with nobody to ask: `-g`, `--query` and piped input.

use oxylog::{Engine, Error, ErrorKind, Severity};

use crate::options::Options;
use crate::screen::{self, Stream};
use crate::{CUT_OFF, ERROR, Exit, FAILURE, input, json, messages, wording};

fn fatal(error: Error) -> Exit {
    Exit::from_error(&error).unwrap_or_else(|| {
        messages::error(&error, None);
        Exit::Status(ERROR)
    })
}

pub fn succeeds(engine: &mut Engine, goal: &str) -> Result<bool, Exit> {
    engine.run(goal).map_err(fatal)
}

pub fn goal(engine: &mut Engine, goal: &str) -> Result<(), Exit> {
    if succeeds(engine, goal)? {
        return Ok(());
    }
    messages::say(Severity::Warning, format!("the goal failed: {goal}"));
    Err(Exit::Status(FAILURE))
}

pub fn query(engine: &mut Engine, text: &str, options: &Options) -> Result<(), Exit> {
    let limit = options.limit.unwrap_or(u64::MAX);
    let print = if options.json { print_json } else { print_answers };
    let mut count = 0;
    match print(engine, text, limit, &mut count) {
        Ok(()) if count == 0 => Err(Exit::Status(FAILURE)),
        // The query has succeeded, and whoever reads its answers has seen enough.
        Err(error)
            if error.kind() == ErrorKind::Cancelled && count > 0 && Stream::Output.is_closed() =>
        {
            Ok(())
        }
        printed => printed.map_err(fatal),
    }
}

fn print_json(engine: &mut Engine, text: &str, limit: u64, count: &mut u64) -> oxylog::Result<()> {
    for answer in engine.query(text)?.take(limit.try_into().unwrap_or(usize::MAX)) {
        let written = json::write_answer(&mut std::io::BufWriter::new(Stream::Output), &answer?);
        *count += 1;
        if written.is_err() {
            break;
        }
    }
    Ok(())
}

fn print_answers(
    engine: &mut Engine,
    text: &str,
    limit: u64,
    count: &mut u64,
) -> oxylog::Result<()> {
    let mut query = engine.query(text)?;
    loop {
        *count += u64::from(query.advance()?);
        let answer = query.show(None)?;
        let is_last = *count == limit || !query.may_have_more();
        Stream::Output.end_line();
        Stream::Output.print(&format!(
            "{answer}{}\n",
            if is_last { wording::full_stop(&answer) } else { " ;" }
        ));
        if is_last {
            return Ok(());
        }
    }
}

/// Answers every query on stdin.
pub fn piped(engine: &mut Engine) -> Result<(), Exit> {
    while let Some(text) = input::next_piped_query() {
        if screen::is_cut_off() {
            return Err(Exit::Status(CUT_OFF));
        }
        if let Err(error) = print_answers(engine, &text, u64::MAX, &mut 0) {
            Exit::from_error(&error).map_or(Ok(()), Err)?;
            messages::error(&error, Some(&text));
        }
    }
    Ok(())
}
