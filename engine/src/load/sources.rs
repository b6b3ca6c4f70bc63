//! The texts that have been loaded, so that their clauses can be traced and replaced.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::compile::PredicateId;
use crate::machine::{Clause, Machine, State};
use crate::program::Kind;
use crate::term::Atom;

#[derive(Clone)]
pub struct SourceText {
    /// As the user wrote it.
    pub name: String,
    /// The real path of a file.
    pub path: Option<PathBuf>,
    /// When the file was last changed, as of its loading.
    pub modified: Option<SystemTime>,
    /// The module that it was loaded into.
    pub context: Atom,
    /// The module that it declares, and the line that does so.
    pub module: Option<(Atom, usize)>,
    /// The source that includes it, directly or not, and so owns its clauses.
    pub owner: Option<u32>,
    pub loaded: bool,
    /// Loading it again replaces its clauses. Other texts only add.
    pub replaces: bool,
}

fn modification_time(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl SourceText {
    /// Text that is not a file.
    pub fn text(name: &str, context: Atom, replaces: bool) -> SourceText {
        let (name, path, modified, module, owner) = (name.to_owned(), None, None, None, None);
        SourceText { name, path, modified, context, module, owner, loaded: true, replaces }
    }

    pub fn file(path: &Path, context: Atom) -> SourceText {
        SourceText {
            path: Some(path.canonicalize().unwrap_or_else(|_| path.to_owned())),
            modified: modification_time(path),
            ..SourceText::text(&path.display().to_string(), context, true)
        }
    }

    pub fn has_changed(&self) -> bool {
        self.path.as_deref().is_some_and(|path| modification_time(path) != self.modified)
    }

    pub fn path_or_name(&self) -> String {
        self.path.as_ref().map_or_else(|| self.name.clone(), |path| path.display().to_string())
    }
}

/// What tabling asks of the loader, once a predicate is tabled.
#[derive(Clone, Copy)]
pub struct LoadHooks {
    pub redirect: fn(&mut Machine, &mut Clause),
    pub worker: fn(&mut Machine, PredicateId) -> Option<PredicateId>,
    pub after_unloading: fn(&mut Machine),
}

#[derive(Clone, Default)]
pub struct Sources {
    /// Numbered from 1, as in [`Origin`](crate::program::Origin).
    all: Vec<SourceText>,
    bytes: usize,
    pub hooks: Option<LoadHooks>,
}

impl State for Sources {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Sources {
    pub fn get(&mut self, number: u32) -> &mut SourceText {
        &mut self.all[number as usize - 1]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &SourceText)> {
        (1..).zip(&self.all)
    }

    /// The source whose loading added the clauses of this one.
    pub fn owner(&mut self, number: u32) -> u32 {
        self.get(number).owner.unwrap_or(number)
    }

    /// An earlier loading of the same source.
    pub fn find(&self, wanted: &SourceText) -> Option<u32> {
        let is_same = |source: &SourceText| {
            (&source.path, source.owner) == (&wanted.path, wanted.owner)
                && (source.path.is_some() || source.name == wanted.name)
        };
        self.iter().find(|(_, source)| is_same(source)).map(|(number, _)| number)
    }

    pub fn record(&mut self, source: SourceText) -> u32 {
        let Some(number) = self.find(&source) else {
            self.bytes += 2 * size_of::<SourceText>() + source.name.len();
            self.all.push(source);
            return self.all.len() as u32;
        };
        *self.get(number) = source;
        number
    }
}

/// Removes the clauses that a source added, and the exports and operators of its module. A
/// predicate that is left with no clauses is undefined again.
pub fn unload(m: &mut Machine, number: u32) {
    let mut numbers = Vec::new();
    for (own, source) in (1..).zip(&mut m.state::<Sources>().all) {
        if own == number || source.owner == Some(number) {
            source.loaded = false;
            numbers.push(own);
        }
    }
    if let Some((name, _)) = m.state::<Sources>().get(number).module {
        m.program.update_module(name, |module| {
            (module.exports, module.operators, module.exported_operators) = Default::default();
        });
    }
    for id in m.program.ids() {
        if m.erase_where(id, |source| numbers.contains(&source)) {
            let predicate = &m.program[id];
            if predicate.kind == Kind::Static
                && !predicate.multifile
                && m.program.table(id).is_none_or(|table| table.len() == 0)
            {
                m.program.set_kind(id, Kind::Undefined);
            }
        }
    }
    m.state::<Sources>().hooks.into_iter().for_each(|hooks| (hooks.after_unloading)(m));
}
