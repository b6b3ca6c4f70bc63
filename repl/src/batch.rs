//! Running goals and queries with nobody to ask: `-g`, `--query` and piped input.

use oxylog::{Diagnostic, Engine, Error, Severity};

use crate::options::Options;
use crate::screen::{self, Stream};
use crate::{ERROR, Exit, FAILURE, input, json};

fn fatal(error: Error) -> Exit {
    Exit::from_halt(&error).unwrap_or_else(|| {
        screen::error(&error, None);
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
    screen::diagnostic(&Diagnostic::new(Severity::Warning, format!("the goal failed: {goal}")));
    Err(Exit::Status(FAILURE))
}

pub fn query(engine: &mut Engine, text: &str, options: &Options) -> Result<(), Exit> {
    let limit = options.limit.unwrap_or(u64::MAX);
    let count = if options.json {
        print_json(engine, text, limit)
    } else {
        print_answers(engine, text, limit)
    };
    if count.map_err(fatal)? == 0 { Err(Exit::Status(FAILURE)) } else { Ok(()) }
}

fn print_json(engine: &mut Engine, text: &str, limit: u64) -> oxylog::Result<u64> {
    let mut count = 0;
    for answer in engine.query(text)?.take(limit.try_into().unwrap_or(usize::MAX)) {
        json::write_answer(&mut std::io::BufWriter::new(Stream::Output), &answer?).ok();
        count += 1;
    }
    Ok(count)
}

/// Gives the number of answers.
fn print_answers(engine: &mut Engine, text: &str, limit: u64) -> oxylog::Result<u64> {
    let mut query = engine.query(text)?;
    let mut count = 0;
    loop {
        count += u64::from(query.advance()?);
        let answer = query.show(None)?;
        let is_last = count == limit || !query.may_have_more();
        Stream::Output.end_line();
        Stream::Output.print(&format!(
            "{answer}{}\n",
            if is_last { screen::full_stop(&answer) } else { " ;" }
        ));
        if is_last {
            return Ok(count);
        }
    }
}

/// Answers every query on stdin. A goal that reads takes the lines after its own.
pub fn piped(engine: &mut Engine) -> Result<(), Exit> {
    let mut waiting = String::new();
    let mut is_over = false;
    while !is_over {
        let line = input::read_piped_line();
        is_over = line.is_empty();
        waiting += String::from_utf8_lossy(&line).trim_start_matches('\u{feff}');
        if !is_over && !line.contains(&b'.') {
            continue;
        }
        while let Some(text) = take_query(&mut waiting, is_over) {
            if let Err(error) = print_answers(engine, &text, u64::MAX) {
                Exit::from_halt(&error).map_or(Ok(()), Err)?;
                screen::error(&error, Some(&text));
            }
        }
    }
    Ok(())
}

/// Takes the first whole query, or at the end of the input whatever is left.
pub fn take_query(waiting: &mut String, is_over: bool) -> Option<String> {
    let end = match oxylog::text_status(waiting) {
        oxylog::TextStatus::Complete(end) => end,
        oxylog::TextStatus::Incomplete if is_over => waiting.len(),
        _ => return None,
    };
    Some(waiting.drain(..end).collect::<String>().trim_start().to_owned())
}
