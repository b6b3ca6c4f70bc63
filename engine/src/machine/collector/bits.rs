//! Sets of places in one of the machine's vectors, for the collector.

pub struct Bits(Vec<u64>);

impl Bits {
    pub fn new(count: usize) -> Bits {
        Bits(vec![0; count / 64 + 1])
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// Tells whether the bit was clear.
    #[inline(always)]
    pub fn set(&mut self, index: usize) -> bool {
        let (word, bit) = (&mut self.0[index / 64], 1 << (index % 64));
        let was_clear = *word & bit == 0;
        *word |= bit;
        was_clear
    }

    /// Visits the set bits, in order.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize)) {
        for (first, &(mut word)) in (0..).step_by(64).zip(&self.0) {
            while word != 0 {
                visit(first + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// Numbers the set bits in order, from `first`.
    pub fn ranks(&self, first: usize) -> Ranks<'_> {
        let mut next = first;
        let start = |word: &u64| {
            let start = next;
            next += word.count_ones() as usize;
            start
        };
        Ranks { words: &self.0, starts: self.0.iter().map(start).collect() }
    }
}

pub struct Ranks<'a> {
    words: &'a [u64],
    /// The number of each word's first set bit.
    starts: Vec<usize>,
}

impl Ranks<'_> {
    /// The number of the first set bit at or after `index`.
    #[inline(always)]
    pub fn of(&self, index: usize) -> usize {
        let before = match self.words[index / 64] {
            // Live data mostly lies together, and counting bits is slow without its instruction.
            u64::MAX => index % 64,
            word => (word & ((1 << (index % 64)) - 1)).count_ones() as usize,
        };
        self.starts[index / 64] + before
    }
}
