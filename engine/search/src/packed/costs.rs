//! The costs of the moves as whole multiples of one quantum, so that sums compare exactly.

/// The dearest move is at most this many quanta.
const MOST_QUANTA: f64 = (1u64 << 30) as f64;

pub struct IntegerCosts {
    pub multiples: Vec<u64>,
    pub quantum: f64,
    /// Otherwise they are rounded up, each by less than a part in a million.
    pub are_exact: bool,
}

fn greatest_common_divisor(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { greatest_common_divisor(second, first % second) }
}

impl IntegerCosts {
    /// Fails if no move costs anything, or if the costs lie too far apart.
    pub fn new(costs: &[f64]) -> Option<IntegerCosts> {
        let dearest = costs.iter().copied().fold(0.0, f64::max);
        // The power of two above the dearest: the same exponent plus one, and no mantissa.
        let unit = f64::from_bits(((dearest.to_bits() >> 52) + 1) << 52) / MOST_QUANTA;
        let are_exact = costs.iter().all(|cost| (cost / unit).fract() == 0.0);
        let is_precise = |&cost: &f64| cost == 0.0 || cost / unit >= 1e6;
        if dearest < 1e-200 || !are_exact && !costs.iter().all(is_precise) {
            return None;
        }
        let multiples = costs.iter().map(|cost| (cost / unit).ceil() as u64);
        let divisor = multiples.clone().fold(0, greatest_common_divisor);
        let multiples = multiples.map(|multiple| multiple / divisor).collect();
        Some(IntegerCosts { multiples, quantum: unit * divisor as f64, are_exact })
    }
}
