//! The help text of every predicate: from the builtin table, and from the libraries' comments.
//!
//! In a library, lines of `%! name(+Mode, -Mode)` are followed by the `%  ` lines that they share.

use crate::load::autoload::{Libraries, Library};
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$documentation", "-Entries", "", documentation),
];

struct Entry {
    name: &'static str,
    arity: usize,
    /// `system`, or the name that `use_module(library(Name))` takes.
    library: &'static str,
    signature: String,
    text: String,
}

/// Builtins in the order of their table, then each library in the order of its text.
fn entries(m: &mut Machine) -> Vec<Entry> {
    let public = m.builtins().iter().filter(|builtin| !builtin.name.starts_with('$'));
    let from_table = public.map(|builtin| Entry {
        name: builtin.name,
        arity: builtin.arity(),
        library: "system",
        signature: match builtin.modes {
            "" => builtin.name.into(),
            modes => format!("{}({modes})", builtin.name),
        },
        text: builtin.help.into(),
    });
    from_table.chain(m.state::<Libraries>().all.iter().flat_map(from_comments)).collect()
}

fn from_comments(library: &Library) -> Vec<Entry> {
    let home = if library.name.starts_with("system/") { "system" } else { library.name };
    let (mut entries, mut lines) = (Vec::new(), library.text.lines().peekable());
    while lines.peek().is_some() {
        let mut take = |mark: &str| -> Vec<&'static str> {
            let block = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(mark)));
            block.map(|line| line[mark.len()..].trim()).collect()
        };
        let (signatures, text) = (take("%! "), take("%  ").join(" "));
        if signatures.is_empty() {
            lines.next();
        }
        entries.extend(signatures.into_iter().map(|signature| {
            let (name, arity) = name_and_arity(signature);
            Entry { name, arity, library: home, signature: signature.into(), text: text.clone() }
        }));
    }
    entries
}

/// Of `name`, `name(+A, -B)`, or either of them followed by `//`.
fn name_and_arity(signature: &str) -> (&str, usize) {
    let (head, hidden) = signature.strip_suffix("//").map_or((signature, 0), |head| (head, 2));
    let (name, count) =
        head.split_once('(').map_or((head, 0), |(name, modes)| (name, modes.split(',').count()));
    (name.trim_matches('\''), count + hidden)
}

/// A list of `doc(Name, Arity, Library, Signature, Text)`; the last two are strings.
fn documentation(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (entries, doc) = (entries(m), m.atoms.intern("doc"));
    let term = |entry: Entry| {
        let (name, library) = (m.atoms.cell(entry.name), m.atoms.cell(entry.library));
        let (signature, text) = (m.heap.string(&entry.signature), m.heap.string(&entry.text));
        m.heap.compound(doc, &[name, Cell::count(entry.arity), library, signature, text])
    };
    let terms: Vec<Cell> = entries.into_iter().map(term).collect();
    let list = m.heap.list(terms);
    Ok(m.unify(a[0], list))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::autoload;
    use crate::term::Set;

    #[test]
    fn every_library_loads_and_documents_what_it_exports() {
        let m = &mut *crate::builtins::machine();
        m.host.collected = Some(Vec::new());
        let entries = entries(m);
        assert!(entries.iter().all(|entry| entry.text.ends_with('.')));
        let documented: Set<_> = entries.iter().map(|entry| (entry.name, entry.arity)).collect();
        assert_eq!(documented.len(), entries.len(), "a predicate is documented twice");
        for (name, exporters) in autoload::exports(m) {
            for &(arity, library) in exporters {
                let module = autoload::load(m, library);
                let functor = crate::term::Functor::new(m.atoms.own(name), arity);
                assert!(m.lookup(module, functor).is_some(), "{name}/{arity} is not defined");
                let is_hidden = name.starts_with('$') || library.name == "system/unsupported";
                let has_text = documented.contains(&(name.as_str(), arity));
                assert!(is_hidden || has_text, "{name}/{arity} is not documented");
            }
        }
        assert!(m.host.collected.take().unwrap().is_empty(), "a library has an error");
    }
}
