//! The domains that propagators narrow, and the trail that lets a search widen them again.
//!
//! A domain is its bounds, and between them either a bitset or a sorted run of intervals. Moving a
//! bound leaves those as they are, so what they say outside the bounds means nothing.

use super::integer::Integer;

/// A variable's place in the store.
pub type Var = usize;

/// An interval, with both its ends.
pub type Span<N> = (N, N);

/// Why propagation went no further.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    NoSolution,
    /// The query is to stop.
    Stopped,
    TooLarge,
}

pub type Pruned<T = ()> = Result<T, Failure>;

pub fn require(holds: bool) -> Pruned {
    if holds { Ok(()) } else { Err(Failure::NoSolution) }
}

/// What has happened to a domain. Each implies those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    None,
    Domain,
    Bounds,
    Value,
}

/// The most words in a bitset.
const WORDS: usize = 32;

#[derive(Clone, Copy)]
struct Domain<N> {
    min: N,
    max: N,
    /// In a bitset, what is added to a value to give its place among all the store's bits.
    shift: i64,
    /// Its places in `spans`. A bitset has none.
    start: u32,
    end: u32,
    /// The depth at which it was last put on the trail.
    depth: u32,
    /// The number of values in a bitset, or 0 if they have not been counted.
    size: u16,
    event: Event,
}

impl<N: Integer> Domain<N> {
    #[cfg_attr(optimised, inline(always))]
    fn is_bitset(&self) -> bool {
        N::IS_SMALL && self.end == 0
    }

    #[cfg_attr(optimised, inline(always))]
    fn bit(&self, value: N) -> usize {
        (value.as_i64() + self.shift) as usize
    }

    #[cfg_attr(optimised, inline(always))]
    fn value(&self, bit: usize) -> N {
        N::of(bit as i64 - self.shift)
    }
}

/// The bits of one word that lie from the place `first` to `last`.
#[cfg_attr(optimised, inline(always))]
fn window(word: usize, first: usize, last: usize) -> u64 {
    (!0 << first.saturating_sub(64 * word)) & (!0 >> (64 * word + 63).saturating_sub(last))
}

/// The lengths of the trails and of `spans`.
#[derive(Clone, Copy)]
pub struct Mark([usize; 3]);

pub struct Store<N> {
    domains: Vec<Domain<N>>,
    /// The bitsets, and the counters of propagators.
    words: Vec<u64>,
    spans: Vec<Span<N>>,
    /// The variables that have an event.
    changed: Vec<Var>,
    depth: u32,
    domain_trail: Vec<(Var, Domain<N>)>,
    word_trail: Vec<(usize, u64)>,
    /// Working space, for the argument of [`Store::restrict`].
    spare: Vec<Span<N>>,
}

impl<N: Integer> Store<N> {
    pub fn new() -> Store<N> {
        let (domains, words, spans, changed, domain_trail, word_trail, spare) = Default::default();
        Store { domains, words, spans, changed, depth: 0, domain_trail, word_trail, spare }
    }

    pub fn clear(&mut self) {
        self.domains.clear();
        self.words.clear();
        self.spans.clear();
        self.changed.clear();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.domains[..])
            + size_of_val(&self.words[..])
            + size_of_val(&self.spans[..])
            + size_of_val(&self.domain_trail[..])
            + size_of_val(&self.word_trail[..])
    }

    /// A new variable. There is at least one interval, and they ascend with a gap between each two.
    #[inline]
    pub fn add(&mut self, spans: &[Span<N>]) -> Var {
        let (min, max) = (spans[0].0, spans[spans.len() - 1].1);
        let mut new =
            Domain { min, max, shift: 0, start: 0, end: 0, depth: 0, size: 0, event: Event::None };
        if N::IS_SMALL && max - min < N::of(64 * WORDS as i64) {
            new.shift = 64 * self.words.len() as i64 - min.as_i64();
            self.words.resize(new.bit(max) / 64 + 1, 0);
            for (first, last) in spans.iter().map(|&(low, high)| (new.bit(low), new.bit(high))) {
                (first / 64..=last / 64).for_each(|at| self.words[at] |= window(at, first, last));
            }
        } else {
            new.start = self.spans.len() as u32;
            self.spans.extend_from_slice(spans);
            new.end = self.spans.len() as u32;
        }
        self.domains.push(new);
        self.domains.len() - 1
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn min(&self, x: Var) -> N {
        self.domains[x].min
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn max(&self, x: Var) -> N {
        self.domains[x].max
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn bounds(&self, x: Var) -> Span<N> {
        (self.min(x), self.max(x))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn value(&self, x: Var) -> Option<N> {
        (self.min(x) == self.max(x)).then(|| self.min(x))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is_fixed(&self, x: Var) -> bool {
        self.min(x) == self.max(x)
    }

    fn own_spans(&self, domain: &Domain<N>) -> &[Span<N>] {
        &self.spans[domain.start as usize..domain.end as usize]
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn contains(&self, x: Var, value: N) -> bool {
        let domain = &self.domains[x];
        let is_inside = (domain.min <= value) & (value <= domain.max);
        if !domain.is_bitset() {
            return is_inside && self.span_from(domain, value).0 <= value;
        }
        // The answer is hard to predict, so it is found without a branch.
        let bit = std::hint::select_unpredictable(is_inside, domain.bit(value), 0);
        self.words[bit / 64] >> (bit % 64) & u64::from(is_inside) == 1
    }

    /// The first interval that does not end before a value within the bounds.
    #[inline]
    fn span_from(&self, domain: &Domain<N>, value: N) -> Span<N> {
        let spans = self.own_spans(domain);
        if let &[only] = spans { only } else { spans[spans.partition_point(|span| span.1 < value)] }
    }

    /// The least value from one within the bounds on.
    #[cfg_attr(optimised, inline(always))]
    fn up_from(&self, domain: &Domain<N>, value: N) -> N {
        if !domain.is_bitset() {
            return self.span_from(domain, value).0.max(value);
        }
        let mut bit = domain.bit(value);
        loop {
            match self.words[bit / 64] >> (bit % 64) {
                0 => bit = (bit | 63) + 1,
                rest => return domain.value(bit + rest.trailing_zeros() as usize),
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn down_from(&self, domain: &Domain<N>, value: N) -> N {
        if !domain.is_bitset() {
            let spans = self.own_spans(domain);
            let later =
                if spans.len() == 1 { 1 } else { spans.partition_point(|span| span.0 <= value) };
            return spans[later - 1].1.min(value);
        }
        let mut bit = domain.bit(value);
        loop {
            match self.words[bit / 64] << (63 - bit % 64) {
                0 => bit = (bit & !63) - 1,
                rest => return domain.value(bit - rest.leading_zeros() as usize),
            }
        }
    }

    /// The least value that is not below `least`.
    pub fn next_value(&self, x: Var, least: N) -> Option<N> {
        let domain = &self.domains[x];
        (least <= domain.max).then(|| self.up_from(domain, least.max(domain.min)))
    }

    /// Of a finite domain.
    pub fn values(&self, x: Var) -> impl Iterator<Item = N> {
        std::iter::successors(Some(self.min(x)), move |&last| self.next_value(x, last + N::ONE))
    }

    pub fn spans(&self, x: Var) -> impl Iterator<Item = Span<N>> {
        let domain = &self.domains[x];
        let span_at = move |low: N| {
            if !domain.is_bitset() {
                return (low, self.span_from(domain, low).1.min(domain.max));
            }
            let (mut bit, last) = (domain.bit(low), domain.bit(domain.max));
            loop {
                bit += (self.words[bit / 64] >> (bit % 64)).trailing_ones() as usize;
                if bit > last || self.words[bit / 64] >> (bit % 64) & 1 == 0 {
                    return (low, domain.value(last.min(bit - 1)));
                }
            }
        };
        std::iter::successors(Some(span_at(domain.min)), move |&(_, high)| {
            (high < domain.max).then(|| span_at(self.up_from(domain, high + N::ONE)))
        })
    }

    /// At least as many as it has, unless it is a bitset.
    pub fn span_count(&self, x: Var) -> usize {
        self.own_spans(&self.domains[x]).len()
    }

    #[inline]
    pub fn size(&self, x: Var) -> N {
        let domain = &self.domains[x];
        if !domain.is_bitset() {
            return self.spans(x).fold(N::ZERO, |size, (low, high)| size + (high - low) + N::ONE);
        }
        let (first, last) = (domain.bit(domain.min), domain.bit(domain.max));
        let count = |at: usize| (self.words[at] & window(at, first, last)).count_ones();
        N::of((first / 64..last / 64 + 1).map(count).sum::<u32>().into())
    }

    /// As [`Store::size`], for one that is asked for again and again.
    #[cfg_attr(optimised, inline(always))]
    pub fn counted_size(&mut self, x: Var) -> N {
        if self.domains[x].size == 0 {
            let size = self.size(x);
            if !self.domains[x].is_bitset() {
                return size;
            }
            self.domains[x].size = size.as_i64() as u16;
        }
        N::of(self.domains[x].size.into())
    }

    /// If the domain is a bitset of at most 64 values: a bit for each, from the least on.
    #[inline]
    pub fn as_word(&self, x: Var) -> Option<u64> {
        let domain = &self.domains[x];
        if !domain.is_bitset() || domain.max - domain.min >= N::of(64) {
            return None;
        }
        let (first, last) = (domain.bit(domain.min), domain.bit(domain.max));
        let both = u128::from(self.words[last / 64]) << 64 | u128::from(self.words[first / 64]);
        Some((both >> (first % 64)) as u64 & window(0, 0, last - first))
    }

    /// Keeps some of the values that [`Store::as_word`] gave.
    #[inline]
    pub fn keep_word(&mut self, x: Var, given: u64, kept: u64) -> Pruned {
        require(kept != 0)?;
        let (min, first, last) = (self.min(x), kept.trailing_zeros(), kept.ilog2());
        self.within(x, min + N::of(first.into()), min + N::of(last.into()))?;
        let mut lost = given & !kept & window(0, first as usize, last as usize);
        while lost != 0 {
            self.remove_present(x, min + N::of(lost.trailing_zeros().into()))?;
            lost &= lost - 1;
        }
        Ok(())
    }

    /// Whether the two have a value in common.
    pub fn overlap(&self, x: Var, y: Var) -> bool {
        if let Some(value) = self.value(x) {
            return self.contains(y, value);
        }
        self.spans(x).any(|(low, high)| self.next_value(y, low).is_some_and(|next| next <= high))
    }

    #[cfg_attr(optimised, inline(always))]
    fn note(&mut self, x: Var, event: Event) {
        let old = &mut self.domains[x].event;
        if *old == Event::None {
            self.changed.push(x);
        }
        *old = event.max(*old);
    }

    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// A variable that has changed since it was last given, and how.
    #[cfg_attr(optimised, inline(always))]
    pub fn take_change(&mut self) -> Option<(Var, Event)> {
        let x = self.changed.pop()?;
        Some((x, std::mem::replace(&mut self.domains[x].event, Event::None)))
    }

    #[cfg_attr(optimised, inline(always))]
    fn save(&mut self, x: Var) -> &mut Domain<N> {
        let domain = &mut self.domains[x];
        if domain.depth != self.depth {
            self.domain_trail.push((x, Domain { event: Event::None, ..*domain }));
            domain.depth = self.depth;
        }
        domain
    }

    #[cfg_attr(optimised, inline(always))]
    fn set_bounds(&mut self, x: Var, min: N, max: N) {
        let domain = self.save(x);
        (domain.min, domain.max, domain.size) = (min, max, 0);
        self.note(x, if min == max { Event::Value } else { Event::Bounds });
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn within(&mut self, x: Var, low: N, high: N) -> Pruned {
        if low <= self.min(x) && self.max(x) <= high { Ok(()) } else { self.narrow(x, low, high) }
    }

    #[inline]
    fn narrow(&mut self, x: Var, low: N, high: N) -> Pruned {
        let domain = &self.domains[x];
        require(low <= domain.max && high >= domain.min)?;
        let min = if low > domain.min { self.up_from(domain, low) } else { domain.min };
        let max = if high < domain.max { self.down_from(domain, high) } else { domain.max };
        require(min <= max && (N::IS_SMALL || min < N::INFINITY && max > -N::INFINITY))?;
        self.set_bounds(x, min, max);
        Ok(())
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn at_least(&mut self, x: Var, low: N) -> Pruned {
        self.within(x, low, N::INFINITY)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn at_most(&mut self, x: Var, high: N) -> Pruned {
        self.within(x, -N::INFINITY, high)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn fix(&mut self, x: Var, value: N) -> Pruned {
        self.within(x, value, value)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn remove(&mut self, x: Var, value: N) -> Pruned {
        if self.contains(x, value) { self.remove_present(x, value) } else { Ok(()) }
    }

    fn remove_present(&mut self, x: Var, value: N) -> Pruned {
        let domain = &self.domains[x];
        if value == domain.min {
            require(value < domain.max)?;
            self.set_bounds(x, self.up_from(domain, value + N::ONE), domain.max);
        } else if value == domain.max {
            self.set_bounds(x, domain.min, self.down_from(domain, value - N::ONE));
        } else if domain.is_bitset() {
            let (bit, size) = (domain.bit(value), domain.size);
            self.save(x).size = size.saturating_sub(1);
            self.set_word(bit / 64, self.words[bit / 64] & !(1 << (bit % 64)));
            self.note(x, Event::Domain);
        } else {
            let around = [(-N::INFINITY, value - N::ONE), (value + N::ONE, N::INFINITY)];
            return self.restrict(x, |_, allowed| allowed.extend(around));
        }
        Ok(())
    }

    /// Keeps only the values in the intervals that `list` gives. They may be empty, may overlap, and
    /// may come in any order.
    pub fn restrict(&mut self, x: Var, list: impl FnOnce(&Self, &mut Vec<Span<N>>)) -> Pruned {
        let mut allowed = std::mem::take(&mut self.spare);
        allowed.clear();
        list(self, &mut allowed);
        let result = match allowed[..] {
            [(low, high)] => self.within(x, low, high),
            _ if self.domains[x].is_bitset() => self.restrict_bits(x, &allowed),
            _ => self.restrict_spans(x, &mut allowed),
        };
        self.spare = allowed;
        result
    }

    fn restrict_bits(&mut self, x: Var, allowed: &[Span<N>]) -> Pruned {
        let domain = self.domains[x];
        let (mut mask, origin) = ([0; WORDS], domain.bit(domain.min) / 64);
        for (low, high) in
            allowed.iter().map(|span| (span.0.max(domain.min), span.1.min(domain.max)))
        {
            if low <= high {
                let (first, last) = (domain.bit(low), domain.bit(high));
                for at in first / 64..last / 64 + 1 {
                    mask[at - origin] |= window(at, first, last) & self.words[at];
                }
            }
        }
        let mask = &mask[..=domain.bit(domain.max) / 64 - origin];
        let first = mask.iter().position(|&word| word != 0).ok_or(Failure::NoSolution)?;
        let last = mask.iter().rposition(|&word| word != 0).unwrap_or(first);
        let first = 64 * (origin + first) + mask[first].trailing_zeros() as usize;
        let last = 64 * (origin + last) + mask[last].ilog2() as usize;
        self.within(x, domain.value(first), domain.value(last))?;
        for at in first / 64..last / 64 + 1 {
            if self.words[at] & window(at, first, last) != mask[at - origin] {
                self.save(x).size = 0;
                self.set_word(at, mask[at - origin]);
                self.note(x, Event::Domain);
            }
        }
        Ok(())
    }

    fn restrict_spans(&mut self, x: Var, allowed: &mut Vec<Span<N>>) -> Pruned {
        allowed.retain(|&(low, high)| low <= high && low < N::INFINITY && high > -N::INFINITY);
        allowed.sort_unstable();
        allowed.dedup_by(|later, earlier| {
            let joins = later.0 <= earlier.1 + N::ONE;
            earlier.1 = if joins { earlier.1.max(later.1) } else { earlier.1 };
            joins
        });
        // What is kept goes after what is allowed, in the same vector.
        let (count, mut next, mut is_same) = (allowed.len(), 0, true);
        for own in self.spans(x) {
            next += allowed[next..count].partition_point(|span| span.1 < own.0);
            let before = allowed.len();
            for at in next..count {
                let (low, high) = allowed[at];
                if low > own.1 {
                    break;
                }
                allowed.push((low.max(own.0), high.min(own.1)));
            }
            is_same &= allowed[before..] == [own];
        }
        let kept = &allowed[count..];
        require(!kept.is_empty())?;
        if !is_same {
            let start = self.spans.len() as u32;
            self.spans.extend_from_slice(kept);
            let domain = self.save(x);
            (domain.start, domain.end) = (start, start + kept.len() as u32);
            match (kept[0].0, kept[kept.len() - 1].1) {
                bounds if bounds == self.bounds(x) => self.note(x, Event::Domain),
                (min, max) => self.set_bounds(x, min, max),
            }
        }
        Ok(())
    }

    /// A number that backtracking restores.
    pub fn add_counter(&mut self, count: usize) -> usize {
        self.words.push(count as u64);
        self.words.len() - 1
    }

    pub fn counter(&self, counter: usize) -> usize {
        self.words[counter] as usize
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn set_word(&mut self, at: usize, word: u64) {
        let old = std::mem::replace(&mut self.words[at], word);
        if self.depth > 0 && old != word {
            self.word_trail.push((at, old));
        }
    }

    #[inline]
    pub fn descend(&mut self) -> Mark {
        self.depth += 1;
        Mark([self.domain_trail.len(), self.word_trail.len(), self.spans.len()])
    }

    /// Undoes all since the newest [`Store::descend`], which gave the mark.
    #[inline]
    pub fn ascend(&mut self, Mark([domains, words, spans]): Mark) {
        while self.take_change().is_some() {}
        self.depth -= 1;
        self.domain_trail.drain(domains..).for_each(|(x, domain)| self.domains[x] = domain);
        self.word_trail.drain(words..).rev().for_each(|(at, word)| self.words[at] = word);
        self.spans.truncate(spans);
    }
}
