//! A table beside a plain list of its clauses, through random changes, searches, compactions and
//! clonings, most of which are stopped partway.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Cursor, Origin, Table};
use crate::limits::injection::{Injected, inject};
use crate::limits::watch::{self, Watch};
use crate::term::{Cell, Result};

/// Does the work with a cancellation at one of its checks.
fn stopped_at<T>(step: usize, work: impl FnOnce() -> T) -> Result<T> {
    let flag = Arc::new(AtomicBool::new(false));
    let outer = watch::replace(Watch { cancelled: Some(flag.clone()), deadline: None });
    let (result, _) = inject(Injected::Cancellation(flag), step, || watch::stoppable(work));
    watch::replace(outer);
    result
}

const FREE: Cell = Cell::variable(0);

/// The facts are `(Key, Birth)`, and some have a variable for a key.
#[derive(Clone)]
struct Model {
    table: Table,
    facts: VecDeque<(Cell, u64)>,
    generation: u64,
    cursors: Vec<Cursor>,
    /// Each cursor's key, and the births that it has yet to find.
    searches: Vec<(Cell, VecDeque<u64>)>,
}

impl Model {
    fn new() -> Model {
        let (facts, generation, cursors, searches) = Default::default();
        Model { table: Table::new(2), facts, generation, cursors, searches }
    }

    fn add(&mut self, key: Cell, at_front: bool, step: usize) -> bool {
        self.generation += 1;
        let (birth, block) =
            (self.generation, [key, Cell::int(self.generation as i64), Cell::TRUE]);
        let added = stopped_at(step, || self.table.add(&block, at_front, Origin::default(), birth));
        if added.is_ok() {
            self.facts.insert(if at_front { 0 } else { self.facts.len() }, (key, birth));
        }
        added.is_ok()
    }

    fn erase(&mut self, place: usize, step: usize) {
        self.generation += 1;
        let clause = self.table.born_in(self.facts[place].1).unwrap();
        if let Ok(erased) = stopped_at(step, || self.table.erase(clause, self.generation)) {
            assert!(erased);
            self.facts.remove(place);
        }
    }

    fn search(&mut self, key: Cell, step: usize) {
        let search =
            || self.table.search_harder(&[FREE], &[key, FREE], self.generation, usize::MAX);
        if let Ok(Ok(cursor)) = stopped_at(step, search) {
            let matching =
                self.facts.iter().filter(|fact| key == FREE || [key, FREE].contains(&fact.0));
            self.searches.push((key, matching.map(|fact| fact.1).collect()));
            self.cursors.push(cursor);
        }
    }

    fn advance(&mut self, search: usize) {
        let (key, expected) = &mut self.searches[search];
        let found = self.table.advance(&mut self.cursors[search], &[FREE], &[*key, FREE]);
        let found = found.map(|(clause, more)| (self.table.birth(clause), more));
        assert_eq!(found, expected.pop_front().map(|birth| (birth, !expected.is_empty())));
        if expected.is_empty() {
            self.searches.remove(search);
            self.cursors.remove(search);
        }
    }

    fn compact(&mut self, step: usize) -> bool {
        stopped_at(step, || self.table.compact(&mut self.cursors)).is_ok()
    }

    fn check(&self) {
        let births: Vec<u64> = self.table.alive().map(|clause| self.table.birth(clause)).collect();
        assert_eq!(births, self.facts.iter().map(|fact| fact.1).collect::<Vec<_>>());
        assert_eq!(self.table.len(), births.len());
    }
}

#[test]
fn searches_see_their_own_generation_whatever_is_stopped() {
    let (mut finished, mut stopped) = (0, 0);
    for seed in 0..200u64 {
        let mut state = seed;
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        let (mut model, mut other) = (Model::new(), Model::new());
        for turn in 0..600 {
            let key = if below(12) == 0 { FREE } else { Cell::count(below(12)) };
            // The table grows and empties by turns.
            let additions = if turn / 100 % 2 == 0 { 45 } else { 10 };
            match below(100) {
                choice if choice < additions => _ = model.add(key, below(2) == 0, below(12)),
                ..55 if !model.facts.is_empty() => model.erase(below(model.facts.len()), below(12)),
                55..62 if model.cursors.len() < 4 => model.search(key, below(12)),
                62..85 if !model.cursors.is_empty() => model.advance(below(model.cursors.len())),
                85..98 if model.compact(below(5)) => finished += 1,
                85..98 => stopped += 1,
                98 => other = model.clone(),
                99 => std::mem::swap(&mut model, &mut other),
                _ => {}
            }
            model.check();
        }
        for model in [&mut model, &mut other] {
            while !model.cursors.is_empty() {
                model.advance(0);
            }
        }
    }
    assert!(finished > 2000 && stopped > 2000, "{finished} finished and {stopped} stopped");
}

#[test]
fn work_that_is_stopped_at_its_first_check_each_time_is_finished_at_last() {
    let tries = |work: &mut dyn FnMut() -> bool| (0..5000).position(|_| work()).unwrap();
    let mut model = Model::new();
    for key in 0..256 {
        assert!(model.add(Cell::count(key), false, 0));
    }
    model.search(Cell::int(7), usize::MAX - 1);
    model.advance(0);
    assert!(tries(&mut || model.add(Cell::int(256), false, 0)) > 50, "the index grows");
    let mut clone = model.clone();
    assert!(tries(&mut || clone.add(Cell::int(257), false, 0)) > 50, "the clone copies");

    let full = clone.table.bytes();
    (0..200).for_each(|_| clone.erase(0, 0));
    assert!(tries(&mut || clone.compact(0)) > 50, "the table is compacted");
    assert!(clone.table.bytes() < full / 3);
    for model in [model, clone] {
        model.check();
    }
}
