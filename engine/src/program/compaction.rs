//! A copy of a table without the dead clauses that no search can see, which then takes its place.
//!
//! A stop leaves the table as it was, and the copy as far as it got. The table goes on changing:
//! the copy is told of each death, and takes up new clauses when it is resumed.

use super::chains::END;
use super::clauses::{ALIVE, Clauses, Entry};
use super::index::{Index, Indexes};
use super::table::Cursor;
use crate::term::pace::Pace;

#[derive(Default)]
pub struct Compaction {
    pub clauses: Clauses,
    pub indexes: Vec<Index>,
    /// The new number of each clause so far, or [`END`] for one that is dropped.
    moved: Vec<u32>,
}

impl Compaction {
    /// Copies all that it lacks, with checkpoints, and reports the birth of each clause it drops.
    pub fn resume(
        &mut self,
        (clauses, indexes): (&Clauses, &Indexes),
        cursors: &[Cursor],
        mut dropped: impl FnMut(u64),
    ) {
        let mut generations: Vec<u64> = cursors.iter().map(|cursor| cursor.generation).collect();
        generations.sort_unstable();
        let is_visible = |entry: &Entry| {
            let first = generations.partition_point(|&generation| generation < entry.birth());
            generations.get(first).is_some_and(|&generation| generation < entry.died)
        };
        let mut pace = Pace::default();
        for clause in self.moved.len() as u32..clauses.slots() as u32 {
            let entry = &clauses.entries[clause as usize];
            let (mut new, mut work) = (END, 1);
            if entry.died == ALIVE || is_visible(entry) {
                new = self.clauses.add(clauses.block(clause), entry.rank, entry.origin);
                if entry.died != ALIVE {
                    self.clauses.kill(new, entry.died);
                }
                work += clauses.block(clause).len() / 32;
            } else {
                dropped(entry.birth());
            }
            self.moved.push(new);
            pace.advance(work);
        }
        self.indexes.extend(indexes.iter().skip(self.indexes.len()).map(Index::emptied));
        for index in &mut self.indexes {
            index.catch_up(&self.clauses, usize::MAX);
        }
    }

    /// Notes a death in the table. The chains keep the clause, since a search that still sees it
    /// must find its way from there to clauses that are yet to be copied.
    pub fn kill(&mut self, clause: u32, generation: u64) {
        if let Some(&new) = self.moved.get(clause as usize) {
            self.clauses.kill(new, generation);
            for index in self.indexes.iter_mut().filter(|index| index.has(new)) {
                index.kill(new, &self.clauses);
            }
        }
    }

    /// The new number of the first clause that is kept, from `place` on along a chain of the table.
    pub fn follow(&self, mut place: u32, next: &[u32]) -> u32 {
        while place != END && self.moved[place as usize] == END {
            place = next[place as usize];
        }
        self.moved.get(place as usize).copied().unwrap_or(END)
    }
}

/// A compaction that was stopped, if there is one. A clone of an engine starts without it.
#[derive(Default)]
pub struct Unfinished(pub Option<Box<Compaction>>);

impl Clone for Unfinished {
    fn clone(&self) -> Unfinished {
        Unfinished(None)
    }
}
