//! The file that keeps the history between runs, in rustyline's format.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use oxylog::Severity;
use rustyline::history::{FileHistory, History};

use crate::messages;

/// Holds no path if history is off.
pub struct HistoryFile {
    path: Option<PathBuf>,
    has_warned: bool,
}

impl HistoryFile {
    pub fn load(entries: &mut FileHistory) -> HistoryFile {
        let path = path();
        // A file that cannot be used is reported when the first entry is saved.
        if let Some(path) = &path {
            mend(path).ok();
            entries.load(path).ok();
        }
        HistoryFile { path, has_warned: false }
    }

    pub fn add(&mut self, entries: &mut FileHistory, entry: &str) {
        if entries.add(entry).unwrap_or(false)
            && let Some(path) = &self.path
            && let Err(error) = entries.append(path).or_else(|error| {
                mend(path).map_err(|_| error)?;
                entries.append(path)
            })
            && !std::mem::replace(&mut self.has_warned, true)
        {
            let message = format!("cannot save the history in {}: {error}", path.display());
            messages::say(Severity::Warning, message);
        }
    }
}

/// `OXYLOG_HISTORY`, where an empty value keeps no history, or else a file in the user's data folder.
fn path() -> Option<PathBuf> {
    if let Some(path) = std::env::var_os("OXYLOG_HISTORY") {
        return (!path.is_empty()).then(|| path.into());
    }
    let folder = dirs::data_dir()?.join("oxylog");
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}

/// rustyline reads no further than a byte that is not UTF-8, and then never saves. It also joins a
/// new entry to a last line that was cut short. This mends both, and keeps every entry.
fn mend(path: &Path) -> io::Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let bytes = std::fs::read(path)?;
    let mut text = String::from_utf8_lossy(&bytes).into_owned();
    if text.as_bytes() != bytes {
        let message =
            format!("replaced bytes that are not UTF-8 in the history, {}", path.display());
        messages::say(Severity::Warning, message);
        // Without this first line, rustyline would not undo the escapes in the other entries.
        if text.lines().next() != Some("#V2") {
            text.insert_str(0, "#V2\n");
        }
    }
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    if text.as_bytes() == bytes {
        return Ok(());
    }
    // The text is never shorter, so the file need not be emptied first.
    std::fs::OpenOptions::new().write(true).open(path)?.write_all(text.as_bytes())
}
