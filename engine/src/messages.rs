//! Exceptions and other messages as sentences, with a likely fix where there is one.

use crate::diagnostic::{Diagnostic, Frame, Limit, Location};
use crate::load::autoload;
use crate::load::sources::Sources;
use crate::machine::Machine;
use crate::program::{Kind, Origin};
use crate::syntax::{self, SyntaxError, WriteOptions};
use crate::term::{Cell, Functor, Terms, known};

/// A term as a message shows it: quoted, short, and with `_` for its variables.
pub fn show(m: &Machine, term: Cell) -> String {
    let options = WriteOptions {
        max_depth: 10,
        anonymous: true,
        max_bytes: 1 << 16,
        ..WriteOptions::quoted()
    };
    let mut text = String::new();
    let cut = syntax::write(&mut text, &m.heap, &m.atoms, &m.syntax, term, &options).is_err();
    match text.char_indices().nth(240) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text + if cut { "..." } else { "" },
    }
}

pub fn indicator(m: &Machine, functor: Functor) -> String {
    let name = show(m, functor.name().into());
    let is_symbolic = m.syntax.operators.contains(functor.name());
    if is_symbolic {
        format!("({name})/{}", functor.arity())
    } else {
        format!("{name}/{}", functor.arity())
    }
}

pub fn syntax_error(error: &SyntaxError, location: Location) -> Diagnostic {
    Diagnostic {
        location: Some(location),
        help: error.help.clone(),
        ..Diagnostic::error(format!("syntax error: {}", error.message))
    }
}

/// An exception as a sentence, with the predicates that were running.
pub fn describe(m: &mut Machine, ball: Cell) -> Diagnostic {
    let Some([formal, context]) = m.heap.matching(ball, known::ERROR) else {
        return match ball.as_atom().map(|atom| m.atoms.text(atom)) {
            Some("time_limit_exceeded") => {
                Diagnostic::error("the time limit of call_with_time_limit/2 was exceeded")
            }
            _ => Diagnostic::error(format!("unhandled exception: {}", show(m, ball))),
        };
    };
    let unknown = m.heap.variable();
    let [culprit, detail] = m.heap.matching(context, known::CONTEXT).unwrap_or([context, unknown]);
    let detail = detail
        .as_atom()
        .map(|atom| m.atoms.text(atom).to_owned())
        .or_else(|| (!detail.is_var()).then(|| m.heap.as_string(detail))?);
    let mut diagnostic = describe_formal(m, formal, detail);
    if let Some([file, line, column, _]) = m.heap.matching(context, m.atoms.intern("file")) {
        let column = column.as_int().unwrap_or(0) + 1;
        diagnostic.notes.push(format!(
            "in {}, line {}, column {column}",
            show(m, file),
            show(m, line)
        ));
    }
    let culprit = m.indicator_argument(known::USER, culprit).ok().map(|(_, functor)| functor);
    let is_about_culprit =
        |functor: &Functor| !diagnostic.message.contains(&indicator(m, *functor));
    let is_general =
        diagnostic.message.starts_with("out of memory") || diagnostic.message.starts_with("cannot");
    if let Some(functor) = culprit.filter(is_about_culprit).filter(|_| !is_general) {
        diagnostic.message = format!("{}: {}", indicator(m, functor), diagnostic.message);
    }
    let mut running = m.backtrace().to_vec();
    running.retain(|&(module, functor, _)| {
        !m.program.is_library(module) && !m.atoms.text(functor.name()).starts_with('$')
    });
    // The one clause of a tabled predicate stands at its declaration. The program's own are in a worker.
    if let [(module, functor, _), _, ..] = running[..]
        && m.program.find(module, functor).is_some_and(|id| crate::tabling::worker(m, id).is_some())
    {
        running.remove(0);
    }
    for (_, name, Origin { source, line }) in running {
        let own = crate::tabling::tabled_name(m.atoms.text(name.name())).map(str::to_owned);
        let name = own.map_or(name, |own| Functor::new(m.atoms.intern(&own), name.arity()));
        let file = (source != 0).then(|| m.state::<Sources>().get(source).name.clone());
        let location = file.map(|file| Location::of_line(file, line as usize));
        diagnostic.backtrace.push(Frame { predicate: indicator(m, name), location });
    }
    let innermost = diagnostic.backtrace.first().and_then(|frame| frame.location.clone());
    diagnostic.location = diagnostic.location.or(innermost);
    let mut running: Vec<&str> =
        diagnostic.backtrace.iter().map(|frame| &*frame.predicate).collect();
    running.dedup();
    if !running.is_empty() {
        diagnostic.notes.push(format!("in {}", running.join(", called from ")));
    }
    diagnostic
}

pub fn with_article(kind: &str) -> String {
    let first_word = kind.split('_').next().unwrap_or_default();
    let sounds_like_you = ["uniq", "unit", "unif", "use", "uri", "url", "utf", "uuid"]
        .iter()
        .any(|start| kind.starts_with(start));
    match kind {
        "callable" => "a goal".to_owned(),
        "evaluable" => "a number or an arithmetic function".to_owned(),
        "not_less_than_zero" | "nonneg" => "an integer that is not negative".to_owned(),
        "atomic" | "compound" => {
            format!("{} term", with_article(&format!("{kind} "))).replace("  ", " ")
        }
        "text" => kind.to_owned(),
        _ if kind.contains('(') => format!("a term of the type {kind}"),
        _ if kind.ends_with("pairs") || kind.ends_with("parameters") => kind.replace('_', " "),
        _ if first_word == "not" => format!("a value that is {}", kind.replace('_', " ")),
        // A name that does not start with a word, such as that of a predicate, is kept as it is.
        _ if !first_word.contains(['a', 'e', 'i', 'o', 'u', 'y']) => format!("a valid {kind}"),
        _ if kind.starts_with(['a', 'e', 'i', 'o', 'u']) && !sounds_like_you => {
            format!("an {}", kind.replace('_', " "))
        }
        _ => format!("a {}", kind.replace('_', " ")),
    }
}

fn describe_formal(m: &mut Machine, formal: Cell, mut detail: Option<String>) -> Diagnostic {
    let name = m.heap.functor(formal).map_or("", |functor| m.atoms.text(functor.name())).to_owned();
    let cells = m.heap.arguments(formal).iter().take(4).copied().collect::<Vec<_>>();
    let shown: Vec<String> = cells.iter().map(|&part| show(m, part)).collect();
    let parts: Vec<&str> = shown.iter().map(String::as_str).collect();
    let words = |name: &str| name.replace('_', " ");
    let mut help = None;
    let message = match (name.as_str(), &parts[..]) {
        ("instantiation_error", []) => "an argument is unbound where a value is needed".to_owned(),
        ("uninstantiation_error", [found]) => {
            format!("expected an unbound variable, found {found}")
        }
        ("type_error", ["evaluable", found]) => {
            format!("{found} is not a number or an arithmetic function")
        }
        ("domain_error", [kind, _]) if kind.starts_with("row_arity(") && detail.is_some() => {
            detail.take().unwrap_or_default()
        }
        ("type_error" | "domain_error", [kind, found]) => {
            format!("expected {}, found {found}", with_article(kind))
        }
        ("existence_error", ["procedure", name]) => {
            help = m
                .indicator_argument(known::USER, cells[1])
                .ok()
                .and_then(|(_, functor)| suggestion(m, functor));
            format!("unknown procedure {name}")
        }
        ("existence_error", ["source_sink", name]) => {
            format!(
                "cannot find {name}: {}",
                detail.take().unwrap_or_else(|| "no such file or library".to_owned())
            )
        }
        ("existence_error", ["feature", _]) if detail.is_some() => {
            detail.take().unwrap_or_default()
        }
        ("existence_error", ["matching_rule", goal]) => format!("no `=>` rule matches {goal}"),
        ("existence_error", [kind, name]) => format!("there is no {} {name}", words(kind)),
        ("existence_error", ["key", key, dict]) => format!("there is no key {key} in {dict}"),
        ("occurs_check", [_, term]) => format!("this unification would make {term} cyclic"),
        ("determinism_error", [goal, _, "fail", _]) => format!("{goal} was to succeed, and failed"),
        ("determinism_error", [goal, ..]) => format!("{goal} left a choice point"),
        ("duplicate_key", [key]) => format!("a dict cannot have the key {key} twice"),
        ("permission_error", ["modify", "static_procedure", name]) => {
            if *name == "(',')/2" || *name == "','/2" {
                (detail, help) = (
                    None,
                    Some(
                        "a clause has one head; is a `.` typed as `,`, or is `:-` missing?"
                            .to_owned(),
                    ),
                );
            }
            help = help.or(detail.take_if(|detail| detail.starts_with("declare")));
            format!("cannot change the static procedure {name}")
        }
        ("permission_error", [action, "source_sink", name]) => format!("cannot {action} {name}"),
        ("permission_error", [action, kind, name]) => {
            format!("no permission to {} the {} {name}", words(action), words(kind))
        }
        ("evaluation_error", ["zero_divisor"]) => "division by zero".to_owned(),
        ("evaluation_error", ["undefined"]) => "the result is undefined".to_owned(),
        ("evaluation_error", [problem]) => words(problem),
        ("representation_error", [limit]) if detail.is_some() && !limit.starts_with("max_") => {
            detail.take().unwrap_or_default()
        }
        ("representation_error", [limit]) => format!("beyond the limit {limit}"),
        ("resource_error", ["memory"]) => {
            format!("out of memory (the limit is {})", size(m.limits.memory))
        }
        ("resource_error", [resource]) => format!("not enough {}", words(resource)),
        ("syntax_error", [kind]) => {
            format!("syntax error: {}", detail.take().unwrap_or_else(|| words(kind)))
        }
        ("context_error" | "host_error" | "system_error" | "format", _) if detail.is_some() => {
            detail.take().unwrap_or_default()
        }
        ("format", [_]) if cells[0].as_atom().is_some() => parts[0].trim_matches('\'').to_owned(),
        ("format_argument_type", [_, found]) if detail.is_some() => {
            format!("{}, found {found}", detail.take().unwrap_or_default())
        }
        ("assertion_error", [_, goal]) => format!("this assertion failed: {goal}"),
        _ => show(m, formal),
    };
    let message = detail.map_or_else(|| message.clone(), |detail| format!("{message}: {detail}"));
    let limit = (name == "resource_error" && parts == ["memory"]).then_some(Limit::Memory);
    Diagnostic { help, limit, ..Diagnostic::error(message) }
}

fn size(bytes: usize) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|(shift, _)| bytes.trailing_zeros() >= *shift);
    unit.map_or_else(
        || format!("{bytes} bytes"),
        |(shift, unit)| format!("{} {unit}", bytes >> shift),
    )
}

/// Other arities of the name, or else the closest spelling.
fn suggestion(m: &mut Machine, functor: Functor) -> Option<String> {
    let names = callable_names(m);
    let wanted = m.atoms.text(functor.name());
    let mut arities: Vec<usize> =
        names.iter().filter(|(name, _)| name == wanted).map(|&(_, arity)| arity).collect();
    arities.sort_unstable();
    if !arities.is_empty() {
        let listed: Vec<String> = arities
            .iter()
            .map(|&arity| indicator(m, Functor::new(functor.name(), arity)))
            .collect();
        return Some(format!("check the number of arguments: there is {}", listed.join(", ")));
    }
    let private = m.program.namesakes(functor).find(|&id| {
        m.program[id].kind != Kind::Undefined && !m.program.is_library(m.program[id].module)
    });
    if let Some(id) = private {
        return Some(format!(
            "the module {} defines it, but it is not imported here",
            show(m, m.program[id].module.into())
        ));
    }
    let allowed = if wanted.len() > 200 { return None } else { (wanted.chars().count() + 1) / 4 };
    let distance = |(name, arity): &(String, usize)| {
        (
            strsim::osa_distance(&name.to_lowercase(), &wanted.to_lowercase()),
            *arity != functor.arity(),
        )
    };
    let close = names
        .iter()
        .filter(|(name, _)| name.len().abs_diff(wanted.len()) < 8)
        .min_by_key(|name| distance(name));
    close
        .filter(|name| distance(name).0 <= allowed.min(2))
        .map(|(name, arity)| format!("did you mean {name}/{arity}?"))
}

/// The name and arity of every predicate that a user may call, the user's own first.
pub fn callable_names(m: &mut Machine) -> Vec<(String, usize)> {
    let exports = autoload::exports(m);
    let is_own = |id: &_| {
        m.program.visible(known::USER, m.program[*id].functor) == Some(*id)
            && m.program[*id].kind != Kind::Undefined
    };
    let mut ids: Vec<_> = m.program.ids().filter(is_own).collect();
    ids.sort_unstable_by_key(|&id| (m.program.is_library(m.program[id].module), id.0));
    let defined = ids
        .into_iter()
        .map(|id| m.program[id].functor)
        .map(|functor| (m.atoms.text(functor.name()).to_owned(), functor.arity()));
    let mut exported: Vec<_> = exports
        .iter()
        .flat_map(|(name, arities)| arities.iter().map(|&(arity, _)| (name.clone(), arity)))
        .collect();
    exported.sort_unstable();
    let names: indexmap::IndexSet<_> =
        defined.chain(exported).filter(|(name, _)| !name.starts_with('$')).collect();
    names.into_iter().collect()
}
