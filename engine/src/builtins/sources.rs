//! Source texts: finding a file, and remembering what is loaded.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::database::Kind;
use crate::machine::{Machine, State};
use crate::term::pace::Paced;
use crate::term::{Atom, Fault, Result};

#[derive(Clone)]
pub struct Source {
    /// As the user wrote it.
    pub name: String,
    /// The real path of a file.
    pub path: Option<PathBuf>,
    /// When the file was last changed, as of its loading.
    pub modified: Option<SystemTime>,
    /// The module that it was loaded into, and the one that it declares.
    pub context: Atom,
    pub module: Option<Atom>,
    pub loaded: bool,
    /// Loading it again replaces its clauses. Other texts only add.
    pub replaces: bool,
}

/// Numbered from 1, as in [`Origin`](crate::database::Origin).
#[derive(Clone, Default)]
pub struct Sources(Vec<Source>);

impl State for Sources {}

impl Sources {
    pub fn get(&mut self, number: u32) -> &mut Source {
        &mut self.0[number as usize - 1]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Source)> {
        (1..).zip(&self.0)
    }

    pub fn path_or_name(&mut self, number: u32) -> String {
        let source = self.get(number);
        source.path.as_ref().map_or_else(|| source.name.clone(), |path| path.display().to_string())
    }

    pub fn find(&self, name: &str, path: Option<&Path>) -> Option<u32> {
        let is_same = |source: &Source| {
            source.path.as_deref() == path && (path.is_some() || source.name == name)
        };
        self.iter().find(|(_, source)| is_same(source)).map(|(number, _)| number)
    }

    pub fn record(&mut self, source: Source) -> u32 {
        match self.find(&source.name, source.path.as_deref()) {
            Some(number) => {
                *self.get(number) = source;
                number
            }
            None => {
                self.0.push(source);
                self.0.len() as u32
            }
        }
    }
}

/// Removes the clauses that a source added. A predicate that is left with none is undefined again.
pub fn unload(m: &mut Machine, number: u32) {
    m.state::<Sources>().get(number).loaded = false;
    super::tabling::forget_answers(m);
    for id in m.database.ids().paced() {
        if m.erase_where(id, |source| source == number) {
            let predicate = &m.database[id];
            if predicate.kind == Kind::Static
                && !predicate.multifile
                && m.database.table(id).is_none_or(|table| table.len() == 0)
            {
                m.set_kind(id, Kind::Undefined);
            }
        }
    }
    super::tabling::after_unloading(m);
}

/// The file that `name` means, with or without `.pl`, in `folder` or else the working one.
/// `check` is the sandbox, which is asked before anything shows whether a file exists.
pub fn locate(
    name: &Path,
    folder: Option<&Path>,
    check: impl Fn(&Path) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let mut refusal = None;
    let mut is_permitted = false;
    for base in folder.map(|folder| folder.join(name)).into_iter().chain([name.to_owned()]) {
        is_permitted |= check(&base).is_ok();
        let mut extended = base.clone().into_os_string();
        extended.push(".pl");
        let has_extension = base.extension().is_some();
        let candidates =
            if has_extension { [base, extended.into()] } else { [extended.into(), base] };
        for candidate in candidates {
            match check(&candidate) {
                Ok(path) if path.exists() && !path.is_dir() => return Ok(candidate),
                Ok(_) => {}
                Err(fault) => refusal = Some(fault),
            }
        }
    }
    let missing = Fault::existence("source_sink", name.display().to_string());
    match refusal.filter(|_| !is_permitted) {
        Some(refusal) => Err(refusal),
        None if check(name).is_ok() && name.is_dir() => Err(missing.because("it is a folder")),
        None => Err(missing),
    }
}
