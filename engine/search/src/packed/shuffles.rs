//! Applies rules with the byte shuffles and bit gathers of x86-64, for up to 64 slots.
//!
//! A state is spread to one byte for each slot, in lanes of sixteen. Each lane of a result is
//! its constants joined with one shuffle of every lane. A `Shuffles` exists only on a processor
//! that has these instructions.

use std::arch::x86_64::{
    __m128i, _mm_extract_epi64, _mm_or_si128, _mm_set_epi64x, _mm_shuffle_epi8, _pdep_u64,
    _pext_u64,
};

use super::kernel::{KeyLayout, Rule, RuleFilter, SlotSource};
use crate::bits::ones;

const MOST_LANES: usize = 4;
/// A shuffle gives zero for this index.
const NOTHING: u8 = 0x80;

/// Eight slots: their bits as bytes, and where those lie in a key.
#[derive(Clone, Copy, Default)]
struct SlotGroup {
    mask: u64,
    word: usize,
    shift: u32,
    /// All ones if the previous eight is in the same word.
    continues: u64,
}

pub struct Shuffles {
    lanes: usize,
    width: usize,
    eights: [SlotGroup; 2 * MOST_LANES],
    /// For each rule and lane of the result: the constants, then the indices into each lane.
    vectors: Vec<__m128i>,
}

fn vector(bytes: [u8; 16]) -> __m128i {
    // SAFETY: both types are sixteen bytes, and every value is valid in each.
    unsafe { std::mem::transmute(bytes) }
}

impl Shuffles {
    pub fn new(layout: &KeyLayout, rules: &[Rule]) -> Option<Shuffles> {
        let lanes = layout.fields.len().div_ceil(16);
        if !(1..=MOST_LANES).contains(&lanes)
            || !is_x86_feature_detected!("avx")
            || !is_x86_feature_detected!("bmi1")
            || !is_x86_feature_detected!("bmi2")
        {
            return None;
        }
        let mut eights =
            [SlotGroup { word: layout.width - 1, continues: !0, ..SlotGroup::default() };
                2 * MOST_LANES];
        for (index, fields) in layout.fields.chunks(8).enumerate() {
            let mask = fields.iter().rev().fold(0, |mask, field| mask << 8 | u64::from(field.mask));
            let continues =
                if index > 0 && eights[index - 1].word == fields[0].word { !0 } else { 0 };
            eights[index] =
                SlotGroup { mask, word: fields[0].word, shift: fields[0].shift, continues };
        }
        let mut vectors = Vec::new();
        for results in rules.iter().flat_map(|rule| rule.results.chunks(16)) {
            let mut constants = [0; 16];
            let mut indices = [[NOTHING; 16]; MOST_LANES];
            for (byte, result) in results.iter().enumerate() {
                match *result {
                    SlotSource::Slot(slot) => indices[slot / 16][byte] = (slot % 16) as u8,
                    SlotSource::Code(code) => constants[byte] = code,
                }
            }
            vectors.push(vector(constants));
            vectors.extend(indices[..lanes].iter().copied().map(vector));
        }
        Some(Shuffles { lanes, width: layout.width, eights, vectors })
    }

    pub fn expand(&self, rules: &[Rule], filter: &RuleFilter, keys: &[u64], next: &mut Vec<u64>) {
        // SAFETY: `new` found these features on this processor.
        let filled = unsafe {
            match self.lanes {
                1 => self.expand_lanes::<1>(rules, filter, keys, next),
                2 => self.expand_lanes::<2>(rules, filter, keys, next),
                3 => self.expand_lanes::<3>(rules, filter, keys, next),
                _ => self.expand_lanes::<4>(rules, filter, keys, next),
            }
        };
        next.truncate(filled);
    }

    #[target_feature(enable = "avx,bmi1,bmi2")]
    fn expand_lanes<const LANES: usize>(
        &self,
        rules: &[Rule],
        filter: &RuleFilter,
        keys: &[u64],
        next: &mut Vec<u64>,
    ) -> usize {
        let (mut filled, mut selected) = (0, vec![0; filter.words]);
        for key in keys.chunks_exact(self.width) {
            let mut bytes = [0; 2 * MOST_LANES];
            for (bytes, eight) in bytes.iter_mut().zip(&self.eights).take(2 * LANES) {
                *bytes = _pdep_u64(key[eight.word] >> eight.shift, eight.mask);
            }
            let lanes: [__m128i; LANES] = std::array::from_fn(|lane| {
                _mm_set_epi64x(bytes[2 * lane + 1] as i64, bytes[2 * lane] as i64)
            });
            filter.select(
                rules,
                |slot| (bytes[slot / 8 % 8] >> (slot % 8 * 8)) as u8,
                &mut selected,
            );
            for (first, &applying) in (0..).step_by(64).zip(&selected) {
                if next.len() < filled + 64 * self.width {
                    next.resize(filled + 64 * self.width, 0);
                }
                let next = &mut next[..];
                for number in ones(applying) {
                    let size = LANES * (LANES + 1);
                    let vectors = &self.vectors[(first + number) * size..][..size];
                    let mut word = 0;
                    for lane in 0..LANES {
                        let vectors = &vectors[lane * (LANES + 1)..];
                        let mut result = vectors[0];
                        for (&source, &indices) in lanes.iter().zip(&vectors[1..]) {
                            result = _mm_or_si128(result, _mm_shuffle_epi8(source, indices));
                        }
                        let halves =
                            [_mm_extract_epi64::<0>(result), _mm_extract_epi64::<1>(result)];
                        for (half, eight) in halves.into_iter().zip(&self.eights[2 * lane..]) {
                            word = word & eight.continues
                                | _pext_u64(half as u64, eight.mask) << eight.shift;
                            next[filled + eight.word] = word;
                        }
                    }
                    filled += self.width;
                }
            }
        }
        filled
    }
}
