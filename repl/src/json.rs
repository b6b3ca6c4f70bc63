//! Answers as JSON. A term may be deeper than the native stack allows, so this keeps its own.

use std::collections::HashMap;
use std::io::{self, Write};

use oxylog::{Answer, Term};

/// Beyond this, a reader that holds numbers as doubles would change an integer.
const MAX_EXACT: u64 = (1 << 53) - 1;

pub fn write_answer(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    let residual = Term::list(answer.residual_goals());
    let bindings = answer.iter().filter(|(name, _)| !name.starts_with('_'));
    let mut variables = HashMap::new();
    out.write_all(b"{")?;
    for (index, (name, value)) in bindings
        .chain((!answer.residual_goals().is_empty()).then_some(("residual", &residual)))
        .enumerate()
    {
        write!(out, "{}{}:", if index == 0 { "" } else { "," }, quoted(name))?;
        write_term(out, value, &mut variables)?;
    }
    out.write_all(b"}\n")?;
    out.flush()
}

/// `variables` numbers the variables as they are first written.
fn write_term(
    out: &mut impl Write,
    term: &Term,
    variables: &mut HashMap<usize, usize>,
) -> io::Result<()> {
    // The items that each open array or object still has to write, and what closes it.
    let mut open = vec![(std::slice::from_ref(term).iter().enumerate(), "")];
    // How many of those are dicts. Within one, the constants of JSON are written as such.
    let mut dicts = 0;
    while let Some((items, closing)) = open.last_mut() {
        let Some((index, term)) = items.next() else {
            out.write_all(closing.as_bytes())?;
            dicts -= usize::from(*closing == "}");
            open.pop();
            continue;
        };
        out.write_all(if index == 0 { b"" } else { b"," })?;
        // In a dict, each value is followed by its key.
        let key =
            if *closing == "}" { items.next().and_then(|(_, key)| key_text(key)) } else { None };
        key.iter().try_for_each(|key| write!(out, "{}:", quoted(key)))?;
        match term {
            Term::Atom(text) if dicts > 0 && matches!(&**text, "true" | "false" | "null") => {
                write!(out, "{text}")?
            }
            Term::Atom(text) | Term::String(text) => write!(out, "{}", quoted(text))?,
            Term::Integer(value) if value.unsigned_abs() <= MAX_EXACT => write!(out, "{value}")?,
            Term::Float(value) if value.is_finite() => write!(out, "{value:?}")?,
            Term::Variable(number) => {
                let count = variables.len();
                write!(
                    out,
                    "{{\"var\":\"{}\"}}",
                    Term::Variable(*variables.entry(*number).or_insert(count))
                )?;
            }
            Term::List(items) => {
                out.write_all(b"[")?;
                open.push((items.iter().enumerate(), "]"));
            }
            Term::Compound(name, parts) if &**name == "$dict" && is_dict(parts) => {
                out.write_all(b"{")?;
                dicts += 1;
                open.push((parts[1..].iter().enumerate(), "}"));
            }
            Term::Compound(name, parts)
                if &**name == "$no_arguments" && parts[0].as_str().is_some() =>
            {
                write!(
                    out,
                    "{{\"functor\":{},\"args\":[]}}",
                    quoted(parts[0].as_str().unwrap_or_default())
                )?;
            }
            Term::Compound(name, arguments) => {
                write!(out, "{{\"functor\":{},\"args\":[", quoted(name))?;
                open.push((arguments.iter().enumerate(), "]}"));
            }
            number => write!(out, "{{\"number\":\"{number}\"}}")?,
        }
    }
    Ok(())
}

fn key_text(key: &Term) -> Option<String> {
    if let Term::Integer(number) = key {
        Some(number.to_string())
    } else {
        key.as_str().map(Into::into)
    }
}

/// Whether these are a tag, and then values and keys by turns.
fn is_dict(parts: &[Term]) -> bool {
    parts.len() % 2 == 1 && parts.iter().skip(2).step_by(2).all(|key| key_text(key).is_some())
}

fn quoted(text: &str) -> serde_json::Value {
    text.into()
}
