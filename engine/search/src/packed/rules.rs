//! Compiles facts over slots into rules over small codes.
//!
//! Slots between which a variable can carry a value form a family. A family numbers the values
//! that it can ever hold, so a slot needs only the bits of its family, and moving a value never
//! changes its code.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::kernel::{Kernel, Layout, Rule, Test};

/// The most goal states to search backward from.
const MOST_GOAL_STATES: usize = 1 << 12;

/// What a fact says about one slot. Variables are numbered within their fact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Variable(u32),
    Value(u32),
}

#[derive(Debug, Clone)]
pub struct Fact {
    pub before: Vec<Cell>,
    pub after: Vec<Cell>,
    pub cost: f64,
}

pub struct Puzzle {
    pub(super) start: Vec<u64>,
    pub(super) forward: Kernel,
    /// The moves undone, if none of them forgets a value.
    pub(super) backward: Option<Kernel>,
    pub(super) costs: Vec<f64>,
    goals: Vec<Test>,
    /// The key of every state that matches a goal, if they are few.
    pub(super) goal_keys: Option<Vec<u64>>,
}

/// The first slot of each variable.
fn first_slots(cells: &[Cell]) -> HashMap<u32, usize> {
    let mut slots = HashMap::new();
    for (slot, cell) in cells.iter().enumerate() {
        if let Cell::Variable(variable) = *cell {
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
    fn new(start: &[u32], facts: &[Fact], goals: &[Vec<Cell>]) -> Families {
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
                if let Cell::Variable(variable) = cell
                    && let Some(&source) = sources.get(variable)
                {
                    let (first, second) = (families.root(slot), families.root(source));
                    families.parents[first.max(second)] = first.min(second);
                }
            }
        }
        let start: Vec<Cell> = start.iter().map(|&value| Cell::Value(value)).collect();
        for cells in std::iter::once(&start).chain(sides().map(|(_, cells)| cells)) {
            for (slot, cell) in cells.iter().enumerate() {
                if let Cell::Value(value) = *cell {
                    let root = families.root(slot);
                    families.values[root].insert(value);
                }
            }
        }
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

    fn test(&self, cells: &[Cell]) -> Test {
        let sources = first_slots(cells);
        let mut test = Test::default();
        for (slot, cell) in cells.iter().enumerate() {
            match *cell {
                Cell::Value(value) => test.codes.push((slot, self.code(slot, value))),
                Cell::Variable(variable) if sources[&variable] != slot => {
                    test.twins.push((slot, sources[&variable]))
                }
                Cell::Variable(_) => {}
            }
        }
        test
    }

    /// Fails if `after` has a variable that `before` does not bind.
    fn rule(&self, before: &[Cell], after: &[Cell]) -> Option<Rule> {
        let sources = first_slots(before);
        let result = |(slot, cell): (usize, &Cell)| match *cell {
            Cell::Value(value) => Some(Err(self.code(slot, value))),
            Cell::Variable(variable) => sources.get(&variable).map(|&source| Ok(source)),
        };
        Some(Rule {
            test: self.test(before),
            results: after.iter().enumerate().map(result).collect::<Option<_>>()?,
        })
    }

    /// Adds the key of each state that matches `goal`, unless that makes too many.
    fn list_states(&self, goal: &[Cell], layout: &Layout, keys: &mut Vec<u64>) -> Option<()> {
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
                    Cell::Value(value) => self.code(slot, value),
                    Cell::Variable(variable) if sources[&variable] != slot => {
                        codes[sources[&variable]]
                    }
                    Cell::Variable(_) => {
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
    pub fn compile(start: &[u32], facts: &[Fact], goals: &[Vec<Cell>]) -> Option<Puzzle> {
        let families = Families::new(start, facts, goals);
        let bits: Vec<u32> =
            (0..start.len()).map(|slot| families.size(slot).next_power_of_two().ilog2()).collect();
        if bits.iter().any(|&bits| bits > 8) {
            return None;
        }
        let layout = Layout::new(&bits);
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
        })
    }

    /// Whether the shortest solutions are exactly the cheapest.
    pub(super) fn has_one_cost(&self) -> bool {
        self.costs.iter().all(|&cost| cost > 0.0 && cost == self.costs[0])
    }

    pub(super) fn is_goal(&self, key: &[u64]) -> bool {
        self.goals.iter().any(|goal| goal.passes(|slot| self.forward.layout.code(key, slot)))
    }
}
