//! Every method against brute force, on seeded random graphs.

use super::*;
use crate::host::Stop;
use crate::testing::{TestHost, seeded};

/// Edges as (from, to, cost). State 0 is the start.
struct RandomGraph {
    edges: Vec<(u8, u8, u32)>,
    goals: [u8; 2],
}

impl RandomGraph {
    /// Every path without a repeated state that ends at its first goal, as edge numbers.
    fn solutions(&self) -> Vec<Vec<u32>> {
        let (mut found, mut open) = (Vec::new(), vec![(vec![0], Vec::new())]);
        while let Some((states, labels)) = open.pop() {
            let here = states[states.len() - 1];
            if self.goals.contains(&here) {
                found.push(labels);
                continue;
            }
            for (label, &(from, to, _)) in (0..).zip(&self.edges) {
                if from == here && !states.contains(&to) {
                    open.push(([&states[..], &[to]].concat(), [&labels[..], &[label]].concat()));
                }
            }
        }
        found
    }

    fn cost(&self, labels: &[u32]) -> u32 {
        labels.iter().map(|&label| self.edges[label as usize].2).sum()
    }

    /// True distances to a goal, from which admissible estimates are drawn.
    fn distances(&self) -> [u32; 8] {
        let mut distances = [99; 8];
        self.goals.iter().for_each(|&goal| distances[goal as usize] = 0);
        for &(from, to, cost) in self.edges.iter().cycle().take(self.edges.len() * 8) {
            distances[from as usize] = distances[from as usize].min(distances[to as usize] + cost);
        }
        distances
    }

    fn search(&self, settings: Settings, estimates: [u32; 8]) -> Vec<Vec<u32>> {
        let host = &mut TestHost::new();
        let mut search = start(host, &[0], settings).unwrap();
        let visit = |state: &[u8], search: &mut dyn SteppedSearch| {
            if self.goals.contains(&state[0]) {
                search.accept();
                return Ok(());
            }
            let leaving = (0..).zip(&self.edges).filter(|(_, edge)| edge.0 == state[0]);
            leaving.into_iter().try_for_each(|(label, &(_, to, cost))| {
                let estimate = estimates[to as usize].into();
                search.offer(Successor { label, state: &[to], cost: cost.into(), estimate })
            })
        };
        std::iter::from_fn(|| next_solution(&mut *search, host, visit).unwrap())
            .map(|steps| steps.iter().map(|step| step.label).collect())
            .collect()
    }
}

#[test]
fn every_method_agrees_with_brute_force() {
    use Method::*;
    let mut random = seeded(5);
    for round in 0..1500 {
        let edges =
            (0..6 + random(18)).map(|_| (random(8) as u8, random(8) as u8, random(4) as u32));
        let graph = RandomGraph { edges: edges.collect(), goals: [7, random(16) as u8 % 8] };
        let estimates = graph.distances().map(|distance| random(distance as usize + 1) as u32);
        let max_length = (round % 2 == 0).then(|| random(5) as u32);
        let mut possible = graph.solutions();
        possible.retain(|path| max_length.is_none_or(|most| path.len() as u32 <= most));
        possible.sort();
        for method in [BreadthFirst, DepthFirst, IterativeDeepening, AStar, IdaStar, Greedy] {
            let measure = |path: &Vec<u32>| match method {
                BreadthFirst | IterativeDeepening => path.len() as u32,
                _ => graph.cost(path),
            };
            let least = possible.iter().map(measure).min();
            let best: Vec<_> =
                possible.iter().filter(|path| Some(measure(path)) == least).cloned().collect();
            let settings = Settings { method, all: true, max_length, trace: false };
            let mut all = graph.search(settings, estimates);
            all.sort();
            assert_eq!(all, best, "{method:?}, round {round}");

            let first = graph.search(Settings { all: false, ..settings }, estimates);
            let allowed = if matches!(method, DepthFirst | Greedy) { &possible } else { &best };
            assert_eq!(first.len(), allowed.len().min(1), "{method:?}, round {round}");
            assert!(first.iter().all(|path| allowed.contains(path)), "{method:?}, round {round}");
        }
    }
}

#[test]
fn deepening_goes_on_when_its_table_is_full() {
    // A ring of 400 states that can be walked both ways, with no goal.
    let host = &mut TestHost::with_memory(1 << 17);
    let settings = Settings { method: Method::IdaStar, all: false, max_length: None, trace: false };
    let mut search = start(host, &[0; 2], settings).unwrap();
    let outcome = next_solution(&mut *search, host, |state, search| {
        [1, 399].into_iter().try_for_each(|step| {
            let next = (u16::from_le_bytes([state[0], state[1]]) + step) % 400;
            search.offer(Successor {
                label: 0,
                state: &next.to_le_bytes(),
                cost: 1.0,
                estimate: 0.0,
            })
        })
    });
    assert_eq!(outcome, Ok(None));
}

#[test]
fn an_endless_space_reports_how_far_it_got_and_frees_its_memory() {
    let host = &mut TestHost::with_memory(1 << 18);
    let settings = Settings { method: Method::AStar, all: false, max_length: None, trace: false };
    let mut search = start(host, &[0; 4], settings).unwrap();
    let outcome = next_solution(&mut *search, host, |state, search| {
        let next = u32::from_le_bytes(state.try_into().unwrap()) + 1;
        search.offer(Successor { label: 0, state: &next.to_le_bytes(), cost: 1.0, estimate: 0.0 })
    });
    assert!(matches!(outcome, Err(Stop::OutOfMemory(text)) if text.contains("states, depth")));
    drop(search);
    assert_eq!(host.memory().available(), 1 << 18);
}
