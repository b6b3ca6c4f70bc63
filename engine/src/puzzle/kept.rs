//! What an engine keeps from one search to the next, and how it tells that the puzzle has changed.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, Weak};

use super::lock;
use super::space::Explored;
use crate::machine::{Machine, State};
use crate::term::{Atom, AtomMarks, Cell, Functor, Result, Stored, Tag, Word};
use oxylog_search::derived::TableStore;

/// What is kept gives way to a search that has no use for it, if it takes more than one part in
/// this many of the memory limit.
const KEPT_SHARE: usize = 4;

/// A program that uses one of these may call a predicate whose name it does not mention.
const NAME_MAKERS: &[&str] = &[
    "atom_concat",
    "atomic_list_concat",
    "atom_chars",
    "atom_codes",
    "atom_string",
    "current_predicate",
    "format",
    "name",
    "sub_atom",
    "term_to_atom",
    "term_string",
];

#[derive(Default)]
pub struct Kept {
    pub tables: Arc<TableStore>,
    /// The space that answered the last question.
    pub space: Option<Arc<Mutex<Explored>>>,
    /// That one and those that choice points hold, by their numbers.
    pub spaces: Vec<(usize, Weak<Mutex<Explored>>)>,
}

/// Its memory is charged to one engine, so a copy of that engine starts afresh.
impl Clone for Kept {
    fn clone(&self) -> Kept {
        Kept::default()
    }
}

impl State for Kept {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        let spaces = self.spaces.iter().filter_map(|(_, space)| space.upgrade());
        spaces.for_each(|space| lock(&space).mark_atoms(marks));
    }
}

/// Called before a search begins.
pub fn make_room(machine: &mut Machine, uses_tables: bool) {
    let most = machine.limits.memory / KEPT_SHARE;
    let kept: &mut Kept = machine.state();
    if !uses_tables && kept.tables.bytes() > most {
        kept.tables.clear();
    }
    kept.space.take_if(|space| lock(space).bytes() > most);
}

fn names(words: &[Word]) -> impl Iterator<Item = Atom> {
    words.iter().filter_map(|&word| match word.is(Tag::Header) {
        true => Some(Functor::from_header(word).name()),
        false => word.as_atom(),
    })
}

/// Takes a term and a list of atoms. Gives a number that changes with the clauses of any predicate
/// that the term can lead to, and those of the atoms that are mentioned on the way. Any atom in a
/// clause may be a closure, so it leads to each of the program's predicates of that name.
pub fn dependencies(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let roots = Stored::new(&mut machine.heap, arguments[0]);
    let makers: Vec<Atom> = NAME_MAKERS.iter().map(|name| machine.atoms.intern(name)).collect();
    let program = &machine.program;
    let mut unreached: HashMap<Atom, Vec<_>, foldhash::fast::RandomState> = HashMap::default();
    for id in program.ids().filter(|&id| !program.is_library(program[id].module)) {
        if let Some(table) = program.table(id) {
            unreached.entry(program[id].functor.name()).or_default().push(table);
        }
    }
    let mut mentioned: HashSet<Atom, foldhash::fast::RandomState> = HashSet::default();
    let (mut waiting, mut stamp) = (vec![roots.words()], 0u64);
    while let Some(words) = waiting.pop() {
        for name in names(words).filter(|&name| mentioned.insert(name)) {
            let reached = match makers.contains(&name) {
                true => unreached.drain().flat_map(|(_, tables)| tables).collect(),
                false => unreached.remove(&name).unwrap_or_default(),
            };
            for table in reached.into_iter().filter(|table| table.len() > 0) {
                let mut hasher = DefaultHasher::new();
                (table.modified, table.len()).hash(&mut hasher);
                stamp = stamp.wrapping_add(hasher.finish());
                waiting.push(table.words());
            }
        }
    }
    let mut asked = machine.list_argument(arguments[1])?;
    asked.retain(|cell| cell.as_atom().is_some_and(|atom| mentioned.contains(&atom)));
    let asked = machine.heap.list(asked);
    Ok(machine.unify(arguments[2], Cell::int((stamp >> 5) as i64))
        && machine.unify(arguments[3], asked))
}
