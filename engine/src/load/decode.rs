//! The text of a source file, however it was saved.

use std::io::Read;
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::host::streams::Encoding;
use crate::machine::Machine;
use crate::syntax::{Reader, sentence_end};
use crate::term::{Fault, Result, Terms, known};

pub fn read(m: &mut Machine, path: &Path) -> Result<String> {
    let refusal = |cause: String| {
        Fault::permission("open", "source_sink", path.display().to_string()).because(cause)
    };
    let mut bytes = Vec::new();
    // A device may never end, so the size that a file claims is not enough.
    let room = crate::limits::memory::READ_TEXT.of(m.free_memory());
    let read = std::fs::File::open(path).and_then(|file| {
        bytes.reserve(room.min(file.metadata()?.len() as usize));
        file.take(room as u64).read_to_end(&mut bytes)
    });
    if read.map_err(|error| refusal(error.kind().to_string()))? == room {
        return Err(
            Fault::out_of_memory().because(format!("{} is too large to load", path.display()))
        );
    }
    let text = decode(m, &path.display().to_string(), bytes);
    text.ok_or_else(|| refusal("it is not a text file".into()))
}

/// The text of a source, unless it is none. It is UTF-8, UTF-16, or what `:- encoding(Name)` says
/// from there on. Bytes that are wrong for that are read as Latin-1, with a warning.
pub fn decode(m: &mut Machine, name: &str, mut bytes: Vec<u8>) -> Option<String> {
    let (mut encoding, mut start) = Encoding::marked(&bytes).unwrap_or(match bytes[..] {
        [1..128, 0, 1..128, 0, ..] => (Encoding::Utf16Le, 0),
        [0, 1..128, 0, 1..128, ..] => (Encoding::Utf16Be, 0),
        _ => (Encoding::Utf8, 0),
    });
    if encoding != Encoding::Utf8 {
        bytes.resize(bytes.len().next_multiple_of(2), 0);
        return encoding.decode_all(&bytes[start..]).filter(|text| !text.contains('\0'));
    }
    if bytes.contains(&0) {
        return None;
    }
    let mut text = String::with_capacity(bytes.len());
    let changes = declared_encodings(m, name, &bytes, start);
    for (end, next) in changes.into_iter().chain([(bytes.len(), encoding)]) {
        let length = text.len();
        if encoding.decode(&bytes[start..end], &mut text).1 > 0 {
            text.truncate(length);
            Encoding::Latin1.decode(&bytes[start..end], &mut text);
            let expected = if encoding == Encoding::Utf8 { "UTF-8" } else { encoding.name() };
            let warning = format!("{name} is not {expected}, so it is read as Latin-1");
            m.host.report(Diagnostic::warning(warning).help("save it as UTF-8"));
        }
        (start, encoding) = (end, next);
    }
    Some(text)
}

/// The offset after each `:- encoding(Name)` from `start` on, and the encoding that it names.
fn declared_encodings(
    m: &mut Machine,
    file: &str,
    bytes: &[u8],
    mut start: usize,
) -> Vec<(usize, Encoding)> {
    let Some(last) = bytes.windows(9).rposition(|word| word == b"encoding(") else { return vec![] };
    // The ends of sentences are ASCII in any encoding, so they can be found before decoding.
    let ascii = |(at, &byte)| match byte {
        b'#' if at == start => '%',
        b'\r' => '\n',
        128.. => 'x',
        _ => char::from(byte),
    };
    let outline: String = bytes.iter().enumerate().map(ascii).collect();
    let mut found = Vec::new();
    while let Some(length) = sentence_end(&outline[start..]).filter(|_| start <= last) {
        let sentence = &outline[start..start + length];
        start += length;
        if sentence.contains("encoding(")
            && let Ok(Some(read)) = Reader::new(sentence).read(&mut m.heap, &mut m.atoms, &m.syntax)
            && let Some([goal]) = m.heap.matching(read.term, known::NECK)
            && let Some([name]) = m.heap.matching(goal, m.atoms.intern("encoding"))
        {
            // The directive itself was readable a byte at a time, so the text is not UTF-16.
            let named = name.as_atom().and_then(|name| Encoding::named(m.atoms.text(name)));
            match named.filter(|named| named.length("a") == 1) {
                Some(encoding) => found.push((start, encoding)),
                None => {
                    let line = bytes[..start].split(|&byte| byte == b'\n').count();
                    let error = format!("{file}, line {line}: cannot change to this encoding");
                    m.host.report(Diagnostic::error(error).help("use utf8 or iso_latin_1"));
                }
            }
        }
    }
    found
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
