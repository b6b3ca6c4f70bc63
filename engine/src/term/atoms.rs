//! The atom table. Clones share it until one of them adds an atom.
//!
//! An atom that no term holds is reclaimed, but only between calls. Rust code that keeps an
//! atom for longer must pin it, or report it when asked for its marks.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;

use super::pace::{self, Paced};
use super::{Cell, Tag, known};

/// An interned name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Atom(pub u32);

#[derive(Clone)]
struct Entry {
    text: Arc<str>,
    characters: usize,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Used,
    Pinned,
}

/// What an atom costs beside its text: its entry, its allocation and its place in the hash table.
const OVERHEAD: usize = size_of::<Entry>() + 48;

#[derive(Clone, Default)]
struct Table {
    entries: Vec<Entry>,
    by_text: HashTable<Atom>,
    hasher: foldhash::fast::RandomState,
    free: Vec<Atom>,
    bytes: usize,
}

/// As `Arc::from`, with checkpoints.
fn share(text: &str) -> Arc<str> {
    if text.len() <= 256 * pace::STRIDE {
        return text.into();
    }
    let bytes: Arc<[u8]> = text.as_bytes().iter().paced().copied().collect();
    // SAFETY: `str` has the layout of `[u8]`, and these are all the bytes of a `str`.
    unsafe { Arc::from_raw(Arc::into_raw(bytes) as *const str) }
}

#[derive(Clone)]
pub struct Atoms(Arc<Table>);

impl Default for Atoms {
    fn default() -> Atoms {
        let mut atoms = Atoms(Arc::default());
        for (index, text) in known::TEXTS.iter().enumerate() {
            let atom = atoms.intern_pinned(text);
            debug_assert_eq!(atom.0 as usize, index, "`{text}` is a known atom twice");
        }
        atoms
    }
}

impl Atoms {
    pub fn intern(&mut self, text: &str) -> Atom {
        let hash = self.0.hasher.hash_one(text);
        if let Some(&atom) = self.0.by_text.find(hash, |&atom| self.text(atom) == text) {
            return atom;
        }
        let entry = Entry { text: share(text), characters: pace::count(text), state: State::Used };
        let Table { entries, by_text, hasher, free, bytes } = Arc::make_mut(&mut self.0);

        let atom = free.pop().unwrap_or(Atom(entries.len() as u32));
        match entries.get_mut(atom.0 as usize) {
            Some(place) => *place = entry,
            None => entries.push(entry),
        }
        *bytes += text.len() + OVERHEAD;
        by_text
            .insert_unique(hash, atom, |other| hasher.hash_one(&*entries[other.0 as usize].text));
        atom
    }

    /// Interns `text` and gives it as a term.
    pub fn cell(&mut self, text: &str) -> Cell {
        Cell::atom(self.intern(text))
    }

    pub fn intern_pinned(&mut self, text: &str) -> Atom {
        let atom = self.intern(text);
        self.pin(atom);
        atom
    }

    /// Keeps an atom for as long as the engine lives.
    pub fn pin(&mut self, atom: Atom) {
        if self.0.entries[atom.0 as usize].state != State::Pinned {
            Arc::make_mut(&mut self.0).entries[atom.0 as usize].state = State::Pinned;
        }
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        &self.0.entries[atom.0 as usize].text
    }

    /// The text without a borrow of the table, and without a copy.
    pub fn shared_text(&self, atom: Atom) -> Arc<str> {
        self.0.entries[atom.0 as usize].text.clone()
    }

    /// The length in characters. It equals the length in bytes exactly when the text is ASCII.
    pub fn length(&self, atom: Atom) -> usize {
        self.0.entries[atom.0 as usize].characters
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes
    }

    pub fn unmarked(&self) -> AtomMarks {
        AtomMarks(vec![false; self.0.entries.len()])
    }

    /// Frees every atom that is neither marked nor pinned.
    pub fn sweep(&mut self, marks: &AtomMarks) {
        let is_garbage = |entry: &Entry, marked: bool| entry.state == State::Used && !marked;
        if !self.0.entries.iter().zip(&marks.0).any(|(entry, &marked)| is_garbage(entry, marked)) {
            return;
        }
        let Table { entries, by_text, free, bytes, .. } = Arc::make_mut(&mut self.0);
        let empty = Entry { text: "".into(), characters: 0, state: State::Free };
        by_text.retain(|atom| {
            let entry = &mut entries[atom.0 as usize];
            let garbage = is_garbage(entry, marks.0[atom.0 as usize]);
            if garbage {
                *bytes -= entry.text.len() + OVERHEAD;
                *entry = empty.clone();
                free.push(*atom);
            }
            !garbage
        });
    }
}

/// The atoms found in use during a collection.
pub struct AtomMarks(Vec<bool>);

impl AtomMarks {
    pub fn atom(&mut self, atom: Atom) {
        if let Some(mark) = self.0.get_mut(atom.0 as usize) {
            *mark = true;
        }
    }

    /// Marks whatever looks like an atom or a functor, so stale cells and raw words are harmless.
    pub fn cells(&mut self, cells: &[Cell]) {
        for cell in pace::chunks(cells).flatten() {
            if cell.is(Tag::Atom) || cell.is(Tag::Header) {
                self.atom(Atom((cell.0 >> 32) as u32));
            }
        }
    }
}
