//! An answer as the top level shows it: valid Prolog, with the user's names for variables.

use crate::machine::Machine;
use crate::syntax::{self, WriteOptions, literals};
use crate::term::{Cell, Map, Result, Terms, known, walk};

/// `values` and `pending` are lists: of the variables' values, and of their constraints.
pub fn answer(
    m: &mut Machine,
    names: &[String],
    values: Cell,
    pending: Cell,
    max_length: Option<usize>,
) -> Result<String> {
    let all: Vec<(&String, Cell)> = names.iter().zip(m.heap.list_parts(values).0).collect();
    let mut shown: Vec<(String, Cell)> = all
        .iter()
        .filter(|(name, _)| !name.starts_with('_'))
        .map(|&(name, value)| (name.clone(), value))
        .collect();
    let goals: Vec<Cell> = m.heap.list_parts(pending).0;
    let everything =
        m.heap.list(shown.iter().map(|binding| binding.1).chain(goals.iter().copied()));

    // Of variables that are one, the last gives its name to them all, and a hidden one yields.
    let mut labels: Map<Cell, String> = Map::default();
    let hidden_first = all
        .iter()
        .filter(|(name, _)| name.starts_with('_'))
        .chain(all.iter().filter(|(name, _)| !name.starts_with('_')));
    labels.extend(
        hidden_first
            .filter(|(_, value)| value.is_var())
            .map(|&(name, value)| (value, name.clone())),
    );
    let mut fresh = (0..)
        .map(|number| format!("_{}", literals::variable_name(number)))
        .filter(|name| !names.contains(name));
    for point in walk::cycle_points(&m.heap, everything) {
        let owner =
            shown.iter().find(|binding| binding.1 == point).map(|binding| binding.0.clone());
        let name = owner.unwrap_or_else(|| {
            let name = fresh.next().unwrap_or_default();
            shown.push((name.clone(), point));
            name
        });
        labels.insert(point, name);
    }
    for variable in walk::singletons(&m.heap, everything) {
        labels.entry(variable).or_insert_with(|| "_".to_owned());
    }
    for variable in walk::variables(&m.heap, everything) {
        labels.entry(variable).or_insert_with(|| fresh.next().unwrap_or_default());
    }

    let room = crate::limits::memory::READ_TEXT.of(m.free_memory());
    let mut options = WriteOptions { spacing: true, names: labels, ..WriteOptions::quoted() };
    let mut write = |term: Cell, priority: u16| {
        let mut attempt = |max_depth: usize, max_bytes: usize| {
            let mut text = String::new();
            (options.priority, options.max_depth, options.max_bytes) =
                (priority, max_depth, max_bytes);
            syntax::write(&mut text, &m.heap, &m.atoms, &m.syntax, term, &options).map(|()| text)
        };
        let Some(length) = max_length else { return attempt(0, room) };
        let fitting =
            [0, 40, 10, 5, 2].into_iter().find_map(|depth| attempt(depth, length.min(room)).ok());
        // What does not fit even then is one long name, number or string.
        fitting.map_or_else(
            || {
                attempt(2, room)
                    .map(|text| text.chars().take(length).chain("...".chars()).collect())
            },
            Ok,
        )
    };
    let mut lines = Vec::new();
    for (index, (name, value)) in shown.iter().enumerate() {
        if !value.is_var() {
            lines.push(format!("{name} = {}", write(*value, 699)?));
        } else if let Some((next, _)) = shown[index + 1..].iter().find(|later| later.1 == *value) {
            lines.push(format!("{name} = {next}"));
        }
    }
    for goal in goals {
        let (module, plain) = m.strip_module(known::USER, goal);
        lines.push(write(
            if module == known::USER || m.program.is_library(module) { plain } else { goal },
            999,
        )?);
    }
    Ok(if lines.is_empty() { "true".to_owned() } else { lines.join(",\n") })
}
