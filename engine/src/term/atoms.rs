//! The atom table. It is in pages, and clones share those that neither has changed.
//!
//! An atom that no term holds is reclaimed, but only between calls. Rust code that keeps an
//! atom for longer must pin it, or report it when asked for its marks.

use std::hash::{BuildHasher, Hasher};
use std::sync::Arc;

use super::finder::Finder;
use super::pace::{self, Pace, Paced};
use super::{Cell, Tag, known};

/// An interned name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Atom(pub u32);

#[derive(Clone, Default)]
struct Entry {
    /// `None` if the entry is free.
    text: Option<Arc<str>>,
    characters: usize,
    /// The hash of the text or, in a free entry, the next free one.
    link: u32,
    is_pinned: bool,
}

/// What an atom costs beside its text: its entry, its allocation and its place in the hash table.
const OVERHEAD: usize = size_of::<Entry>() + 48;
const PAGE: usize = 256;

#[derive(Clone, Default)]
struct Table {
    pages: Vec<Arc<[Entry; PAGE]>>,
    by_text: Finder,
    hasher: foldhash::fast::RandomState,
    /// The first free entry. The last leads to the start of a page that is yet to be made.
    free: u32,
    bytes: usize,
}

impl Table {
    #[inline]
    fn entry(&self, Atom(number): Atom) -> &Entry {
        &self.pages[number as usize / PAGE][number as usize % PAGE]
    }

    fn entry_mut(&mut self, Atom(number): Atom) -> &mut Entry {
        &mut Arc::make_mut(&mut self.pages[number as usize / PAGE])[number as usize % PAGE]
    }

    fn hash(&self, text: &str) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        pace::chunks(text.as_bytes()).for_each(|chunk| hasher.write(chunk));
        hasher.finish() as u32
    }

    fn add(&mut self, text: Arc<str>, characters: usize, hash: u32) -> Atom {
        let atom = Atom(self.free);
        if atom.0 as usize == self.pages.len() * PAGE {
            let free =
                |index| Entry { link: atom.0.wrapping_add(index as u32 + 1), ..Entry::default() };
            self.pages.push(Arc::new(std::array::from_fn(free)));
        }
        self.bytes += text.len() + OVERHEAD;
        self.by_text.insert(hash, atom.0 as usize);
        let entry = Entry { text: Some(text), characters, link: hash, is_pinned: false };
        self.free = std::mem::replace(self.entry_mut(atom), entry).link;
        atom
    }

    fn remove(&mut self, atom: Atom) {
        let free = Entry { link: std::mem::replace(&mut self.free, atom.0), ..Entry::default() };
        let entry = std::mem::replace(self.entry_mut(atom), free);
        self.by_text.remove(entry.link, atom.0 as usize);
        let bytes = entry.text.as_deref().map_or(0, str::len);
        self.bytes -= bytes + OVERHEAD;
        pace::release(entry, bytes);
    }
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
        let hash = self.0.hash(text);
        let is_it =
            |number| pace::are_equal(self.text(Atom(number as u32)).as_bytes(), text.as_bytes());
        if let Some(number) = self.0.by_text.find(hash, is_it) {
            return Atom(number as u32);
        }
        let (shared, characters) = (share(text), pace::count(text));
        Arc::make_mut(&mut self.0).add(shared, characters, hash)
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
        if !self.0.entry(atom).is_pinned {
            Arc::make_mut(&mut self.0).entry_mut(atom).is_pinned = true;
        }
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        self.0.entry(atom).text.as_deref().unwrap_or_default()
    }

    /// The text without a borrow of the table, and without a copy.
    pub fn shared_text(&self, atom: Atom) -> Arc<str> {
        self.0.entry(atom).text.clone().unwrap_or_default()
    }

    /// The length in characters. It equals the length in bytes exactly when the text is ASCII.
    pub fn length(&self, atom: Atom) -> usize {
        self.0.entry(atom).characters
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes
    }

    pub fn unmarked(&self) -> AtomMarks {
        AtomMarks { marks: vec![false; self.0.pages.len() * PAGE], pace: Pace::default() }
    }

    /// Frees every atom that is neither marked nor pinned. A stop leaves the rest of them.
    pub fn sweep(&mut self, AtomMarks { marks, .. }: &AtomMarks) {
        // Last first, so that the entries are used again in rising order.
        for atom in (0..marks.len()).rev().paced().filter(|&number| !marks[number]) {
            let atom = Atom(atom as u32);
            if let Entry { text: Some(_), is_pinned: false, .. } = self.0.entry(atom) {
                Arc::make_mut(&mut self.0).remove(atom);
            }
        }
    }
}

/// The atoms found in use during a collection. Marking has checkpoints.
pub struct AtomMarks {
    marks: Vec<bool>,
    pace: Pace,
}

impl AtomMarks {
    pub fn atom(&mut self, atom: Atom) {
        self.cells(&[atom.into()]);
    }

    /// Marks whatever looks like an atom or a functor, so stale cells and raw words are harmless.
    #[inline]
    pub fn cells(&mut self, cells: &[Cell]) {
        self.pace.advance(1 + cells.len() / 8);
        for cell in pace::chunks(cells).flatten() {
            if (cell.is(Tag::Atom) || cell.is(Tag::Header))
                && let Some(mark) = self.marks.get_mut((cell.0 >> 32) as usize)
            {
                *mark = true;
            }
        }
    }
}
