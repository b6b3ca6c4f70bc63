//! Sets of small numbers as masks.

/// The mask of a number, counted within its word.
#[inline(always)]
pub fn bit(number: usize) -> u64 {
    1 << (number % 64)
}

/// The numbers in a mask, lowest first.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let number = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        number
    })
}

#[inline(always)]
pub fn all_ones(words: &[u64]) -> impl Iterator<Item = usize> {
    let of_word = |(word, &mask): (usize, &u64)| ones(mask).map(move |number| word * 64 + number);
    words.iter().enumerate().flat_map(of_word)
}

/// Runs `work`, and whatever is inlined into it, compiled to count and shift bits in single
/// instructions if the processor has them.
#[inline(always)]
pub fn with_bit_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
    {
        #[target_feature(enable = "popcnt,bmi1,bmi2")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been found to have these features.
        return unsafe { run(work) };
    }
    work()
}
