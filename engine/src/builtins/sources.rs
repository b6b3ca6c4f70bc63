//! Source texts: finding a file, decoding it however it was saved, and remembering what is loaded.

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

/// The text of a file, and whether it had to be read as Latin-1.
pub fn read(m: &mut Machine, path: &Path) -> Result<(String, bool)> {
    use std::io::Read;
    let refusal = |cause: String| {
        Fault::permission("open", "source_sink", path.display().to_string()).because(cause)
    };
    let mut bytes = Vec::new();
    // A device may never end, so the size that a file claims is not enough.
    let room = m.free_memory() / 2;
    let read = std::fs::File::open(path).and_then(|file| {
        bytes.reserve(room.min(file.metadata()?.len() as usize));
        file.take(room as u64).read_to_end(&mut bytes)
    });
    if read.map_err(|error| refusal(error.kind().to_string()))? == room {
        return Err(
            Fault::out_of_memory().because(format!("{} is too large to load", path.display()))
        );
    }
    decode(bytes).ok_or_else(|| refusal("it is not a text file".into()))
}

fn decode(mut bytes: Vec<u8>) -> Option<(String, bool)> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.chunks(2).map(|pair| unit([pair[0], pair.get(1).copied().unwrap_or(0)]));
        char::decode_utf16(units).collect::<std::result::Result<String, _>>().ok()
    };
    let (text, is_latin) = match bytes[..] {
        [0xff, 0xfe, ..] => (wide(&bytes[2..], u16::from_le_bytes)?, false),
        [0xfe, 0xff, ..] => (wide(&bytes[2..], u16::from_be_bytes)?, false),
        [1..128, 0, 1..128, 0, ..] => (wide(&bytes, u16::from_le_bytes)?, false),
        [0, 1..128, 0, 1..128, ..] => (wide(&bytes, u16::from_be_bytes)?, false),
        _ => {
            if bytes.starts_with(b"\xef\xbb\xbf") {
                bytes.drain(..3);
            }
            match String::from_utf8(bytes) {
                Ok(text) => (text, false),
                Err(error) => {
                    (error.as_bytes().iter().map(|&byte| char::from(byte)).collect(), true)
                }
            }
        }
    };
    (!text.contains('\0')).then_some((text, is_latin))
}

/// Evens out line ends, and blanks what is no part of the program: a byte-order mark, a `#!` line,
/// and the end-of-file character of old editors.
pub fn normalise(mut text: String) -> String {
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.starts_with("#!") {
        text.replace_range(..1, "%");
    }
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text
}
