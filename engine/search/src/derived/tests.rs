//! The tables against true distances, and the search with them against plain search, on random
//! small puzzles.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexSet;

use super::heuristic::{DerivedHeuristic, DistanceTable, INFINITE};
use super::model::{FREE_BITS, PuzzleModel};
use super::plan::Planner;
use super::states::{StateFormat, samples};
use super::symmetry::symmetries;
use super::{TableSearch, TableStore};
use crate::host::{SearchResult, Stop};
use crate::packed::tests::{applied, matched, random_fact};
use crate::packed::{
    Contender, Fact, IntegerCosts, Puzzle, PuzzleSolver, RaceTurn, Report, SlotTerm, SolverOptions,
    TurnResult,
};
use crate::search::{Method, Settings};
use crate::testing::{TestHost, seeded};

struct Case {
    start: Vec<u32>,
    facts: Vec<Fact>,
    goals: Vec<Vec<SlotTerm>>,
}

fn variables(slots: usize) -> Vec<SlotTerm> {
    (0..slots as u32).map(SlotTerm::Variable).collect()
}

fn rearranging(slots: usize, change: impl FnOnce(&mut [SlotTerm])) -> Fact {
    let mut after = variables(slots);
    change(&mut after);
    Fact { before: variables(slots), after, cost: 1.0 }
}

/// By `round`: any facts, one move at each place of a ring, sliding pieces, pieces with two sides,
/// or any permutations.
fn random_case(round: usize, random: &mut impl FnMut(usize) -> usize) -> Case {
    let slots = if round % 5 == 3 { 6 + 2 * random(2) } else { 4 + random(3) };
    let values = if random(2) == 0 { slots } else { 2 + random(3) };
    let mut facts: Vec<Fact> = match round % 5 {
        0 => (0..2 + random(4)).map(|_| random_fact(slots, values, random)).collect(),
        1 => {
            let (span, turns) = (2 + random(3), random(2) == 0);
            let at = |place: usize| {
                rearranging(slots, |row| {
                    row.rotate_left(place);
                    if turns {
                        row[..span].rotate_left(1)
                    } else {
                        row[..span].reverse()
                    }
                    row.rotate_right(place);
                })
            };
            (0..slots).map(at).collect()
        }
        2 => {
            let pairs: Vec<_> = (0..slots).map(|a| (a, (a + 1) % slots)).chain([(0, 2)]).collect();
            let slide = |(hole, tile): (usize, usize)| {
                let mut before = variables(slots);
                before[hole] = SlotTerm::Value(0);
                let mut after = before.clone();
                after.swap(hole, tile);
                Fact { before, after, cost: 1.0 }
            };
            pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).map(slide).collect()
        }
        3 => (1..=slots / 2).map(|n| rearranging(slots, |row| row[..2 * n].reverse())).collect(),
        _ => {
            let mut swaps = |row: &mut [SlotTerm]| {
                (0..2).for_each(|_| row.swap(random(slots), random(slots)));
            };
            (0..3).map(|_| rearranging(slots, &mut swaps)).collect()
        }
    };
    if random(3) == 0 {
        facts.iter_mut().for_each(|fact| fact.cost = [0.0, 1.0, 1.0, 2.0, 2.5, 40.0][random(6)]);
        facts[0].cost = 1.0;
    }
    let start: Vec<u32> = (0..slots).map(|slot| (slot % values) as u32).collect();
    let mut goals = Vec::new();
    for _ in 0..1 + random(5) / 4 {
        let mut target = start.clone();
        for _ in 0..20 + random(2) {
            target = applied(&facts[random(facts.len())], &target).unwrap_or(target);
        }
        if random(10) == 0 {
            target.swap(0, 1);
        }
        let mut goal: Vec<SlotTerm> = target.into_iter().map(SlotTerm::Value).collect();
        for _ in 0..random(6).saturating_sub(3) {
            goal[random(slots)] = SlotTerm::Variable(random(3) as u32);
        }
        goals.push(goal);
    }
    Case { start, facts, goals }
}

impl Case {
    fn puzzle(&self) -> Puzzle {
        Puzzle::compile(&self.start, &self.facts, &self.goals).unwrap()
    }

    fn is_goal(&self, state: &[u32]) -> bool {
        self.goals.iter().any(|goal| matched(goal, state).is_some())
    }

    fn moves(&self, state: &[u32]) -> Vec<(u32, Vec<u32>, f64)> {
        let of_fact = |(number, fact)| Some((number, applied(fact, state)?, fact.cost));
        (0..).zip(&self.facts).filter_map(of_fact).collect()
    }

    /// Of each reachable state, by plain matching and relaxation.
    fn distances(&self) -> HashMap<Vec<u32>, f64> {
        let (mut states, mut edges) = (IndexSet::from([self.start.clone()]), Vec::new());
        let mut distances = Vec::new();
        while let Some(state) = states.get_index(distances.len()).cloned() {
            for (_, next, cost) in self.moves(&state) {
                edges.push((distances.len(), states.insert_full(next).0, cost));
            }
            distances.push(if self.is_goal(&state) { 0.0 } else { f64::INFINITY });
        }
        let mut has_fallen = true;
        while std::mem::take(&mut has_fallen) {
            for &(from, to, cost) in edges.iter().rev() {
                has_fallen |= distances[to] + cost < distances[from];
                distances[from] = distances[from].min(distances[to] + cost);
            }
        }
        states.into_iter().zip(distances).collect()
    }

    /// The cheapest solutions that repeat no state, in move order, unless they are hard to list.
    fn solutions(&self, distances: &HashMap<Vec<u32>, f64>) -> Option<Vec<Vec<u32>>> {
        let (mut found, mut waiting) = (Vec::new(), vec![(Vec::new(), vec![self.start.clone()])]);
        for _ in 0..3000 {
            let Some((moves, states)) = waiting.pop() else { return Some(found) };
            let state = states.last().unwrap();
            if self.is_goal(state) {
                found.push(moves);
                continue;
            }
            for (number, next, cost) in self.moves(state).into_iter().rev() {
                if distances[&next] + cost == distances[state] && !states.contains(&next) {
                    waiting
                        .push(([&moves[..], &[number]].concat(), [&states[..], &[next]].concat()));
                }
            }
        }
        None
    }
}

/// The greatest of the lookups for the state after a move, as a weight.
fn estimate(
    model: &PuzzleModel,
    heuristic: &DerivedHeuristic,
    parent: &[u8],
    rule: usize,
    codes: &[u8],
) -> u64 {
    let weight = |table: &DistanceTable, index: u32| {
        heuristic.weights[usize::from(table.values.bytes()[index as usize])]
    };
    let (format, by) = (StateFormat::complete(model), &model.pieces.moves[rule]);
    let of_pieces = heuristic.of_pieces.iter().map(|lookup| {
        let terms = lookup.iter();
        terms
            .map(|(view, table)| weight(table, view.index(format.map(parent, 0, view.inverts), by)))
            .sum()
    });
    let of_codes = (heuristic.of_codes.iter())
        .map(|lookup| lookup.iter().map(|(view, table)| weight(table, view.index(codes))).sum());
    of_pieces.chain(of_codes).max().unwrap_or(0)
}

#[test]
fn every_table_is_a_lower_bound() {
    let (mut random, host) = (seeded(11), &mut TestHost::new());
    let (mut informed, mut checked) = (0, 0);
    for round in 0..300 {
        let case = random_case(round, &mut random);
        let (puzzle, distances) = (case.puzzle(), case.distances());
        let costs = IntegerCosts::new(&puzzle.costs).unwrap();
        let model = PuzzleModel::new(&puzzle, &costs.multiples);
        let (samples, symmetries) = (samples(&model, 100).0, symmetries(&model));
        for (limit, is_additive) in [(8, false), (40, false), (40, true), (400, true), (400, false)]
        {
            let specs = Planner::new(&model).plan(&model, &symmetries, limit, is_additive);
            let tables: Vec<_> = (specs.into_iter())
                .map(|spec| {
                    let values = spec.build(&model, 1, &|_| String::new(), host).unwrap();
                    Arc::new(DistanceTable { spec, values })
                })
                .collect();
            let heuristic = DerivedHeuristic::new(&model, &tables, &symmetries, &samples, 100.0);
            for sample in &samples {
                let mut key = Vec::new();
                model.layout.pack(&sample.codes, &mut key);
                let distance = distances[&puzzle.values(&key).collect::<Vec<_>>()];
                let bound = match estimate(
                    &model,
                    &heuristic,
                    &sample.parent,
                    sample.rule,
                    &sample.codes,
                ) {
                    INFINITE.. => f64::INFINITY,
                    weight => (weight >> FREE_BITS) as f64 * costs.quantum,
                };
                assert!(bound <= distance, "round {round}: {bound} for {distance}");
                informed += usize::from(2.0 * bound >= distance);
                checked += 1;
            }
        }
    }
    assert!(2 * informed > checked, "{informed} of {checked}");
}

fn options(all: bool, derives_tables: bool, threads: usize) -> SolverOptions {
    let settings = Settings { method: Method::AStar, all, max_length: None, trace: true };
    SolverOptions { settings, is_auto: true, derives_tables, is_guided: false, threads }
}

/// The solutions by tables alone.
fn by_tables(puzzle: &Puzzle, options: SolverOptions, host: &mut TestHost) -> Vec<Vec<u32>> {
    let costs = IntegerCosts::new(&puzzle.costs).unwrap();
    let mut search =
        TableSearch::new(puzzle, &costs, options, Arc::default(), 32 << 20, host).unwrap();
    let turn =
        RaceTurn { allowance: 1000, is_leading: true, total_effort: 0, others_hold_memory: false };
    loop {
        match search.advance(&turn, host).unwrap() {
            TurnResult::Solved(mut answers) => {
                return std::iter::from_fn(|| answers.next(host).unwrap()).collect();
            }
            TurnResult::Unsolvable => return Vec::new(),
            _ => {}
        }
    }
}

type Guess<'a> = &'a dyn Fn(&[u32]) -> f64;

/// With `estimate`, the search is guided.
fn by_race(
    puzzle: Puzzle,
    options: SolverOptions,
    store: &Arc<TableStore>,
    estimate: Option<Guess>,
    host: &mut TestHost,
) -> SearchResult<Vec<Vec<u32>>> {
    let options = SolverOptions { is_guided: estimate.is_some(), ..options };
    let (mut solver, mut found) =
        (PuzzleSolver::new(puzzle, options, store.clone(), host)?, Vec::new());
    loop {
        match solver.advance(host)? {
            Report::Solution(moves) => found.push(moves),
            Report::WantsEstimate(state) => solver.estimate(estimate.unwrap()(&state), 100),
            Report::Finished => return Ok(found),
        }
    }
}

#[test]
fn every_strategy_finds_the_same_solutions_as_plain_search() {
    let (mut random, host, store) = (seeded(12), &mut TestHost::new(), &Arc::default());
    let mut compared = 0;
    for round in 0..500 {
        let case = random_case(round, &mut random);
        let distances = case.distances();
        if distances[&case.start].is_infinite() {
            let found = by_race(case.puzzle(), options(false, true, 1), store, None, host);
            assert_eq!(found, Ok(Vec::new()), "round {round}");
            continue;
        }
        let Some(all) = case.solutions(&distances) else { continue };
        let is_free = |number: &&u32| case.facts[**number as usize].cost == 0.0;
        let first = all.iter().min_by_key(|moves| moves.iter().filter(is_free).count()).unwrap();
        let estimate = |state: &[u32]| distances[state] * f64::from(state[0] % 3) / 2.0;
        let estimate = |state: &[u32]| estimate(state).max(0.0);
        for (wants_all, expected) in [(false, vec![first.clone()]), (true, all.clone())] {
            let found = by_tables(&case.puzzle(), options(wants_all, true, 1), host);
            assert_eq!(found, expected, "round {round}, by tables");
            for estimate in [None, Some(&estimate as Guess)] {
                let found =
                    by_race(case.puzzle(), options(wants_all, false, 1), store, estimate, host);
                assert_eq!(found.as_ref(), Ok(&expected), "round {round}");
            }
        }
        compared += 1;
    }
    assert!(compared > 300, "{compared}");
}

fn pancakes(start: &[u32]) -> Puzzle {
    let size = start.len();
    let flips: Vec<_> = (2..=size).map(|n| rearranging(size, |row| row[..n].reverse())).collect();
    Puzzle::compile(start, &flips, &[(0..size as u32).map(SlotTerm::Value).collect()]).unwrap()
}

const STACK: [u32; 13] = [6, 11, 2, 8, 0, 12, 4, 9, 1, 5, 10, 3, 7];

#[test]
fn the_answer_does_not_depend_on_threads_memory_or_kept_tables() {
    let (store, host) = (Arc::default(), &mut TestHost::with_memory(256 << 20));
    let blind = by_race(pancakes(&STACK), options(false, false, 1), &store, None, host).unwrap();
    let small = &mut TestHost::with_memory(6 << 20);
    let starved = by_race(pancakes(&STACK), options(false, false, 1), &store, None, small);
    assert!(matches!(starved, Err(Stop::OutOfMemory(_))));
    for threads in [1, 2, 5] {
        let found = by_race(pancakes(&STACK), options(false, true, threads), &store, None, small);
        assert_eq!(found.as_ref(), Ok(&blind));
    }
    assert!(store.bytes() > 0);
    store.clear();
    assert_eq!(small.account.used.load(Relaxed), 0);
}

#[test]
fn a_search_may_be_stopped_at_any_poll() {
    let (store, host) = (Arc::default(), &mut TestHost::new());
    let expected = by_race(pancakes(&STACK), options(false, true, 2), &Arc::default(), None, host);
    for polls in (0..).map(|round| round * round * 7) {
        host.polls_left = polls;
        match by_race(pancakes(&STACK), options(false, true, 2), &store, None, host) {
            Err(Stop::Interrupted) => {}
            found => return assert_eq!(found, expected),
        }
    }
}
