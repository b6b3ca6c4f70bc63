//! Compiles facts over slots into rules over small codes.
//!
//! Slots between which a variable can carry a value form a family. A family numbers the values
//! that it can ever hold, so a slot needs only the bits of its family, and moving a value never
//! changes its code.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::cheapest::{key_bytes, key_words};
use super::kernel::{Condition, Kernel, KeyLayout, Rule, SlotSource};

/// The most goal states to search backward from.
const MOST_GOAL_STATES: usize = 1 << 12;

/// What a fact says about one slot. Variables are numbered within their fact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlotTerm {
    Variable(u32),
    Value(u32),
}

#[derive(Debug, Clone)]
pub struct Fact {
    pub before: Vec<SlotTerm>,
    pub after: Vec<SlotTerm>,
    pub cost: f64,
}

pub struct Puzzle {
    pub(crate) start: Vec<u64>,
    pub(crate) forward: Kernel,
    /// The moves undone, if none of them forgets a value.
    pub(crate) backward: Option<Kernel>,
    pub(crate) costs: Vec<f64>,
    pub(crate) goals: Vec<Condition>,
    /// For each slot, how many codes it has, and the first slot of its family.
    pub(crate) sizes: Vec<usize>,
    pub(crate) families: Vec<usize>,
    /// By family, the value of each code.
    values: Vec<IndexSet<u32>>,
    /// The key of every state that matches a goal, if they are few.
    pub(super) goal_keys: Option<Vec<u64>>,
}

/// The first slot of each variable.
fn first_slots(cells: &[SlotTerm]) -> HashMap<u32, usize> {
    let mut slots = HashMap::new();
    for (slot, cell) in cells.iter().enumerate() {
        if let SlotTerm::Variable(variable) = *cell {
            slots.entry(variable).or_insert(slot);
        }
    }
    slots
}

struct Families {
    /// A forest of slots; each root stands for its family.
    parents: Vec<usize>,
    /// By root. A value's code is its place here.
    values: Vec<IndexSet<u32>>,
}

impl Families {
    fn new(start: &[u32], facts: &[Fact], goals: &[Vec<SlotTerm>]) -> Families {
        let mut families = Families {
            parents: (0..start.len()).collect(),
            values: vec![IndexSet::new(); start.len()],
        };
        let sides = || {
            let moves = facts
                .iter()
                .flat_map(|fact| [(&fact.before, &fact.before), (&fact.before, &fact.after)]);
            moves.chain(goals.iter().map(|goal| (goal, goal)))
        };
        for (binding, cells) in sides() {
            let sources = first_slots(binding);
            for (slot, cell) in cells.iter().enumerate() {
                if let SlotTerm::Variable(variable) = cell
                    && let Some(&source) = sources.get(variable)
                {
                    let (first, second) = (families.root(slot), families.root(source));
                    families.parents[first.max(second)] = first.min(second);
                }
            }
        }
        let start: Vec<SlotTerm> = start.iter().map(|&value| SlotTerm::Value(value)).collect();
        for cells in std::iter::once(&start).chain(sides().map(|(_, cells)| cells)) {
            for (slot, cell) in cells.iter().enumerate() {
                if let SlotTerm::Value(value) = *cell {
                    let root = families.root(slot);
                    families.values[root].insert(value);
                }
            }
        }
        // The codes, and so the tables, are then the same from any start with the same values.
        families.values.iter_mut().for_each(IndexSet::sort_unstable);
        families
    }

    fn root(&self, mut slot: usize) -> usize {
        while self.parents[slot] != slot {
            slot = self.parents[slot];
        }
        slot
    }

    fn size(&self, slot: usize) -> usize {
        self.values[self.root(slot)].len()
    }

    fn code(&self, slot: usize, value: u32) -> u8 {
        self.values[self.root(slot)].get_index_of(&value).expect("every value was entered") as u8
    }

    fn test(&self, cells: &[SlotTerm]) -> Condition {
        let sources = first_slots(cells);
        let mut test = Condition::default();
        for (slot, cell) in cells.iter().enumerate() {
            match *cell {
                SlotTerm::Value(value) => test.codes.push((slot, self.code(slot, value))),
                SlotTerm::Variable(variable) if sources[&variable] != slot => {
                    test.twins.push((slot, sources[&variable]))
                }
                SlotTerm::Variable(_) => {}
            }
        }
        test
    }

    /// Fails if `after` has a variable that `before` does not bind.
    fn rule(&self, before: &[SlotTerm], after: &[SlotTerm]) -> Option<Rule> {
        let sources = first_slots(before);
        let result = |(slot, cell): (usize, &SlotTerm)| match *cell {
            SlotTerm::Value(value) => Some(SlotSource::Code(self.code(slot, value))),
            SlotTerm::Variable(variable) => {
                sources.get(&variable).map(|&source| SlotSource::Slot(source))
            }
        };
        Some(Rule {
            test: self.test(before),
            results: after.iter().enumerate().map(result).collect::<Option<_>>()?,
        })
    }

    /// Adds the key of each state that matches `goal`, unless that makes too many.
    fn list_states(
        &self,
        goal: &[SlotTerm],
        layout: &KeyLayout,
        keys: &mut Vec<u64>,
    ) -> Option<()> {
        let sources = first_slots(goal);
        let count =
            sources.values().try_fold(1usize, |count, &slot| count.checked_mul(self.size(slot)))?;
        if count > MOST_GOAL_STATES - keys.len() / layout.width {
            return None;
        }
        let mut codes = vec![0; goal.len()];
        for mut choice in 0..count {
            for (slot, cell) in goal.iter().enumerate() {
                codes[slot] = match *cell {
                    SlotTerm::Value(value) => self.code(slot, value),
                    SlotTerm::Variable(variable) if sources[&variable] != slot => {
                        codes[sources[&variable]]
                    }
                    SlotTerm::Variable(_) => {
                        let code = choice % self.size(slot);
                        choice /= self.size(slot);
                        code as u8
                    }
                };
            }
            layout.pack(&codes, keys);
        }
        Some(())
    }
}

impl Puzzle {
    /// Every row of cells must be as long as `start`. Fails if a fact leaves a slot unbound, or
    /// if a slot can hold more than 256 values.
    pub fn compile(start: &[u32], facts: &[Fact], goals: &[Vec<SlotTerm>]) -> Option<Puzzle> {
        // A goal is out of reach if it differs from the start in a slot that never changes.
        let is_fixed = |slot: usize| facts.iter().all(|fact| fact.before[slot] == fact.after[slot]);
        let fixed: Vec<usize> = (0..start.len()).filter(|&slot| is_fixed(slot)).collect();
        let is_in_reach = |goal: &&Vec<SlotTerm>| {
            let differs = |&slot: &usize| matches!(goal[slot], SlotTerm::Value(value) if value != start[slot]);
            !fixed.iter().any(differs)
        };
        let goals: &[_] = &goals.iter().filter(is_in_reach).cloned().collect::<Vec<_>>();
        let families = Families::new(start, facts, goals);
        let bits: Vec<u32> =
            (0..start.len()).map(|slot| families.size(slot).next_power_of_two().ilog2()).collect();
        if bits.iter().any(|&bits| bits > 8) {
            return None;
        }
        let layout = KeyLayout::new(&bits);
        let forward = facts
            .iter()
            .map(|fact| families.rule(&fact.before, &fact.after))
            .collect::<Option<_>>()?;
        let backward: Option<_> =
            facts.iter().map(|fact| families.rule(&fact.after, &fact.before)).collect();
        let codes: Vec<u8> =
            start.iter().enumerate().map(|(slot, &value)| families.code(slot, value)).collect();
        let (mut start, mut goal_keys) = (Vec::new(), Vec::new());
        layout.pack(&codes, &mut start);
        let listed =
            goals.iter().try_for_each(|goal| families.list_states(goal, &layout, &mut goal_keys));
        Some(Puzzle {
            start,
            backward: backward.map(|rules| Kernel::new(layout.clone(), rules)),
            forward: Kernel::new(layout, forward),
            costs: facts.iter().map(|fact| fact.cost).collect(),
            goals: goals.iter().map(|goal| families.test(goal)).collect(),
            goal_keys: listed.map(|()| goal_keys),
            sizes: (0..codes.len()).map(|slot| families.size(slot)).collect(),
            families: (0..codes.len()).map(|slot| families.root(slot)).collect(),
            values: families.values,
        })
    }

    /// The value in each slot of a state.
    pub(crate) fn values<'a>(&'a self, key: &'a [u64]) -> impl Iterator<Item = u32> + 'a {
        let code = |slot| usize::from(self.forward.layout.code(key, slot));
        self.families.iter().enumerate().map(move |(slot, &family)| self.values[family][code(slot)])
    }

    pub(crate) fn start_state(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        key_bytes(&self.start, &mut bytes);
        bytes
    }

    /// The value in each slot of a state, which is the bytes of its key.
    pub fn state_values(&self, state: &[u8]) -> Vec<u32> {
        let mut key = Vec::new();
        key_words(state, &mut key);
        self.values(&key).collect()
    }

    /// The reverse of that. Fails if some slot can never hold its value.
    pub fn state_with(&self, values: &[u32]) -> Option<Vec<u8>> {
        let code =
            |(value, &family): (_, &usize)| Some(self.values[family].get_index_of(value)? as u8);
        let codes: Vec<u8> = values.iter().zip(&self.families).map(code).collect::<Option<_>>()?;
        let (mut key, mut bytes) = (Vec::new(), Vec::new());
        self.forward.layout.pack(&codes, &mut key);
        key_bytes(&key, &mut bytes);
        (values.len() == self.families.len()).then_some(bytes)
    }

    /// Whether the shortest solutions are exactly the cheapest.
    pub(crate) fn has_one_cost(&self) -> bool {
        self.costs.iter().all(|&cost| cost > 0.0 && cost == self.costs[0])
    }

    pub(crate) fn is_goal(&self, key: &[u64]) -> bool {
        self.goals.iter().any(|goal| goal.passes(|slot| self.forward.layout.code(key, slot)))
    }
}
