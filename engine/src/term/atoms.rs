//! The atom table. It is in pages and shards, and clones share those that neither has changed.
//!
//! An atom that no term holds is reclaimed, but only between calls. Rust code that keeps an
//! atom for longer must pin it, or report it when asked for its marks.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;

use super::cell::{Space, Tagged};
use super::{Atom, Cell, Functor, Map, Tag, known};

/// A value of the host's, with a number that no other has.
pub type Object = (u64, Arc<dyn std::any::Any + Send + Sync>);

/// What an object is taken to cost.
const OBJECT_BYTES: usize = 256;
/// In the engine's own code, a name that starts with `$` is private unless it is one of these,
/// which programs see as data.
const PUBLIC_NAMES: [&str; 10] = [
    "$",
    "$VAR",
    "$stream",
    "$stream_position",
    "$clause",
    "$record",
    "$aborted",
    "$dict",
    "$dot",
    "$no_arguments",
];

#[derive(Clone, Default)]
struct AtomEntry {
    /// `None` if the entry is free.
    text: Option<Arc<str>>,
    characters: usize,
    /// The hash of the text or, in a free entry, the next free one.
    link: u32,
    is_pinned: bool,
}

/// What an atom costs beside its text: its entry, its allocation and its place in the hash table.
const OVERHEAD: usize = size_of::<AtomEntry>() + 48;
const PAGE: usize = 256;
const SHARDS: usize = 16;

/// An atom with the hash of its text, so that a table can grow without reading any text.
type AtomSlot = (u32, Atom);

/// The hash within a shard, which the lowest bits chose.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash / SHARDS as u32)
}

#[derive(Clone, Default)]
struct AtomTable {
    pages: Vec<Arc<[AtomEntry; PAGE]>>,
    by_text: [Arc<HashTable<AtomSlot>>; SHARDS],
    /// The atom of each ASCII character, which lists of characters ask for again and again.
    ascii: Vec<Atom>,
    /// The host's objects, each known by a private atom, and how many are new since the last sweep.
    objects: Map<Atom, Object>,
    new_objects: usize,
    hasher: foldhash::fast::RandomState,
    /// The first free entry. The last leads to the start of a page that is yet to be made.
    free: u32,
    bytes: usize,
}

impl AtomTable {
    #[inline]
    fn entry(&self, atom: Atom) -> &AtomEntry {
        &self.pages[atom.number() / PAGE][atom.number() % PAGE]
    }

    fn entry_mut(&mut self, atom: Atom) -> &mut AtomEntry {
        &mut Arc::make_mut(&mut self.pages[atom.number() / PAGE])[atom.number() % PAGE]
    }

    fn shard_mut(&mut self, hash: u32) -> &mut HashTable<AtomSlot> {
        Arc::make_mut(&mut self.by_text[hash as usize % SHARDS])
    }

    fn add(&mut self, text: &str, hash: u32) -> Atom {
        let atom = Atom::numbered(self.free);
        if atom.number() == self.pages.len() * PAGE {
            let free =
                |index| AtomEntry { link: self.free + index as u32 + 1, ..AtomEntry::default() };
            self.pages.push(Arc::new(std::array::from_fn(free)));
        }
        self.bytes += text.len() + OVERHEAD;
        self.shard_mut(hash).insert_unique(spread(hash), (hash, atom), |slot| spread(slot.0));
        let characters = text.chars().count();
        let entry = AtomEntry { text: Some(text.into()), characters, link: hash, is_pinned: false };
        self.free = std::mem::replace(self.entry_mut(atom), entry).link;
        atom
    }

    fn remove(&mut self, atom: Atom) {
        if let Some(object) = self.objects.remove(&atom.private()) {
            self.bytes -= OBJECT_BYTES;
            // Dropping it runs the host's code, which may panic.
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(object))).ok();
        }
        let free = AtomEntry {
            link: std::mem::replace(&mut self.free, atom.number() as u32),
            ..AtomEntry::default()
        };
        let AtomEntry { text, link: hash, .. } = std::mem::replace(self.entry_mut(atom), free);
        if let Ok(slot) = self.shard_mut(hash).find_entry(spread(hash), |slot| slot.1 == atom) {
            slot.remove();
        }
        self.bytes -= text.as_deref().map_or(0, str::len) + OVERHEAD;
    }
}

#[derive(Clone)]
pub struct Atoms(Arc<AtomTable>);

impl Default for Atoms {
    fn default() -> Atoms {
        let mut atoms = Atoms(Arc::default());
        for &(known, text) in known::ALL {
            let atom = atoms.own(text);
            atoms.pin(atom);
            debug_assert_eq!(atom, known, "`{text}` is known twice, or as the wrong twin");
        }
        for character in '\0'..='\x7f' {
            let atom = atoms.intern(character.encode_utf8(&mut [0]));
            atoms.pin(atom);
            Arc::make_mut(&mut atoms.0).ascii.push(atom);
        }
        atoms
    }
}

impl Atoms {
    pub fn intern(&mut self, text: &str) -> Atom {
        if let &[byte] = text.as_bytes()
            && let Some(&atom) = self.0.ascii.get(usize::from(byte))
        {
            return atom;
        }
        let hash = self.0.hasher.hash_one(text) as u32;
        let is_it = |slot: &AtomSlot| slot.0 == hash && self.text(slot.1) == text;
        match self.0.by_text[hash as usize % SHARDS].find(spread(hash), is_it) {
            Some(slot) => slot.1,
            None => Arc::make_mut(&mut self.0).add(text, hash),
        }
    }

    /// The atom that a name means in the engine's own code and in its libraries.
    pub fn own(&mut self, text: &str) -> Atom {
        let atom = self.intern(text);
        if text.starts_with('$') && !PUBLIC_NAMES.contains(&text) { atom.private() } else { atom }
    }

    /// Interns `text` and gives it as a term.
    pub fn cell(&mut self, text: &str) -> Cell {
        Cell::atom(self.intern(text))
    }

    pub fn intern_object(&mut self, object: Object) -> Atom {
        let atom = self.intern(&format!("<opaque>({})", object.0)).private();
        let table = Arc::make_mut(&mut self.0);
        if table.objects.insert(atom, object).is_none() {
            (table.bytes, table.new_objects) = (table.bytes + OBJECT_BYTES, table.new_objects + 1);
        }
        atom
    }

    #[inline]
    pub fn object(&self, atom: Atom) -> Option<&Object> {
        atom.is_private().then(|| self.0.objects.get(&atom))?
    }

    /// `None` if it holds no objects at all.
    pub fn new_objects(&self) -> Option<usize> {
        (!self.0.objects.is_empty()).then_some(self.0.new_objects)
    }

    /// Keeps an atom for as long as the engine lives.
    pub fn pin(&mut self, atom: Atom) -> Atom {
        if !self.0.entry(atom).is_pinned {
            Arc::make_mut(&mut self.0).entry_mut(atom).is_pinned = true;
        }
        atom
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
        AtomMarks(vec![false; self.0.pages.len() * PAGE])
    }

    /// Frees every atom that is neither marked nor pinned.
    pub fn sweep(&mut self, AtomMarks(marks): &AtomMarks) {
        if self.0.new_objects > 0 {
            Arc::make_mut(&mut self.0).new_objects = 0;
        }
        // Last first, so that the entries are used again in rising order.
        for atom in (0..marks.len()).rev().filter(|&number| !marks[number]) {
            let atom = Atom::numbered(atom as u32);
            if let AtomEntry { text: Some(_), is_pinned: false, .. } = self.0.entry(atom) {
                Arc::make_mut(&mut self.0).remove(atom);
            }
        }
    }
}

/// The atoms found in use during a collection.
pub struct AtomMarks(Vec<bool>);

impl AtomMarks {
    pub fn atom(&mut self, atom: Atom) {
        self.cells(&[Cell::atom(atom)]);
    }

    /// Marks whatever looks like an atom or a functor, so stale cells and raw words are harmless.
    #[inline]
    pub fn cells<S: Space>(&mut self, cells: &[Tagged<S>]) {
        for cell in cells.iter().filter(|cell| cell.is(Tag::Atom) || cell.is(Tag::Header)) {
            if let Some(mark) = self.0.get_mut(Functor::from_header(*cell).name().number()) {
                *mark = true;
            }
        }
    }
}
