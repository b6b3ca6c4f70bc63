//! Keeps tables on disk between runs.
//!
//! A file appears under its name only when it is complete, and is used only if its trailer and
//! checksum match. Any trouble with the disk just means that the table is built again. A table is
//! read and not mapped, so nothing that happens to its file later can reach a search.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::host::{SearchHost, SearchResult};
use crate::words::Words;

const MAGIC: u64 = u64::from_le_bytes(*b"oxylogPT");
/// The words summed at a time.
const CHUNK_WORDS: usize = 1 << 18;
/// A draft that has not grown for this long has no writer.
const ABANDONED: Duration = Duration::from_secs(60);

/// Where a table belongs on disk, and what the trailer must say for the file to be that table.
pub struct CacheFile {
    pub path: PathBuf,
    pub version: u64,
    pub identity: [u64; 4],
}

/// In the machine's own byte order, like the table, so that another order fails the comparison.
fn trailer(entry: &CacheFile, words: usize, sum: u64) -> Vec<u8> {
    let [a, b, c, d] = entry.identity;
    [MAGIC, entry.version, a, b, c, d, words as u64, sum].map(u64::to_ne_bytes).concat()
}

/// Each step is one-to-one in the sum and in the word, so any single damaged word shows.
fn checksum(sum: u64, words: &[u64]) -> u64 {
    let mix =
        |sum: u64, word: u64| (sum ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let mut lanes = [1; 8];
    let (rows, rest) = words.as_chunks::<8>();
    for row in rows {
        for (lane, &word) in lanes.iter_mut().zip(row) {
            *lane = mix(*lane, word);
        }
    }
    lanes.iter().chain(rest).fold(sum, |sum, &word| mix(sum, word))
}

/// Reads a table from its file, or else builds it and stores it there. `build` is given a function
/// that turns a percentage into a progress line.
pub fn obtain(
    file: Option<CacheFile>,
    words: usize,
    title: &str,
    trace: bool,
    host: &mut dyn SearchHost,
    build: impl FnOnce(&dyn Fn(u64) -> String, &mut dyn SearchHost) -> SearchResult<Words>,
) -> SearchResult<Words> {
    let stored = file.as_ref().map(|file| load(file, words, host));
    let (table, origin) = match stored.transpose()?.flatten() {
        Some(table) => (table, "read from the cache"),
        None => {
            let folder = file.as_ref().and_then(|file| file.path.parent());
            let place = folder.map(|folder| format!(", to be kept in {}", folder.display()));
            let place = place.unwrap_or_default();
            let table = build(&|percent| format!("building {title}: {percent}%{place}"), host)?;
            match file.map(|file| store(&file, &table, host)).transpose()? {
                Some(true) => (table, "built and stored in the cache"),
                Some(false) => (table, "built, but the cache could not be written"),
                None => (table, "built"),
            }
        }
    };
    if trace {
        host.trace(&format!("{title}: {origin}"));
    }
    Ok(table)
}

pub fn load(
    entry: &CacheFile,
    words: usize,
    host: &mut dyn SearchHost,
) -> SearchResult<Option<Words>> {
    let path = &entry.path;
    // Opening a pipe could block for ever.
    let Some(mut file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
        return Ok(None);
    };

    let mut found = [0; 64];
    if file
        .seek(SeekFrom::Start(words as u64 * 8))
        .and_then(|_| file.read_exact(&mut found))
        .and_then(|()| file.rewind())
        .is_err()
    {
        return Ok(None);
    }
    let (mut table, mut sum) = (Words::zeroed(host, words)?, 0);
    for start in (0..words).step_by(CHUNK_WORDS) {
        host.poll(&|| format!("reading {}", path.display()))?;
        let end = words.min(start + CHUNK_WORDS);
        if file.read_exact(&mut table.bytes_mut()[8 * start..8 * end]).is_err() {
            return Ok(None);
        }
        sum = checksum(sum, &table[start..end]);
    }
    Ok((found[..] == trailer(entry, words, sum)).then_some(table))
}

/// Removes what killed processes have left: the drafts of this table, and any that nobody is writing.
fn remove_drafts(table: &Path) {
    let Some((folder, name)) = table.parent().zip(table.file_stem()) else { return };
    let own = format!("{}.", name.to_string_lossy());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if (name.starts_with("tiles-v") || name.starts_with("puzzle-v"))
            && name.ends_with(".draft")
            && (name.starts_with(&own) || age().is_some_and(|age| age > ABANDONED))
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Returns whether the table was stored.
pub fn store(entry: &CacheFile, table: &Words, host: &mut dyn SearchHost) -> SearchResult<bool> {
    let path = &entry.path;
    let Some(mut draft) = new_draft(path) else { return Ok(false) };
    let mut sum = 0;
    for (words, bytes) in table.chunks(CHUNK_WORDS).zip(table.bytes().chunks(CHUNK_WORDS * 8)) {
        host.poll(&|| format!("writing {}", path.display()))?;
        sum = checksum(sum, words);
        if draft.write_all(bytes).is_err() {
            return Ok(false);
        }
    }
    // Not every file system has permissions, and the table is good without them.
    #[cfg(unix)]
    let _ = draft.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o444));
    let stored = draft.write_all(&trailer(entry, table.len(), sum)).is_ok()
        && match draft.persist(path) {
            Ok(_) => true,
            // A process that stored the same table first has removed this draft.
            Err(failure) => failure.error.kind() == ErrorKind::NotFound && path.is_file(),
        };
    if stored {
        remove_drafts(path);
    }
    Ok(stored)
}

/// A file beside `table` that is removed when it is dropped.
fn new_draft(table: &Path) -> Option<tempfile::NamedTempFile> {
    let (folder, name) = table.parent().zip(table.file_stem())?;
    fs::create_dir_all(folder).ok()?;
    let prefix = format!("{}.", name.to_string_lossy());
    tempfile::Builder::new().prefix(&prefix).suffix(".draft").tempfile_in(folder).ok()
}
