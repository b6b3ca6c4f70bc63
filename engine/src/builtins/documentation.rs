//! What `system/help.pl` makes the help of every predicate from.

use crate::load::autoload::Libraries;
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$help_sources", "-Builtins, -Libraries", "", sources),
];

/// `[Name, Modes, Help]` for each builtin, and `[Name, Text]` for each library, all as strings.
fn sources(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let builtins = m.builtins().iter().map(|row| vec![row.name, row.modes, row.help]).collect();
    let libraries = m.state::<Libraries>().all.iter().map(|row| vec![row.name, row.text]).collect();
    let tables = [builtins, libraries].map(|rows: Vec<Vec<&str>>| {
        let row = |texts: Vec<&str>| {
            let strings = Vec::from_iter(texts.into_iter().map(|text| m.heap.string(text)));
            m.heap.list(strings)
        };
        let rows = Vec::from_iter(rows.into_iter().map(row));
        m.heap.list(rows)
    });
    Ok(m.unify_each(a, tables))
}
