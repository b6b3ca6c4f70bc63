//! A table beside a plain list of its clauses, through random changes, searches, compactions and
//! clonings.

use std::collections::VecDeque;

use super::chains::{Chains, END};
use super::{Cursor, Origin, Table};
use crate::term::Word;

const FREE: Word = Word::variable(0);

/// The facts are `(Key, Birth)`, and some have a variable for a key.
#[derive(Clone)]
struct Model {
    table: Table,
    facts: VecDeque<(Word, u64)>,
    generation: u64,
    cursors: Vec<Cursor>,
    /// Each cursor's key, and the births that it has yet to find.
    searches: Vec<(Word, VecDeque<u64>)>,
}

impl Model {
    fn new() -> Model {
        let (facts, generation, cursors, searches) = Default::default();
        Model { table: Table::new(2), facts, generation, cursors, searches }
    }

    fn add(&mut self, key: Word, at_front: bool) {
        self.generation += 1;
        let (birth, block) =
            (self.generation, [key, Word::int(self.generation as i64), Word::TRUE]);
        self.table.add(&block, at_front, Origin::default(), birth);
        self.facts.insert(if at_front { 0 } else { self.facts.len() }, (key, birth));
    }

    fn erase(&mut self, place: usize) {
        self.generation += 1;
        let clause = self.table.born_in(self.facts[place].1).unwrap();
        assert!(self.table.erase(clause, self.generation, false));
        self.facts.remove(place);
    }

    fn search(&mut self, key: Word) {
        let cursor = self.table.search_harder(&[FREE], &[key, FREE], self.generation, usize::MAX);
        let matching =
            self.facts.iter().filter(|fact| key == FREE || [key, FREE].contains(&fact.0));
        self.searches.push((key, matching.map(|fact| fact.1).collect()));
        self.cursors.push(cursor);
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

    fn check(&self) {
        let births: Vec<u64> = self.table.alive().map(|clause| self.table.birth(clause)).collect();
        assert_eq!(births, self.facts.iter().map(|fact| fact.1).collect::<Vec<_>>());
        assert_eq!(self.table.len(), births.len());
    }
}

#[test]
fn searches_see_their_own_generation() {
    for seed in 0..200u64 {
        let mut state = seed;
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        let (mut model, mut other) = (Model::new(), Model::new());
        for turn in 0..600 {
            let key = if below(12) == 0 { FREE } else { Word::count(below(12)) };
            // The table grows and empties by turns.
            let additions = if turn / 100 % 2 == 0 { 45 } else { 10 };
            match below(100) {
                choice if choice < additions => model.add(key, below(2) == 0),
                ..55 if !model.facts.is_empty() => model.erase(below(model.facts.len())),
                55..62 if model.cursors.len() < 4 => model.search(key),
                62..85 if !model.cursors.is_empty() => model.advance(below(model.cursors.len())),
                85..98 => model.table.compact(&mut model.cursors, Vec::new()),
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
}

#[test]
fn chains_are_found_however_their_keys_collide() {
    let mut random = fastrand::Rng::with_seed(1);
    for (shift, room) in [(0, 0), (3, 0), (20, 0), (50, 100)] {
        let (mut chains, mut next) = (Chains::with_room(room, usize::MAX), vec![END; 2000]);
        let mut counts = [0; 1500];
        for clause in 0..2000 {
            let [added, wanted] = [(); 2].map(|()| random.usize(..counts.len()));
            chains.get_or_add((added as u64) << shift).add(clause, false, &mut next);
            counts[added] += 1;
            assert_eq!(chains.get((wanted as u64) << shift).live, counts[wanted]);
        }
    }
}
