//! Packs states into keys and applies rules to them, on any processor.
//!
//! Slots are packed eight at a time, and no eight straddle two words. That lets `shuffles` move
//! between a key and its bytes with one instruction for each eight.

/// Where a slot's code lies in a key.
#[derive(Clone, Copy)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub mask: u8,
}

#[derive(Clone)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// The words of a key: at least one.
    pub width: usize,
}

impl Layout {
    pub fn new(bits: &[u32]) -> Layout {
        let (mut word, mut used) = (0, 0);
        let mut fields = Vec::new();
        for eight in bits.chunks(8) {
            if used + eight.iter().sum::<u32>() > 64 {
                (word, used) = (word + 1, 0);
            }
            for &bits in eight {
                // Only a slot of no bits can start at the very end of a word.
                fields.push(Field { word, shift: used % 64, mask: ((1u32 << bits) - 1) as u8 });
                used += bits;
            }
        }
        Layout { fields, width: word + 1 }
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
        let start = keys.len();
        keys.resize(start + self.width, 0);
        for (field, code) in self.fields.iter().zip(codes) {
            keys[start + field.word] |= u64::from(code) << field.shift;
        }
    }
}

#[derive(Default)]
pub struct Test {
    /// Slots that must hold a given code.
    pub codes: Vec<(usize, u8)>,
    /// Pairs of slots that must hold the same code.
    pub twins: Vec<(usize, usize)>,
}

impl Test {
    #[inline(always)]
    pub fn passes(&self, code: impl Fn(usize) -> u8) -> bool {
        self.codes.iter().all(|&(slot, wanted)| code(slot) == wanted)
            && self.twins.iter().all(|&(first, second)| code(first) == code(second))
    }
}

pub struct Rule {
    pub test: Test,
    /// For each slot, the slot that its code comes from, or else the code itself.
    pub results: Vec<Result<usize, u8>>,
}

pub struct Kernel {
    pub layout: Layout,
    pub rules: Vec<Rule>,
    #[cfg(target_arch = "x86_64")]
    shuffles: Option<super::shuffles::Shuffles>,
}

impl Kernel {
    pub fn new(layout: Layout, rules: Vec<Rule>) -> Kernel {
        Kernel {
            #[cfg(target_arch = "x86_64")]
            shuffles: super::shuffles::Shuffles::new(&layout, &rules),
            layout,
            rules,
        }
    }

    /// Replaces `next` by the successors of all of `keys`, in order.
    pub fn expand(&self, keys: &[u64], next: &mut Vec<u64>) {
        #[cfg(target_arch = "x86_64")]
        if let Some(shuffles) = &self.shuffles {
            return shuffles.expand(&self.rules, keys, next);
        }
        self.expand_portably(keys, next);
    }

    pub fn expand_portably(&self, keys: &[u64], next: &mut Vec<u64>) {
        next.clear();
        let mut codes = Vec::new();
        for key in keys.chunks_exact(self.layout.width) {
            codes.clear();
            codes.extend((0..self.layout.fields.len()).map(|slot| self.layout.code(key, slot)));
            for rule in self.rules.iter().filter(|rule| rule.test.passes(|slot| codes[slot])) {
                let results = rule
                    .results
                    .iter()
                    .map(|result| result.map_or_else(|code| code, |slot| codes[slot]));
                self.layout.pack_from(results, next);
            }
        }
    }

    /// Each successor of one state, with the number of its rule.
    pub fn successors(&self, key: &[u64]) -> impl Iterator<Item = (u32, Vec<u64>)> {
        let mut next = Vec::new();
        self.expand(key, &mut next);
        let width = self.layout.width;
        let applies =
            move |(_, rule): &(u32, &Rule)| rule.test.passes(|slot| self.layout.code(key, slot));
        let numbers = (0..).zip(&self.rules).filter(applies).map(|(number, _)| number);
        numbers
            .enumerate()
            .map(move |(index, number)| (number, next[index * width..][..width].to_vec()))
    }
}
