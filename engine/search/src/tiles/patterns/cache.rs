//! Keeps tables on disk between runs.
//!
//! A file appears under its name only when it is complete, and is used only if its trailer and
//! checksum match. Any trouble with the disk just means that the table is built again. A table is
//! read and not mapped, so nothing that happens to its file later can reach a search.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::plan::Pattern;
use crate::host::{Host, Outcome};
use crate::words::Words;

/// Raise this with any change to the numbering of nodes or orders, or to the layout below.
const VERSION: u64 = 1;
const MAGIC: u64 = u64::from_le_bytes(*b"oxylogPT");
/// The words summed at a time.
const CHUNK_WORDS: usize = 1 << 18;
/// A draft that has not grown for this long has no writer.
const ABANDONED: Duration = Duration::from_secs(60);

pub fn path(folder: &Path, pattern: &Pattern) -> PathBuf {
    let Pattern { shape, homes, hole } = pattern;
    folder.join(format!("tiles-v{VERSION}-{}x{}-{homes:x}-{hole}.table", shape.rows, shape.columns))
}

/// In the machine's own byte order, like the table, so that another order fails the comparison.
fn trailer(pattern: &Pattern, words: usize, sum: u64) -> Vec<u8> {
    let Pattern { shape, homes, hole } = *pattern;
    let fields = [
        MAGIC,
        VERSION,
        shape.rows as u64,
        shape.columns as u64,
        homes,
        hole as u64,
        words as u64,
        sum,
    ];
    fields.map(u64::to_ne_bytes).concat()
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

pub fn load(
    path: &Path,
    pattern: &Pattern,
    words: usize,
    host: &mut dyn Host,
) -> Outcome<Option<Words>> {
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
    Ok((found[..] == trailer(pattern, words, sum)).then_some(table))
}

/// Removes what killed processes have left: the drafts of this table, and any that lie still.
fn remove_drafts(table: &Path) {
    let Some((folder, name)) = table.parent().zip(table.file_stem()) else { return };
    let own = format!("{}.", name.to_string_lossy());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if name.starts_with("tiles-v")
            && name.ends_with(".draft")
            && (name.starts_with(&own) || age().is_some_and(|age| age > ABANDONED))
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Returns whether the table was stored.
pub fn store(path: &Path, pattern: &Pattern, table: &Words, host: &mut dyn Host) -> Outcome<bool> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let draft = path.with_extension(format!(
        "{}-{}.draft",
        std::process::id(),
        DRAFTS.fetch_add(1, Relaxed)
    ));
    let created =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(&draft));
    let Ok(file) = created else { return Ok(false) };
    // A process that stored the same table first has removed this draft.
    let is_placed = || match fs::rename(&draft, path) {
        Ok(()) => true,
        Err(error) => error.kind() == ErrorKind::NotFound && path.is_file(),
    };
    let stored = write(file, path, pattern, table, host).map(|written| written && is_placed());
    if stored == Ok(true) {
        remove_drafts(path);
    } else {
        let _ = fs::remove_file(&draft);
    }
    stored
}

fn write(
    mut file: File,
    path: &Path,
    pattern: &Pattern,
    table: &Words,
    host: &mut dyn Host,
) -> Outcome<bool> {
    let mut sum = 0;
    for (words, bytes) in table.chunks(CHUNK_WORDS).zip(table.bytes().chunks(CHUNK_WORDS * 8)) {
        host.poll(&|| format!("writing {}", path.display()))?;
        sum = checksum(sum, words);
        if file.write_all(bytes).is_err() {
            return Ok(false);
        }
    }
    // Not every file system has permissions, and the table is good without them.
    #[cfg(unix)]
    let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o444));
    Ok(file.write_all(&trailer(pattern, table.len(), sum)).is_ok())
}
