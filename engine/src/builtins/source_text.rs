//! The text of a source file, however it was saved.

use std::io::Read;
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::machine::Machine;
use crate::term::{Fault, Result};

/// The text of a file. One that is not UTF-8 is read as Latin-1, with a warning.
pub fn read(m: &mut Machine, path: &Path) -> Result<String> {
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
    let (text, is_latin) = decode(bytes).ok_or_else(|| refusal("it is not a text file".into()))?;
    if is_latin {
        let warning = format!("{} is not UTF-8, so it is read as Latin-1", path.display());
        m.host.report(Diagnostic::warning(warning).help("save it as UTF-8"));
    }
    Ok(text)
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
