//! Recognises runs of moves that the answer cannot contain: those that cancel, commute into an
//! earlier order, or have any other cheaper or earlier equal.
//!
//! Runs are listed by length, each with its effect and its precondition. One is *redundant* if a
//! better run, no longer than it, has the same effect and asks for no more. The others become the
//! states of an automaton of Aho and Corasick, which reads a path one move at a time.

use std::collections::HashMap;

use super::model::{FREE_BITS, PuzzleModel};
use crate::host::{Claim, SearchHost, SearchResult};
use crate::packed::SlotSource;

/// A code below 256, or 256 more than the slot whose first content this is.
type SlotContent = u16;

fn first_content(slot: usize) -> SlotContent {
    256 + slot as SlotContent
}

struct MoveRun {
    moves: Vec<u16>,
    weight: u64,
    /// The codes that it needs at its start, in order of slot.
    needs: Vec<(usize, u8)>,
}

pub struct MovePruner {
    rules: usize,
    words: usize,
    /// By state and rule. State 0 is the start.
    next: Vec<u16>,
    /// For each state, a bit for each rule that may follow.
    allowed: Vec<u64>,
    _claim: Claim,
}

/// The run with one more move, and what each slot then holds; `None` if the move cannot follow.
fn extended(
    model: &PuzzleModel,
    run: &MoveRun,
    contents: &[SlotContent],
    rule: usize,
) -> Option<(MoveRun, Vec<SlotContent>)> {
    let (mut contents, mut needs) = (contents.to_vec(), run.needs.clone());
    for &(slot, code) in &model.rules[rule].test.codes {
        let held = contents[slot];
        if let Some(source) = held.checked_sub(256) {
            needs.push((source.into(), code));
            contents
                .iter_mut()
                .filter(|other| **other == held)
                .for_each(|other| *other = code.into());
        } else if held != SlotContent::from(code) {
            return None;
        }
    }
    needs.sort_unstable();
    let result = |origin: &SlotSource| match *origin {
        SlotSource::Slot(slot) => contents[slot],
        SlotSource::Code(code) => code.into(),
    };
    let moves = [&run.moves[..], &[rule as u16]].concat();
    let run = MoveRun { moves, weight: run.weight + model.weights[rule], needs };
    Some((run, model.rules[rule].results.iter().map(result).collect()))
}

/// The contents, where a slot that ends with the code that it needed counts as untouched.
fn effect(run: &MoveRun, contents: &[SlotContent]) -> Vec<SlotContent> {
    let mut effect = contents.to_vec();
    for &(slot, _) in run.needs.iter().filter(|&&(slot, code)| contents[slot] == code.into()) {
        effect[slot] = first_content(slot);
    }
    effect
}

impl MovePruner {
    /// Looks at about `budget` runs. With `keep_all`, every cheapest solution is kept; otherwise
    /// only the first is sure to be.
    pub fn new(
        model: &PuzzleModel,
        budget: usize,
        keep_all: bool,
        host: &mut dyn SearchHost,
    ) -> SearchResult<MovePruner> {
        let (rules, words, slots) = (model.rules.len(), model.filter.words, model.start.len());
        let most_states = (budget / rules.max(1)).clamp(1, 1 << 15);
        let claim = Claim::of(host, most_states * (2 * rules + 8 * words))?;
        let _listed = Claim::of(host, most_states * (rules + 1) * (2 * slots + 200))?;
        let mut pruner =
            MovePruner { rules, words, next: Vec::new(), allowed: Vec::new(), _claim: claim };
        let untouched: Vec<SlotContent> = (0..slots).map(first_content).collect();
        let mut runs = vec![MoveRun { moves: Vec::new(), weight: 0, needs: Vec::new() }];
        let mut by_effect: HashMap<_, Vec<usize>, foldhash::fast::RandomState> = HashMap::default();
        by_effect.insert(untouched.clone(), vec![0]);
        // Each state's run and contents, and the state of its longest proper end.
        let mut states = vec![(0, untouched, 0)];
        let replaces = |better: &MoveRun, run: &MoveRun| {
            let is_better = match keep_all {
                true => {
                    better.moves.is_empty() || better.weight >> FREE_BITS < run.weight >> FREE_BITS
                }
                false => (better.weight, &better.moves) < (run.weight, &run.moves),
            };
            is_better && better.needs.iter().all(|need| run.needs.contains(need))
        };
        let mut state = 0;
        while let Some((run, contents, end)) = states.get(state).cloned() {
            host.poll(&|| "listing redundant moves".to_owned())?;
            pruner.allowed.resize((state + 1) * words, 0);
            for rule in 0..rules {
                let shorter = if state == 0 { 0 } else { pruner.after(end, rule) };
                pruner.next.push(shorter);
                if state > 0 && pruner.allowed(end)[rule / 64] >> (rule % 64) & 1 == 0 {
                    continue;
                }
                // What a run needs cannot say that two slots are equal.
                if model.rules[rule].test.twins.is_empty() {
                    let Some((longer, contents)) = extended(model, &runs[run], &contents, rule)
                    else {
                        continue;
                    };
                    let equals = by_effect.entry(effect(&longer, &contents)).or_default();
                    if equals.iter().take(16).any(|&other| replaces(&runs[other], &longer)) {
                        continue;
                    }
                    if states.len() < most_states {
                        pruner.next[state * rules + rule] = states.len() as u16;
                        states.push((runs.len(), contents, shorter));
                    }
                    equals.push(runs.len());
                    runs.push(longer);
                }
                pruner.allowed[state * words + rule / 64] |= 1 << (rule % 64);
            }
            state += 1;
        }
        Ok(pruner)
    }

    #[inline(always)]
    pub fn allowed(&self, state: u16) -> &[u64] {
        &self.allowed[usize::from(state) * self.words..][..self.words]
    }

    #[inline(always)]
    pub fn after(&self, state: u16, rule: usize) -> u16 {
        self.next[usize::from(state) * self.rules + rule]
    }
}
