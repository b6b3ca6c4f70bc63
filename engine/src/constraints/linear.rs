//! Sums of multiples of variables, compared with a constant.

use super::integer::Integer;
use super::propagator::{Progress, Propagator};
use super::store::{Pruned, Span, Store, Var, require};

/// Rounding can move bounds by one for a very long time, so an equation yields after this many passes.
const MAX_PASSES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    Unequal,
    AtMost,
}

/// No variable occurs twice, and no coefficient is zero.
pub struct Linear<N> {
    pub terms: Vec<(N, Var)>,
    pub relation: Relation,
    pub constant: N,
}

impl<N: Integer> Linear<N> {
    /// Joins the terms of each variable, and divides by what all coefficients have in common.
    pub fn new(mut terms: Vec<(N, Var)>, relation: Relation, mut constant: N) -> Linear<N> {
        terms.sort_unstable_by_key(|term| term.1);
        terms.dedup_by(|later, earlier| {
            earlier.0 = if later.1 == earlier.1 { earlier.0 + later.0 } else { earlier.0 };
            later.1 == earlier.1
        });
        terms.retain(|term| term.0 != N::ZERO);
        let mut divisor = N::ZERO;
        for mut other in terms.iter().map(|term| term.0.magnitude()) {
            while other != N::ZERO && divisor != N::ONE {
                (divisor, other) = (other, divisor.modulo(other));
            }
        }
        if divisor > N::ONE && relation != Relation::AtMost && constant.modulo(divisor) != N::ZERO {
            (terms, constant) = (Vec::new(), N::ONE);
        } else if divisor > N::ONE {
            terms.iter_mut().for_each(|term| term.0 = term.0.floor_div(divisor));
            constant = constant.floor_div(divisor);
        }
        Linear { terms, relation, constant }
    }

    pub fn negated(mut self) -> Linear<N> {
        match self.relation {
            Relation::Equal => self.relation = Relation::Unequal,
            Relation::Unequal => self.relation = Relation::Equal,
            Relation::AtMost => {
                self.terms.iter_mut().for_each(|term| term.0 = -term.0);
                self.constant = -self.constant - N::ONE;
            }
        }
        self
    }

    /// The best propagator for it, or for its truth.
    pub fn propagator(self, truth: Option<Var>) -> Propagator<N> {
        let constant = self.constant;
        match (&self.terms[..], self.relation, truth) {
            (&[(a, x)], Relation::Equal | Relation::Unequal, Some(truth)) => {
                let when = N::of((self.relation == Relation::Equal).into());
                Propagator::IsValue { x, value: a * constant, truth, when }
            }
            (.., Some(truth)) => Propagator::Reified(self, truth),
            (&[(a, x), (b, y)], Relation::Unequal, _) if a == -b => {
                Propagator::Apart { x, y, offset: a * constant }
            }
            (&[(a, x), (b, y)], Relation::Equal, _) if a.magnitude() == b.magnitude() => {
                Propagator::Tied { x, sign: -a * b, y, offset: a * constant }
            }
            _ => Propagator::Linear(self),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn enforce(&self, store: &mut Store<N>) -> Pruned<Progress> {
        match self.relation {
            Relation::Equal => self.equate(store),
            Relation::Unequal => self.separate(store),
            Relation::AtMost => self.limit(store, N::ONE, self.constant),
        }
    }

    pub fn reify(&self, store: &mut Store<N>, truth: Var) -> Pruned<Progress> {
        if let Some(known) = store.value(truth) {
            return match self.relation {
                _ if known == N::ONE => self.enforce(store),
                Relation::Equal => self.separate(store),
                Relation::Unequal => self.equate(store),
                Relation::AtMost => self.limit(store, -N::ONE, -self.constant - N::ONE),
            };
        }
        let (low, high) = self.range(store);
        let holds = match self.relation {
            Relation::AtMost if high <= self.constant => true,
            Relation::AtMost if low > self.constant => false,
            Relation::AtMost => return Ok(Progress::Stable),
            relation if self.constant < low || self.constant > high => {
                relation == Relation::Unequal
            }
            relation if low == high => relation == Relation::Equal,
            relation => match self.last_unknown(store) {
                Some((x, needed)) if needed.is_none_or(|value| !store.contains(x, value)) => {
                    relation == Relation::Unequal
                }
                _ => return Ok(Progress::Stable),
            },
        };
        store.fix(truth, N::of(holds.into())).map(|()| Progress::Entailed)
    }

    #[cfg_attr(optimised, inline(always))]
    fn range(&self, store: &Store<N>) -> Span<N> {
        self.terms.iter().fold((N::ZERO, N::ZERO), |(low, high), &(a, x)| {
            let (least, most) = multiple(a, store.bounds(x));
            (low + least, high + most)
        })
    }

    /// If just one variable is not fixed: that one, and the value that would make the sum equal.
    fn last_unknown(&self, store: &Store<N>) -> Option<(Var, Option<N>)> {
        let (mut rest, mut unknown) = (self.constant, None);
        for &(a, x) in &self.terms {
            match store.value(x) {
                Some(value) => rest = rest - a * value,
                None if unknown.is_some() => return None,
                None => unknown = Some((a, x)),
            }
        }
        unknown.map(|(a, x)| (x, Some(rest.floor_div(a)).filter(|&value| a * value == rest)))
    }

    fn separate(&self, store: &mut Store<N>) -> Pruned<Progress> {
        match self.last_unknown(store) {
            Some((x, needed)) => needed.map_or(Ok(()), |value| store.remove(x, value))?,
            None if self.terms.iter().any(|term| !store.is_fixed(term.1)) => {
                return Ok(Progress::Stable);
            }
            None => require(self.range(store).0 != self.constant)?,
        }
        Ok(Progress::Entailed)
    }

    /// Keeps `sign` times the sum at or below `most`.
    fn limit(&self, store: &mut Store<N>, sign: N, most: N) -> Pruned<Progress> {
        let is_finite = |bound: N| N::IS_SMALL || bound.is_finite();
        let (mut room, mut endless) = (most, 0);
        for &(a, x) in &self.terms {
            match multiple(sign * a, store.bounds(x)).0 {
                least if is_finite(least) => room = room - least,
                _ => endless += 1,
            }
        }
        require(endless > 0 || room >= N::ZERO)?;
        let mut high = N::ZERO;
        for (a, x) in self.terms.iter().map(|&(a, x)| (sign * a, x)) {
            let (least, greatest) = multiple(a, store.bounds(x));
            let allowed = if is_finite(least) { room + least } else { room };
            if endless == usize::from(!is_finite(least)) && greatest > allowed {
                match a > N::ZERO {
                    true => store.at_most(x, allowed.floor_div(a))?,
                    false => store.at_least(x, -allowed.floor_div(-a))?,
                }
            }
            high = high + multiple(a, store.bounds(x)).1;
        }
        Ok(if high <= most { Progress::Entailed } else { Progress::Stable })
    }

    #[cfg_attr(optimised, inline(always))]
    fn equate(&self, store: &mut Store<N>) -> Pruned<Progress> {
        let is_endless =
            |(low, high): Span<N>| !(N::IS_SMALL || low.is_finite() && high.is_finite());
        let mut range = self.range(store);
        if is_endless(range) {
            self.limit(store, N::ONE, self.constant)?;
            self.limit(store, -N::ONE, -self.constant)?;
            range = self.range(store);
            if is_endless(range) {
                return Ok(Progress::Pending);
            }
        }
        // How far the terms may rise above their least values, and fall below their greatest.
        let (mut rise, mut fall) = (self.constant - range.0, range.1 - self.constant);
        for _ in 0..MAX_PASSES {
            let mut widest = N::ZERO;
            for &(a, x) in &self.terms {
                let (size, (min, max)) = (a.magnitude(), store.bounds(x));
                let mut width = size * (max - min);
                if width > rise.min(fall) {
                    let (up, down) =
                        if a > N::ZERO { (&mut rise, &mut fall) } else { (&mut fall, &mut rise) };
                    store.within(x, max - down.floor_div(size), min + up.floor_div(size))?;
                    let (low, high) = store.bounds(x);
                    (*up, *down) = (*up - size * (low - min), *down - size * (max - high));
                    width = size * (high - low);
                }
                widest = widest.max(width);
            }
            require(rise.min(fall) >= N::ZERO)?;
            if widest <= rise.min(fall) {
                return Ok(if widest == N::ZERO { Progress::Entailed } else { Progress::Stable });
            }
        }
        Ok(Progress::Pending)
    }
}

/// The bounds of a multiple.
#[cfg_attr(optimised, inline(always))]
pub fn multiple<N: Integer>(a: N, (min, max): Span<N>) -> Span<N> {
    if a > N::ZERO { (a * min, a * max) } else { (a * max, a * min) }
}

/// `x = sign * y + offset`, value by value.
pub fn tie<N: Integer>(
    store: &mut Store<N>,
    x: Var,
    sign: N,
    y: Var,
    offset: N,
) -> Pruned<Progress> {
    let words = store.as_word(x).zip(store.as_word(y)).filter(|_| sign == N::ONE && x != y);
    if let Some((left, right)) = words {
        // How far the bits of `y` must move up to meet those of `x`.
        let lag = (store.min(y) + offset - store.min(x)).as_i64();
        require(lag.abs() < 64)?;
        let moved = |word: u64, by: i64| if by < 0 { word >> -by } else { word << by };
        store.keep_word(x, left, left & moved(right, lag))?;
        store.keep_word(y, right, right & moved(left, -lag))?;
    }
    let directions = if words.is_some() { 0 } else { 2 };
    for (to, from, offset) in [(x, y, offset), (y, x, -sign * offset)].into_iter().take(directions)
    {
        let image = |span| multiple(sign, span);
        store.restrict(to, |store, allowed| {
            allowed.extend(
                store.spans(from).map(image).map(|(low, high)| (low + offset, high + offset)),
            )
        })?;
    }
    Ok(match store.is_fixed(x) {
        true => Progress::Entailed,
        false if sign == N::ONE && offset == N::ZERO => Progress::Same(x, y),
        false => Progress::Stable,
    })
}
