//! The engine's random generator: xoshiro256**, seeded through SplitMix64.

use std::hash::{BuildHasher, RandomState};

use dashu_base::BitTest;
use dashu_int::UBig;

#[derive(Clone)]
pub struct Random(pub [u64; 4]);

impl Random {
    pub fn seeded(mut seed: u64) -> Random {
        Random(std::array::from_fn(|_| {
            seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            mixed ^ mixed >> 31
        }))
    }

    /// In WebAssembly the hasher has the same keys in every run, so the time is mixed in.
    pub fn from_entropy() -> Random {
        Random::seeded(RandomState::new().hash_one(crate::limits::clock::wall_time().to_bits()))
    }

    pub fn next_u64(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 17, (d ^ b).rotate_left(45)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    /// Uniform between 0 and 1, and never either.
    pub fn float(&mut self) -> f64 {
        ((self.next_u64() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// Uniform from 0 up to, but not including, a positive `bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        let mask = u64::MAX >> bound.leading_zeros().min(63);
        loop {
            let drawn = self.next_u64() & mask;
            if drawn < bound.max(1) {
                return drawn;
            }
        }
    }

    pub(super) fn below_big(&mut self, bound: &UBig) -> UBig {
        let bits = bound.bit_len();
        loop {
            let words = (0..bits.div_ceil(64)).flat_map(|_| self.next_u64().to_le_bytes());
            let mut drawn = UBig::from_le_bytes(&words.collect::<Vec<u8>>());
            drawn.clear_high_bits(bits);
            if drawn < *bound {
                return drawn;
            }
        }
    }
}
