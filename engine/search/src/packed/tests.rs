//! Packed search against plain matching of the facts, and the shuffles against the portable path.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::search::Settings;
use crate::testing::{TestHost, seeded};

pub fn matched(cells: &[SlotTerm], state: &[u32]) -> Option<HashMap<u32, u32>> {
    let mut bindings = HashMap::new();
    let fits = cells.iter().zip(state).all(|(cell, &value)| match *cell {
        SlotTerm::Value(wanted) => wanted == value,
        SlotTerm::Variable(variable) => *bindings.entry(variable).or_insert(value) == value,
    });
    fits.then_some(bindings)
}

pub fn applied(fact: &Fact, state: &[u32]) -> Option<Vec<u32>> {
    let bindings = matched(&fact.before, state)?;
    let value = |cell: &SlotTerm| match *cell {
        SlotTerm::Value(value) => value,
        SlotTerm::Variable(variable) => bindings[&variable],
    };
    Some(fact.after.iter().map(value).collect())
}

/// A permutation, at times with conditions, repeated variables, constant results or copies.
pub fn random_fact(slots: usize, values: usize, random: &mut impl FnMut(usize) -> usize) -> Fact {
    let mut before: Vec<SlotTerm> = (0..slots as u32).map(SlotTerm::Variable).collect();
    match random(5) {
        0 => before[random(slots)] = SlotTerm::Value(random(values) as u32),
        1 => before[random(slots)] = before[random(slots)],
        _ => {}
    }
    let mut after = before.clone();
    (0..1 + random(slots)).for_each(|_| after.swap(random(slots), random(slots)));
    match random(12) {
        0 => after[random(slots)] = SlotTerm::Value(random(values) as u32),
        1 => after[random(slots)] = before[random(slots)],
        _ => {}
    }
    Fact { before, after, cost: 1.0 }
}

#[test]
fn shuffles_agree_with_the_portable_path() {
    let mut random = seeded(7);
    for slots in 1..=70 {
        for values in [1, 2, 6, 40, 256] {
            let start: Vec<u32> = (0..slots).map(|_| random(values) as u32).collect();
            let facts: Vec<Fact> =
                (0..6).map(|_| random_fact(slots, values, &mut random)).collect();
            let puzzle = Puzzle::compile(&start, &facts, &[]).unwrap();
            let (mut keys, mut next, mut expected) = (puzzle.start.clone(), Vec::new(), Vec::new());
            for _ in 0..3 {
                puzzle.forward.expand(&keys, &mut next);
                puzzle.forward.expand_portably(&keys, &mut expected);
                assert_eq!(next, expected, "{slots} slots of {values} values");
                keys.clone_from(&next);
            }
        }
    }
}

#[test]
fn census_and_solutions_agree_with_plain_matching() {
    let mut random = seeded(8);
    let host = &mut TestHost::new();
    let mut solvable = 0;
    for round in 0..400 {
        // Slots that never move are added to reach keys of several words.
        let (moving, values, padding) = (2 + random(5), 2 + random(3), [0, 0, 70, 200][round % 4]);
        let padded = |cells: Vec<SlotTerm>| {
            (100..100 + padding).map(SlotTerm::Variable).chain(cells).collect::<Vec<_>>()
        };
        let start: Vec<u32> =
            (0..padding as usize + moving).map(|_| random(values) as u32).collect();
        let facts: Vec<Fact> = (0..1 + random(4))
            .map(|_| random_fact(moving, values, &mut random))
            .map(|fact| Fact { before: padded(fact.before), after: padded(fact.after), ..fact })
            .collect();
        let mut target = start.clone();
        for _ in 0..20 {
            target = applied(&facts[random(facts.len())], &target).unwrap_or(target);
        }
        let mut goals =
            vec![target.iter().map(|&value| SlotTerm::Value(value)).collect::<Vec<_>>()];
        for _ in 0..random(3) {
            goals[0][padding as usize + random(moving)] = SlotTerm::Variable(random(2) as u32);
        }
        goals.push((0..start.len()).map(|_| SlotTerm::Value(random(values) as u32)).collect());

        let (mut counts, mut expected) = (Vec::new(), Vec::new());
        let mut seen = HashSet::from([start.clone()]);
        let mut layer = HashMap::from([(start.clone(), vec![Vec::new()])]);
        while !layer.is_empty() {
            counts.push(layer.len() as u64);
            if expected.is_empty() {
                let arrived = layer
                    .iter()
                    .filter(|(state, _)| goals.iter().any(|goal| matched(goal, state).is_some()));
                expected = arrived.flat_map(|(_, paths)| paths.clone()).collect();
            }
            let mut next: HashMap<_, Vec<Vec<u32>>> = HashMap::new();
            for ((state, paths), (number, fact)) in
                layer.iter().flat_map(|entry| (0..).zip(&facts).map(move |fact| (entry, fact)))
            {
                if let Some(state) = applied(fact, state).filter(|state| !seen.contains(state)) {
                    let longer = paths
                        .iter()
                        .filter(|_| expected.is_empty())
                        .map(|path| [&path[..], &[number]].concat());
                    next.entry(state).or_default().extend(longer);
                }
            }
            seen.extend(next.keys().cloned());
            layer = next;
        }
        expected.sort();
        solvable += usize::from(!expected.is_empty());

        let puzzle = Puzzle::compile(&start, &facts, &goals).unwrap();
        assert_eq!(census(&puzzle, None, false, host).unwrap().0, counts, "round {round}");
        for (all, auto) in [(true, true), (true, false), (false, true)] {
            let settings = Settings { method: Method::AStar, all, max_length: None, trace: false };
            let options = SolverOptions {
                settings,
                is_auto: auto,
                derives_tables: true,
                is_guided: false,
                threads: 1,
            };
            let puzzle = Puzzle::compile(&start, &facts, &goals).unwrap();
            let mut solver = PuzzleSolver::new(puzzle, options, Arc::default(), host).unwrap();
            let mut found = Vec::new();
            while let Report::Solution(moves) = solver.advance(host).unwrap() {
                found.push(moves);
            }
            assert!(!auto || expected.starts_with(&found), "round {round}: in move order");
            found.sort();
            assert_eq!(
                found.len(),
                if all { expected.len() } else { expected.len().min(1) },
                "round {round}"
            );
            assert!(if all {
                found == expected
            } else {
                found.iter().all(|path| expected.contains(path))
            });
        }
    }
    assert!(solvable > 200);
}
