//! A puzzle as the derived heuristics see it: the rules that can ever apply, with integer costs.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::pieces::Pieces;
use crate::packed::{Condition, KeyLayout, Puzzle, Rule, RuleFilter, SlotSource};

/// A path's *weight* is its cost above this many bits that count its moves of no cost. Every move
/// then has a positive weight, and the answer is the first path of least weight in move order.
pub const FREE_BITS: u32 = 16;

/// The most that one move may cost in a table, whose distances are bytes.
const MOST_TABLE_COST: u64 = 12;

pub struct PuzzleModel {
    pub rules: Vec<Rule>,
    /// Each rule's number in the puzzle.
    pub numbers: Vec<u32>,
    pub costs: Vec<u64>,
    pub weights: Vec<u64>,
    /// The cost that a distance of one in a table stands for.
    pub table_unit: u64,
    pub goals: Vec<Condition>,
    pub start: Vec<u8>,
    /// For each slot, how many codes it has.
    pub sizes: Vec<usize>,
    /// For each rule, the slots that it may change.
    pub changes: Vec<Vec<(usize, SlotSource)>>,
    pub layout: KeyLayout,
    pub filter: RuleFilter,
    pub pieces: Pieces,
    /// Equal for puzzles that have the same tables, whatever their starts.
    pub fingerprint: [u64; 2],
}

pub fn fingerprint(value: &impl Hash) -> [u64; 2] {
    [0u8, 1].map(|salt| {
        let mut hasher = DefaultHasher::new();
        (salt, value).hash(&mut hasher);
        hasher.finish()
    })
}

/// What a slot is known to hold before a rule, in the form of the rule's results.
pub fn before(rule: &Rule) -> Vec<SlotSource> {
    let mut origins: Vec<SlotSource> = (0..rule.results.len()).map(SlotSource::Slot).collect();
    rule.test.codes.iter().for_each(|&(slot, code)| origins[slot] = SlotSource::Code(code));
    rule.test.twins.iter().for_each(|&(slot, first)| origins[slot] = SlotSource::Slot(first));
    origins
}

/// The codes that each slot may come to hold, as sets of bits.
struct Possible(Vec<[u64; 4]>);

impl Possible {
    fn new(start: &[u8], rules: &[Rule]) -> Possible {
        let only = |code: u8| {
            let mut set = [0; 4];
            set[usize::from(code / 64)] = 1 << (code % 64);
            set
        };
        let mut possible = Possible(start.iter().map(|&code| only(code)).collect());
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for rule in rules {
                if !possible.allows(&rule.test) {
                    continue;
                }
                for (slot, origin) in rule.results.iter().enumerate() {
                    let added = match *origin {
                        SlotSource::Slot(source) => possible.0[source],
                        SlotSource::Code(code) => only(code),
                    };
                    for (word, added) in possible.0[slot].iter_mut().zip(added) {
                        has_grown |= added & !*word != 0;
                        *word |= added;
                    }
                }
            }
        }
        possible
    }

    fn allows(&self, test: &Condition) -> bool {
        let holds = |&(slot, code): &(usize, u8)| {
            self.0[slot][usize::from(code / 64)] >> (code % 64) & 1 != 0
        };
        test.codes.iter().all(holds)
    }
}

impl PuzzleModel {
    /// `costs` has one for each of the puzzle's rules.
    pub fn new(puzzle: &Puzzle, costs: &[u64]) -> PuzzleModel {
        let (layout, all_rules) = (puzzle.forward.layout.clone(), &puzzle.forward.rules);
        let start: Vec<u8> =
            (0..puzzle.sizes.len()).map(|slot| layout.code(&puzzle.start, slot)).collect();
        let possible = Possible::new(&start, all_rules);
        let numbers: Vec<u32> = (0..all_rules.len() as u32)
            .filter(|&number| possible.allows(&all_rules[number as usize].test))
            .collect();
        let rules: Vec<Rule> = numbers.iter().map(|&n| all_rules[n as usize].clone()).collect();
        let costs: Vec<u64> = numbers.iter().map(|&n| costs[n as usize]).collect();
        let goals: Vec<Condition> =
            puzzle.goals.iter().filter(|goal| possible.allows(goal)).cloned().collect();
        let changed = |rule: &Rule| {
            let slots = rule.results.iter().copied().enumerate().zip(before(rule));
            slots.filter(|((_, new), old)| new != old).map(|(change, _)| change).collect()
        };
        let pieces = Pieces::new(&rules, &goals, &start, &puzzle.families);
        PuzzleModel {
            fingerprint: fingerprint(&(&rules, &costs, &goals, &puzzle.sizes, &pieces.classes)),
            weights: costs.iter().map(|&cost| (cost << FREE_BITS).max(1)).collect(),
            table_unit: costs.iter().max().map_or(1, |most| most.div_ceil(MOST_TABLE_COST).max(1)),
            changes: rules.iter().map(changed).collect(),
            filter: RuleFilter::new(&layout, &rules),
            sizes: puzzle.sizes.clone(),
            layout,
            rules,
            numbers,
            costs,
            goals,
            start,
            pieces,
        }
    }

    /// Rounded down, so that tables stay lower bounds.
    pub fn table_cost(&self, rule: usize) -> u8 {
        (self.costs[rule] / self.table_unit) as u8
    }

    pub fn is_goal(&self, codes: &[u8]) -> bool {
        self.goals.iter().any(|goal| goal.passes(|slot| codes[slot]))
    }

    #[inline]
    pub fn apply(&self, rule: usize, codes: &[u8], next: &mut [u8]) {
        next.copy_from_slice(codes);
        for &(slot, origin) in &self.changes[rule] {
            next[slot] = origin.code(codes);
        }
    }

    pub fn has_conditions(&self) -> bool {
        self.rules.iter().any(|rule| rule.test != Condition::default())
    }

    /// The slots that change, but not by the moving of pieces.
    pub fn loose_slots(&self) -> Vec<usize> {
        let mut is_loose = vec![false; self.start.len()];
        self.changes.iter().flatten().for_each(|&(slot, _)| is_loose[slot] = self.sizes[slot] > 1);
        self.pieces.slots.iter().flatten().for_each(|&slot| is_loose[slot] = false);
        (0..is_loose.len()).filter(|&slot| is_loose[slot]).collect()
    }
}
