//! Abstractions for slots whose values are rewritten, and not only moved about: one that knows
//! the codes of a few slots, and one that knows only how many slots hold some code.

use indexmap::IndexSet;

use super::build::{Abstraction, GoalSink, Neighbours};
use super::model::{PuzzleModel, before};
use crate::host::SearchResult;
use crate::packed::SlotSource;

/// A digit of a state's index, by its place in the pattern.
type Digit = usize;

/// A rule as it is undone on a pattern.
#[derive(PartialEq, Eq, Hash)]
struct Regression {
    /// What the rule wrote.
    tests: Vec<(Digit, u8)>,
    /// The digits that were different before: where each came from, or `None` if it could have
    /// been anything.
    restored: Vec<(Digit, Option<SlotSource>)>,
    cost: u8,
}

/// The index is the codes of some slots, read as a number in mixed radix, lowest digit first.
pub struct SlotAbstraction {
    sizes: Vec<u32>,
    strides: Vec<u32>,
    regressions: IndexSet<Regression>,
    goals: IndexSet<Vec<Option<u8>>>,
}

/// What each slot's code is multiplied by in the index.
pub fn strides(model: &PuzzleModel, slots: &[usize]) -> Vec<u32> {
    let stride = |next: &mut u32, &slot: &usize| {
        Some(std::mem::replace(next, next.saturating_mul(model.sizes[slot] as u32)))
    };
    slots.iter().scan(1, stride).collect()
}

impl SlotAbstraction {
    /// In tables that add up, a rule has its cost only in the one with the first of the `loose`
    /// slots that it changes.
    pub fn new(model: &PuzzleModel, slots: &[usize], is_additive: bool) -> SlotAbstraction {
        let loose = model.loose_slots();
        let mut regressions = IndexSet::new();
        for (number, rule) in model.rules.iter().enumerate() {
            let changed = || model.changes[number].iter().map(|&(slot, _)| slot);
            if !changed().any(|slot| slots.contains(&slot)) {
                continue;
            }
            let charged = changed().find(|slot| loose.binary_search(slot).is_ok());
            let pays = !is_additive || charged.is_some_and(|slot| slots.contains(&slot));
            let cost = if pays { model.table_cost(number) } else { 0 };
            let mut regression = Regression { tests: Vec::new(), restored: Vec::new(), cost };
            let before = before(rule);
            for (digit, &slot) in slots.iter().enumerate() {
                if let SlotSource::Code(code) = rule.results[slot] {
                    regression.tests.push((digit, code));
                }
                if before[slot] != rule.results[slot] {
                    let holder =
                        slots.iter().position(|&other| rule.results[other] == before[slot]);
                    regression.restored.push(match before[slot] {
                        SlotSource::Code(code) => (digit, Some(SlotSource::Code(code))),
                        SlotSource::Slot(_) => (digit, holder.map(SlotSource::Slot)),
                    });
                }
            }
            regressions.insert(regression);
        }
        let asked = |codes: &[(usize, u8)], slot| codes.iter().find(|c| c.0 == slot).map(|c| c.1);
        SlotAbstraction {
            sizes: slots.iter().map(|&slot| model.sizes[slot] as u32).collect(),
            strides: strides(model, slots),
            regressions,
            goals: (model.goals.iter())
                .map(|goal| slots.iter().map(|&slot| asked(&goal.codes, slot)).collect())
                .collect(),
        }
    }

    /// About how many steps it takes to list the predecessors of one state.
    pub fn work(&self) -> f64 {
        let size = |digit: Digit| f64::from(self.sizes[digit]);
        let fan_out = |regression: &Regression| {
            let forgotten = regression.restored.iter().filter(|(_, origin)| origin.is_none());
            forgotten.map(|&(digit, _)| size(digit)).product::<f64>()
                / regression.tests.iter().map(|&(digit, _)| size(digit)).product::<f64>()
        };
        self.regressions.iter().map(|regression| 0.3 + fan_out(regression)).sum()
    }

    /// Tries each value of the `free` digits, which are zero in `index`, until `test` is true.
    fn any_value(&self, index: u32, free: &[Digit], test: &mut impl FnMut(u32) -> bool) -> bool {
        let Some((&digit, rest)) = free.split_last() else { return test(index) };
        (0..self.sizes[digit])
            .any(|code| self.any_value(index + code * self.strides[digit], rest, test))
    }
}

struct SlotExplorer<'a> {
    abstraction: &'a SlotAbstraction,
    codes: Vec<u8>,
    free: Vec<Digit>,
}

impl Neighbours for SlotExplorer<'_> {
    fn any(&mut self, state: u32, mut test: impl FnMut(u32, u8) -> bool) -> bool {
        let SlotExplorer { abstraction, codes, free } = self;
        let mut rest = state;
        for (code, size) in codes.iter_mut().zip(&abstraction.sizes) {
            (*code, rest) = ((rest % size) as u8, rest / size);
        }
        abstraction.regressions.iter().any(|Regression { tests, restored, cost }| {
            if tests.iter().any(|&(digit, code)| codes[digit] != code) {
                return false;
            }
            free.clear();
            let mut index = state;
            for &(digit, origin) in restored {
                let stride = abstraction.strides[digit];
                index -= u32::from(codes[digit]) * stride;
                match origin {
                    Some(origin) => index += u32::from(origin.code(codes)) * stride,
                    None => free.push(digit),
                }
            }
            abstraction.any_value(index, free, &mut |index| test(index, *cost))
        })
    }
}

impl Abstraction for SlotAbstraction {
    fn entries(&self) -> usize {
        self.sizes.iter().map(|&size| size as usize).product()
    }

    fn goals(&self, found: &mut GoalSink) -> SearchResult<()> {
        let mut outcome = Ok(());
        for goal in &self.goals {
            let free: Vec<Digit> = (0..goal.len()).filter(|&digit| goal[digit].is_none()).collect();
            let parts = goal.iter().zip(&self.strides);
            let index = parts.map(|(code, stride)| u32::from(code.unwrap_or(0)) * stride).sum();
            self.any_value(index, &free, &mut |index| {
                outcome = found(index);
                outcome.is_err()
            });
            outcome.clone()?;
        }
        outcome
    }

    fn predecessors(&self) -> impl Neighbours {
        SlotExplorer { abstraction: self, codes: vec![0; self.sizes.len()], free: Vec::new() }
    }

    fn successors(&self) -> Option<(impl Neighbours, u8)> {
        None::<(SlotExplorer, u8)>
    }
}

/// The index is how many of some slots hold one code.
pub struct CountAbstraction {
    most: i32,
    /// The least and the most that a rule adds to the count, and its cost.
    steps: IndexSet<(i32, i32, u8)>,
    /// The least and the most that a goal has.
    goals: Vec<(i32, i32)>,
}

impl CountAbstraction {
    pub fn new(model: &PuzzleModel, slots: &[usize], code: u8) -> CountAbstraction {
        let is_counted = |slot: usize| slots.binary_search(&slot).is_ok();
        let step = |(number, rule)| {
            let before = before(rule);
            let changes: &Vec<(usize, SlotSource)> = &model.changes[number];
            let counted = || changes.iter().filter(|&&(slot, _)| is_counted(slot));
            let mut lost: Vec<SlotSource> = counted().map(|&(slot, _)| before[slot]).collect();
            let mut gained = Vec::new();
            for &(_, origin) in counted() {
                match lost.iter().position(|&old| old == origin) {
                    Some(place) => drop(lost.swap_remove(place)),
                    None => gained.push(origin),
                }
            }
            let sure = |all: &[SlotSource]| {
                all.iter().filter(|&&o| o == SlotSource::Code(code)).count() as i32
            };
            let unsure = |all: &[SlotSource]| {
                all.iter().filter(|o| matches!(o, SlotSource::Slot(_))).count() as i32
            };
            let change = sure(&gained) - sure(&lost);
            (change - unsure(&lost), change + unsure(&gained), model.table_cost(number))
        };
        let most = slots.len() as i32;
        let range = |codes: &[(usize, u8)]| {
            let asked = || codes.iter().filter(|&&(slot, _)| is_counted(slot));
            let least = asked().filter(|asked| asked.1 == code).count() as i32;
            (least, least + most - asked().count() as i32)
        };
        CountAbstraction {
            most,
            steps: model.rules.iter().enumerate().map(step).collect(),
            goals: model.goals.iter().map(|goal| range(&goal.codes)).collect(),
        }
    }
}

impl Neighbours for &CountAbstraction {
    fn any(&mut self, state: u32, mut test: impl FnMut(u32, u8) -> bool) -> bool {
        self.steps.iter().any(|&(least, most, cost)| {
            let counts = (state as i32 - most).max(0)..=(state as i32 - least).min(self.most);
            counts.into_iter().any(|count| test(count as u32, cost))
        })
    }
}

impl Abstraction for CountAbstraction {
    fn entries(&self) -> usize {
        self.most as usize + 1
    }

    fn goals(&self, found: &mut GoalSink) -> SearchResult<()> {
        self.goals.iter().flat_map(|&(least, most)| least..=most).try_for_each(|n| found(n as u32))
    }

    fn predecessors(&self) -> impl Neighbours {
        self
    }

    fn successors(&self) -> Option<(impl Neighbours, u8)> {
        None::<(&CountAbstraction, u8)>
    }
}
