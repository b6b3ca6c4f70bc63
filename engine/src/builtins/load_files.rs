//! What the argument of `consult/1` and its relatives names: a file, a library, a bundled program,
//! or `user`.

use std::path::{Path, PathBuf};

use super::consult::{self, Manner};
use super::sources::{self, Source, Sources};
use super::text::{Text, atomic_text, system_name};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fault, Result, Terms, known};

/// Text that is not a file. Unless it `replaces`, it only ever adds clauses.
pub fn text_source(name: &str, context: Atom, replaces: bool) -> Source {
    Source {
        name: name.to_owned(),
        path: None,
        modified: None,
        context,
        module: None,
        loaded: true,
        replaces,
    }
}

fn file_source(path: &Path, context: Atom) -> Source {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let modified = path.metadata().and_then(|file| file.modified()).ok();
    Source { path: Some(real), modified, ..text_source(&path.display().to_string(), context, true) }
}

/// Starts to load a file that has been located.
pub fn begin_file(
    m: &mut Machine,
    path: &Path,
    context: Atom,
    manner: Manner,
) -> Result<(usize, u32)> {
    let text = super::source_text::read(m, path)?;
    consult::begin(m, file_source(path, context), text, manner)
}

pub fn bundled(m: &Machine, name: &str) -> Option<String> {
    m.host.bundled.iter().find(|(bundled, _)| bundled == name).map(|(_, text)| text.to_string())
}

/// An atom, a string, or names joined by `/`.
fn file_name(m: &Machine, mut term: Cell) -> Result<String> {
    let mut parts = Vec::new();
    loop {
        let [rest, last] = m
            .heap
            .matching(term, known::SLASH)
            .filter(|_| parts.len() < 256)
            .unwrap_or([term, term]);
        let text = atomic_text(m, last).filter(|_| !m.heap.is_number(last));
        let text = text.map(|text| system_name(text).map(Text::into_string)).transpose()?;
        parts.push(text.ok_or_else(|| {
            if last.is_var() { Fault::instantiation() } else { Fault::domain("source_sink", last) }
        })?);
        if rest == term {
            parts.reverse();
            return Ok(parts.join("/"));
        }
        term = rest;
    }
}

fn locate(m: &mut Machine, name: &str) -> Result<PathBuf> {
    let folder = consult::folder(m);
    sources::locate(Path::new(name), folder.as_deref(), |path| m.host.access.check_read(path))
}

/// Reads what is typed, up to the end of the input or `end_of_file.`
fn typed_text(m: &mut Machine) -> Result<String> {
    if m.host.terminal {
        m.host.write_error(b"% Type clauses, then Ctrl-D or `end_of_file.`\n").ok();
    }
    let mut bytes = Vec::new();
    loop {
        let start = bytes.len();
        let length = m.host.read_line(&mut bytes).unwrap_or(0);
        m.poll()?;
        m.reserve(bytes.len())?;
        if length == 0 || bytes[start..].trim_ascii_end().ends_with(b"end_of_file.") {
            return Ok(String::from_utf8_lossy(&bytes).into_owned());
        }
    }
}

/// `How` is `always`, `once` or `include`. Gives `module(Module)` for a library, and otherwise
/// `load(Depth, Source)`, where the depth is `none` if there is nothing to do.
pub fn open(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, term) = m.strip_module(m.context, a[0]);
    let how = m.atoms.shared_text(m.atom_argument(a[1])?);
    if let Some([name]) = m.heap.matching(term, m.atoms.intern("library")) {
        let Some(library) = m.find_library(name) else {
            let fallback = m.atoms.intern("$absent_library");
            return m.jump_to_system(fallback, &[name, a[2]]);
        };
        let loaded = m.load_library(library);
        let result = m.heap.compound(known::MODULE, &[loaded.into()]);
        return Ok(m.unify(a[2], result));
    }
    let name = file_name(m, term)?;
    let manner = if &*how == "include" { Manner::Include } else { Manner::Nested };
    let bundled_name = format!("{}:{name}", m.atoms.text(module));
    let (depth, source) = if let Some(text) = bundled(m, &bundled_name) {
        consult::begin(m, text_source(&bundled_name, known::USER, true), text, manner)?
    } else if term == known::USER.into() {
        let text = typed_text(m)?;
        consult::begin(m, text_source("user", module, false), text, manner)?
    } else {
        let path = locate(m, &name)?;
        let sources = m.state::<Sources>();
        let known = sources.find(&name, file_source(&path, module).path.as_deref());
        match known.filter(|&number| &*how == "once" && sources.get(number).loaded) {
            Some(number) => (0, number),
            None => begin_file(m, &path, module, manner)?,
        }
    };
    let depth = if depth == 0 || manner == Manner::Include {
        m.atoms.cell("none")
    } else {
        Cell::count(depth)
    };
    let result = m.heap.compound(m.atoms.intern("load"), &[depth, Cell::int(source.into())]);
    Ok(m.unify(a[2], result))
}

/// Fails for a source that is not a module.
pub fn source_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let wanted = m.integer_argument(a[0])?;
    let module = m
        .state::<Sources>()
        .iter()
        .find(|(number, _)| i64::from(*number) == wanted)
        .and_then(|(_, source)| source.module);
    Ok(module.is_some_and(|module| m.unify(a[1], module.into())))
}

/// `file(Path, Name, Module, Changed)` for each loaded file.
pub fn loaded_files(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let loaded: Vec<Source> = m
        .state::<Sources>()
        .iter()
        .map(|(_, source)| source)
        .filter(|source| source.loaded)
        .cloned()
        .collect();
    let describe = |source: Source| {
        let path = source.path?;
        let changed =
            Cell::boolean(path.metadata().and_then(|file| file.modified()).ok() != source.modified);
        let parts = [
            m.atoms.cell(&path.display().to_string()),
            m.atoms.cell(&source.name),
            source.context.into(),
            changed,
        ];
        Some(m.heap.compound(m.atoms.intern("file"), &parts))
    };
    let files: Vec<Cell> = loaded.into_iter().filter_map(describe).collect();
    let list = m.heap.list(files);
    Ok(m.unify(a[0], list))
}

pub fn unload_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, term) = m.strip_module(m.context, a[0]);
    let name = file_name(m, term)?;
    let path = locate(m, &name).ok().and_then(|path| file_source(&path, module).path);
    let names = [format!("{}:{name}", m.atoms.text(module)), format!("{name}.pl"), name];
    // A file that has been deleted is still known by its name.
    let is_meant =
        |source: &Source| path.is_some() && source.path == path || names.contains(&source.name);
    let found =
        m.state::<Sources>().iter().find(|(_, source)| is_meant(source)).map(|(number, _)| number);
    found.into_iter().for_each(|number| sources::unload(m, number));
    Ok(true)
}
