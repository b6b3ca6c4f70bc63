//! Packs states into keys and applies rules to them, on any processor.
//!
//! Slots are packed eight at a time, and no eight straddle two words. That lets `shuffles` move
//! between a key and its bytes with one instruction for each eight.

use std::collections::BTreeMap;

use crate::bits::{all_ones, bit};

/// Where a slot's code lies in a key.
#[derive(Clone, Copy)]
pub struct BitField {
    pub word: usize,
    pub shift: u32,
    pub mask: u8,
}

#[derive(Clone)]
pub struct KeyLayout {
    pub fields: Vec<BitField>,
    /// The words of a key: at least one.
    pub width: usize,
}

impl KeyLayout {
    pub fn new(bits: &[u32]) -> KeyLayout {
        let (mut word, mut used) = (0, 0);
        let mut fields = Vec::new();
        for eight in bits.chunks(8) {
            if used + eight.iter().sum::<u32>() > 64 {
                (word, used) = (word + 1, 0);
            }
            for &bits in eight {
                // Only a slot of no bits can start at the very end of a word.
                fields.push(BitField { word, shift: used % 64, mask: ((1u32 << bits) - 1) as u8 });
                used += bits;
            }
        }
        KeyLayout { fields, width: word + 1 }
    }

    #[inline]
    pub fn code(&self, key: &[u64], slot: usize) -> u8 {
        let field = self.fields[slot];
        (key[field.word] >> field.shift) as u8 & field.mask
    }

    /// Appends the key of a state to `keys`.
    pub fn pack(&self, codes: &[u8], keys: &mut Vec<u64>) {
        self.pack_from(codes.iter().copied(), keys);
    }

    #[inline]
    fn pack_from(&self, codes: impl Iterator<Item = u8>, keys: &mut Vec<u64>) {
        let mut word = 0;
        let start = keys.len();
        for (field, code) in self.fields.iter().zip(codes) {
            if start + field.word > keys.len() {
                keys.push(std::mem::take(&mut word));
            }
            word |= u64::from(code) << field.shift;
        }
        keys.push(word);
    }
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub struct Condition {
    /// Slots that must hold a given code.
    pub codes: Vec<(usize, u8)>,
    /// Pairs of slots that must hold the same code.
    pub twins: Vec<(usize, usize)>,
}

impl Condition {
    #[inline(always)]
    pub fn passes(&self, code: impl Fn(usize) -> u8) -> bool {
        self.codes.iter().all(|&(slot, wanted)| code(slot) == wanted)
            && self.twins.iter().all(|&(first, second)| code(first) == code(second))
    }
}

/// Where a slot's code comes from in a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SlotSource {
    Slot(usize),
    Code(u8),
}

impl SlotSource {
    #[inline]
    pub fn code(self, codes: &[u8]) -> u8 {
        match self {
            SlotSource::Slot(slot) => codes[slot],
            SlotSource::Code(code) => code,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    pub test: Condition,
    /// For each slot.
    pub results: Vec<SlotSource>,
}

/// Finds the rules that apply to a state with one lookup for each slot that any of them tests.
pub struct RuleFilter {
    /// The words of a set of rules.
    pub words: usize,
    every_rule: Vec<u64>,
    /// Each slot that is tested, with where its sets begin.
    slots: Vec<(usize, usize)>,
    /// For each code of each of those, the rules that allow it.
    sets: Vec<u64>,
    with_twins: Vec<usize>,
}

impl RuleFilter {
    pub fn new(layout: &KeyLayout, rules: &[Rule]) -> RuleFilter {
        let words = rules.len().div_ceil(64);
        let mut every_rule = vec![0; words];
        (0..rules.len()).for_each(|number| every_rule[number / 64] |= bit(number));
        let (mut starts, mut sets) = (BTreeMap::new(), Vec::new());
        for (number, rule) in rules.iter().enumerate() {
            for &(slot, wanted) in &rule.test.codes {
                let codes = 0..=layout.fields[slot].mask;
                let start = *starts.entry(slot).or_insert_with(|| {
                    let start = sets.len();
                    codes.clone().for_each(|_| sets.extend_from_slice(&every_rule));
                    start
                });
                for code in codes.filter(|&code| code != wanted) {
                    sets[start + usize::from(code) * words + number / 64] &= !bit(number);
                }
            }
        }
        let with_twins = (0..rules.len()).filter(|&n| !rules[n].test.twins.is_empty()).collect();
        RuleFilter { words, every_rule, slots: starts.into_iter().collect(), sets, with_twins }
    }

    /// Sets a bit of `selected` for each of the `rules` that applies.
    #[inline(always)]
    pub fn select(&self, rules: &[Rule], code: impl Fn(usize) -> u8, selected: &mut [u64]) {
        let start = |&(slot, start): &(usize, usize)| start + usize::from(code(slot)) * self.words;
        if self.words <= 2 {
            for (word, selected) in selected.iter_mut().enumerate() {
                let allowed = self.slots.iter().map(|slot| self.sets[start(slot) + word]);
                *selected = allowed.fold(self.every_rule[word], |all, allowed| all & allowed);
            }
        } else {
            selected.copy_from_slice(&self.every_rule);
            for allowed in self.slots.iter().map(|slot| &self.sets[start(slot)..]) {
                selected.iter_mut().zip(allowed).for_each(|(word, allowed)| *word &= allowed);
            }
        }
        for &number in &self.with_twins {
            if rules[number].test.twins.iter().any(|&(first, second)| code(first) != code(second)) {
                selected[number / 64] &= !bit(number);
            }
        }
    }
}

pub struct Kernel {
    pub layout: KeyLayout,
    pub rules: Vec<Rule>,
    filter: RuleFilter,
    #[cfg(target_arch = "x86_64")]
    shuffles: Option<super::shuffles::Shuffles>,
}

impl Kernel {
    pub fn new(layout: KeyLayout, rules: Vec<Rule>) -> Kernel {
        Kernel {
            #[cfg(target_arch = "x86_64")]
            shuffles: super::shuffles::Shuffles::new(&layout, &rules),
            filter: RuleFilter::new(&layout, &rules),
            layout,
            rules,
        }
    }

    /// Replaces `next` by the successors of all of `keys`, in order.
    pub fn expand(&self, keys: &[u64], next: &mut Vec<u64>) {
        #[cfg(target_arch = "x86_64")]
        if let Some(shuffles) = &self.shuffles {
            return shuffles.expand(&self.rules, &self.filter, keys, next);
        }
        self.expand_portably(keys, next);
    }

    pub fn expand_portably(&self, keys: &[u64], next: &mut Vec<u64>) {
        next.clear();
        let (mut codes, mut selected) = (Vec::new(), vec![0; self.filter.words]);
        for key in keys.chunks_exact(self.layout.width) {
            codes.clear();
            codes.extend((0..self.layout.fields.len()).map(|slot| self.layout.code(key, slot)));
            self.filter.select(&self.rules, |slot| codes[slot], &mut selected);
            for rule in all_ones(&selected).map(|number| &self.rules[number]) {
                let results = rule.results.iter().map(|result| result.code(&codes));
                self.layout.pack_from(results, next);
            }
        }
    }

    /// Replaces `next` by the successors of one state, and `numbers` by their rules.
    pub fn successors(&self, key: &[u64], next: &mut Vec<u64>, numbers: &mut Vec<u32>) {
        self.expand(key, next);
        let mut selected = vec![0; self.filter.words];
        self.filter.select(&self.rules, |slot| self.layout.code(key, slot), &mut selected);
        numbers.clear();
        numbers.extend(all_ones(&selected).map(|number| number as u32));
    }

    /// About what it costs to find the rules that apply to a state.
    pub fn selection_effort(&self) -> u64 {
        (10 + self.filter.slots.len() * (2 + self.filter.words) / 3) as u64
    }
}
