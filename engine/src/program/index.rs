//! Hash indexes on a table, built when calls need them.
//!
//! An index keys each clause by what it has at a few paths: arguments, or places inside them. A
//! call uses the index that gives it the shortest chain. When none gives a short one, a sample of
//! the clauses shows which of the call's bound paths would tell them apart best.

use std::sync::Arc;

use super::chains::{Chain, Chains, END};
use super::clauses::Clauses;
use crate::term::{Set, Tag, Terms, Word};

/// Argument numbers from 1, outermost in the lowest byte, and perhaps [`WHOLE`].
#[derive(Clone, Copy, PartialEq)]
pub struct Path(u64);

/// Set in a path whose key is made of the whole term there, which must be ground.
const WHOLE: u64 = 1 << 63;
const MAX_PATH_DEPTH: u32 = 7;
const MAX_CANDIDATE_PATHS: usize = 24;
const MAX_INDEXES: usize = 12;
/// Of a longer string or number, only about this many words, evenly spread, make its key.
const KEY_WORDS: usize = 256;

fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

impl Path {
    /// Terms that unify have the same key unless one has none. A path that leads out of a term
    /// stops at the last subterm on it.
    #[inline]
    fn key(self, cells: &[Word], arguments: &[Word]) -> Option<u64> {
        let mut term = arguments[self.0 as u8 as usize - 1];
        let mut steps = (self.0 & !WHOLE) >> 8;
        while steps != 0
            && let Some(&inner) = cells.arguments(term).get(steps as u8 as usize - 1)
        {
            (term, steps) = (inner, steps >> 8);
        }
        if self.0 & WHOLE == 0 { Path::root_key(cells, term) } else { Path::whole_key(cells, term) }
    }

    /// The count of nodes ends the walk of a cyclic term.
    #[inline(never)]
    fn whole_key(cells: &[Word], term: Word) -> Option<u64> {
        let (mut hash, mut waiting) = (1, vec![term]);
        for _ in 0..1 << 20 {
            let Some(term) = waiting.pop().filter(|_| waiting.len() < 1 << 20) else { break };
            hash = mix(hash, Path::root_key(cells, term)?);
            waiting.extend(cells.arguments(term).iter().rev());
        }
        Some(hash)
    }

    #[inline(always)]
    fn root_key(cells: &[Word], term: Word) -> Option<u64> {
        match cells.as_box(term) {
            Some(words) => {
                let spread = words.iter().rev().step_by(1 + words.len() / KEY_WORDS);
                Some(spread.fold(0, |hash, word| mix(hash, word.bits())))
            }
            // Consecutive integers, and atoms made one after another, get consecutive keys.
            None => cells
                .key(term)
                .map(|key| key.bits().rotate_right(if key.is(Tag::Integer) { 3 } else { 32 })),
        }
    }
}

/// A hash that is consecutive where the first path's keys are, as calls often go through those in order.
#[inline]
fn key(paths: &[Path], cells: &[Word], arguments: &[Word]) -> Option<u64> {
    let mut hash = 0;
    for path in &paths[1..] {
        hash = mix(mix(1, hash), path.key(cells, arguments)?);
    }
    Some(hash.wrapping_add(paths[0].key(cells, arguments)?))
}

#[derive(Clone, Default)]
pub struct Index {
    paths: Vec<Path>,
    keyed: Chains,
    unkeyed: Chain,
    next: Vec<u32>,
}

impl Index {
    /// It starts with places for so many `keys`. `None` if it would take more than `room` bytes.
    fn new(paths: Vec<Path>, clauses: &Clauses, keys: usize, room: usize) -> Option<Index> {
        let (keyed, next) = (Chains::with_room(keys, room), Vec::with_capacity(clauses.slots()));
        let mut index = Index { paths, keyed, next, unkeyed: Chain::default() };
        for clause in 0..clauses.slots() as u32 {
            let chain = index.add(clause, clauses.block(clause), clauses.went_in_front(clause));
            chain.live -= u32::from(!clauses.is_alive(clause));
            if index.bytes() > room {
                return None;
            }
        }
        Some(index)
    }

    fn bytes(&self) -> usize {
        self.keyed.bytes() + size_of_val(&self.next[..])
    }

    #[inline]
    pub fn next(&self) -> &[u32] {
        &self.next
    }

    /// The clauses with a call's key, and those with none. `None` if the call has no key.
    #[inline]
    pub fn chains(&self, heap: &[Word], arguments: &[Word]) -> Option<[Chain; 2]> {
        Some([self.keyed.get(key(&self.paths, heap, arguments)?), self.unkeyed])
    }

    fn chain(&mut self, block: &[Word]) -> (&mut Chain, &mut [u32]) {
        let chain = key(&self.paths, block, block)
            .map_or(&mut self.unkeyed, |key| self.keyed.get_or_add(key));
        (chain, &mut self.next)
    }

    fn add(&mut self, clause: u32, block: &[Word], at_front: bool) -> &mut Chain {
        self.next.push(END);
        let (chain, next) = self.chain(block);
        chain.add(clause, at_front, next);
        chain
    }

    fn erase(&mut self, clause: u32, clauses: &Clauses, may_return: bool) {
        let (chain, next) = self.chain(clauses.block(clause));
        chain.live -= 1;
        chain.skip_dead(next, may_return, |clause| clauses.is_alive(clause));
    }
}

#[derive(Clone, Default)]
pub struct Indexes {
    indexes: Vec<Arc<Index>>,
    /// Hashes of the sets of bound paths that need no further index.
    assessed: Set<u64>,
    assessed_at: usize,
    /// The room that was too little for an index. None is tried again until there is twice that.
    pub(super) lacked_room: Option<usize>,
}

impl Indexes {
    /// Scanning this many clauses is as quick as hashing.
    pub const SHORT_CHAIN: usize = 8;

    #[inline]
    pub fn get(&self, index: u32) -> &Index {
        &self.indexes[index as usize]
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.indexes.iter().map(|index| index.bytes()).sum()
    }

    #[inline]
    pub fn add(&mut self, clause: u32, block: &[Word], at_front: bool) {
        self.indexes
            .iter_mut()
            .for_each(|index| _ = Arc::make_mut(index).add(clause, block, at_front));
    }

    #[inline]
    pub(super) fn erase(&mut self, clause: u32, clauses: &Clauses, may_return: bool) {
        self.indexes
            .iter_mut()
            .for_each(|index| Arc::make_mut(index).erase(clause, clauses, may_return));
    }

    pub(super) fn revive(&mut self, block: &[Word]) {
        self.indexes.iter_mut().for_each(|index| Arc::make_mut(index).chain(block).0.revive());
    }

    /// Builds the same indexes for renumbered clauses.
    pub(super) fn rebuild(&mut self, clauses: &Clauses) {
        for index in &mut self.indexes {
            let paths = std::mem::take(index).paths.clone();
            *index = Index::new(paths, clauses, 0, usize::MAX).unwrap_or_default().into();
        }
        self.lacked_room = None;
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Index> {
        self.indexes.iter().map(|index| &**index)
    }

    /// Whether calls bound like this one have the best index that they can get.
    pub(super) fn is_settled(&self, clauses: &Clauses, heap: &[Word], arguments: &[Word]) -> bool {
        self.indexes.len() == MAX_INDEXES
            || arguments.iter().all(|argument| argument.is_var())
            || clauses.live() <= 2 * self.assessed_at
                && self.assessed.contains(&BoundPaths::new(heap, arguments).shape())
    }

    /// Builds the index that suits calls bound like this one, unless it exists or would not help.
    pub(super) fn extend(
        &mut self,
        clauses: &Clauses,
        heap: &[Word],
        arguments: &[Word],
        room: usize,
    ) {
        self.lacked_room.take_if(|lacked| room / 2 > *lacked);
        if self.lacked_room.is_some() {
            return;
        }
        if clauses.live() > 2 * self.assessed_at || self.assessed.len() > 1024 {
            self.assessed.clear();
            self.assessed_at = clauses.live();
        }
        let bound = BoundPaths::new(heap, arguments);
        let candidates = &bound.found[..bound.count];
        let sample = sample(clauses);
        let mut paths: Vec<Path> = Vec::new();
        let mut cost = clauses.live() as f64;
        while cost > 2.0 {
            let with = |path: Path| [&paths[..], &[path]].concat();
            let costs = candidates
                .iter()
                .map(|&(path, _)| (expected_chain(&with(path), clauses, &sample), path));
            // Of equals the first wins, which is the shallowest and leftmost.
            match costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((better, path)) if better * 1.5 < cost => {
                    paths.push(path);
                    cost = better;
                }
                _ => break,
            }
        }
        // Terms that differ late, or only in many places together, are told apart as wholes.
        let compounds = candidates.iter().filter(|&&(_, term)| heap.resolve(term).is_compound());
        let wholes = compounds.map(|&(path, _)| Path(path.0 | WHOLE));
        let whole = wholes
            .take(if cost > 4.0 || paths.len() > 4 { 4 } else { 0 })
            .filter(|path| path.key(heap, arguments).is_some())
            .find(|&path| expected_chain(&[path], clauses, &sample) < (cost / 2.0).max(2.0));
        paths = whole.map_or(paths, |path| vec![path]);
        paths.sort_unstable_by_key(|path| path.0);
        if !paths.is_empty() && self.iter().all(|index| index.paths != paths) {
            // A chain that a call meets is no shorter than the mean one, so there are at least so many.
            let keys = clauses.live() as f64 / expected_chain(&paths, clauses, &sample);
            let Some(index) = Index::new(paths, clauses, keys as usize, room) else {
                return self.lacked_room = Some(room);
            };
            self.indexes.push(index.into());
            // A call of this shape that is not ground needs an index of its own.
            if whole.is_some() {
                return;
            }
        }
        self.assessed.insert(bound.shape());
    }
}

/// The paths at which a call is bound, breadth first, with the terms there.
struct BoundPaths {
    found: [(Path, Word); MAX_CANDIDATE_PATHS],
    count: usize,
}

impl BoundPaths {
    fn shape(&self) -> u64 {
        self.found[..self.count].iter().fold(0, |hash, (path, _)| mix(hash, path.0))
    }

    fn new(heap: &[Word], arguments: &[Word]) -> BoundPaths {
        let mut found = [(Path(0), Word::NIL); MAX_CANDIDATE_PATHS];
        let (mut count, mut expanded) = (0, 0);
        let (mut parent, mut children) = (Path(0), arguments);
        loop {
            let depth = (64 - parent.0.leading_zeros()).div_ceil(8);
            for (number, &child) in (1..=255).zip(children) {
                if count < MAX_CANDIDATE_PATHS
                    && depth < MAX_PATH_DEPTH
                    && !heap.resolve(child).is_var()
                {
                    found[count] = (Path(parent.0 | number << (8 * depth)), child);
                    count += 1;
                }
            }
            if expanded == count {
                return BoundPaths { found, count };
            }
            (parent, children) = (found[expanded].0, heap.arguments(found[expanded].1));
            expanded += 1;
        }
    }
}

/// Enough live clauses, picked at random, to count how often two share a key.
fn sample(clauses: &Clauses) -> Vec<u32> {
    let (slots, wanted) = (clauses.slots() as u64, 16 * clauses.slots().isqrt() as u64);
    let mut picked: Vec<u32> = if slots <= 2 * wanted {
        (0..slots as u32).collect()
    } else {
        (0..wanted).map(|draw| (mix(mix(1, draw), 1) % slots) as u32).collect()
    };
    picked.sort_unstable();
    picked.dedup();
    picked.retain(|&clause| clauses.is_alive(clause));
    picked
}

/// How many clauses a call like one of the clauses would have to try under an index on `paths`.
fn expected_chain(paths: &[Path], clauses: &Clauses, sample: &[u32]) -> f64 {
    let key_of = |&clause: &u32| key(paths, clauses.block(clause), clauses.block(clause));
    let mut keys: Vec<u64> = sample.iter().filter_map(key_of).collect();
    keys.sort_unstable();
    let equal_pairs: usize =
        keys.chunk_by(|a, b| a == b).map(|run| run.len() * (run.len() - 1)).sum();
    let (drawn, all) = (sample.len().max(2) as f64, clauses.live() as f64);
    let unkeyed = (sample.len() - keys.len()) as f64;
    1.0 + (all - 1.0) * equal_pairs as f64 / (drawn * (drawn - 1.0)) + all * unkeyed / drawn
}
