//! Choosing by a term's principal functor.

use super::Translator;
use super::facts::Fact;
use super::state::{Held, behind};
use crate::abi::tag;
use crate::micro::Alu::*;
use crate::micro::Relation::*;
use crate::micro::*;
use crate::procedure::{Slot, Target};

/// More cases than this are found through a table.
const LINEAR_CASES: usize = 6;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

impl Translator<'_> {
    pub(super) fn switch(&mut self, from: Slot, targets: [Target; 3], cases: &[(u64, Target)]) {
        let ([variable, list, default], term) = (targets, self.hold(from, TERM));
        if let Some(key) = term.fact.key {
            return self.go(cases.iter().find(|case| case.0 == key).map_or(default, |case| case.1));
        } else if term.fact.is(tag::LIST) {
            return self.go(list);
        }
        let (again, [other, link]) = (self.here(), self.labels());
        let by_key = |t: &mut Self| {
            if !term.fact.is_bound() {
                t.unless_bits(term.reg, tag::BOUND, link);
            }
            t.cold(link, |t| {
                t.follow_link(term, false, again);
                t.go(variable);
            });
            t.by_key(term, cases, default);
        };
        if term.fact.excludes(tag::LIST) {
            by_key(self);
        } else if list == default || cases.len() > 1 {
            self.if_tag(term.reg, tag::LIST, other);
            self.cold(other, |t| t.go_knowing(term, Fact::tag(tag::LIST), list));
            by_key(self);
        } else {
            // Most likely this is a loop over a list.
            self.unless_tag(term.reg, tag::LIST, other);
            self.cold(other, by_key);
            self.go_knowing(term, Fact::tag(tag::LIST), list);
        }
    }

    fn target_knowing(&mut self, mut term: Held, fact: Fact, target: Target) -> Label {
        let known = self.facts.clone();
        self.learn(&mut term, fact);
        let label = self.target(target);
        self.facts = known;
        label
    }

    fn go_knowing(&mut self, term: Held, fact: Fact, target: Target) {
        let label = self.target_knowing(term, fact, target);
        self.jump(label);
    }

    /// For a bound term that is no list.
    fn by_key(&mut self, term: Held, cases: &[(u64, Target)], default: Target) {
        let default = self.target_knowing(term, Fact::BOUND, default);
        let labelled: Vec<(u64, Label)> = cases
            .iter()
            .filter(|case| Fact::key(case.0).tags & term.fact.tags != 0)
            .map(|&(key, target)| (key, self.target_knowing(term, Fact::key(key), target)))
            .collect();
        let mut key = term.reg;
        if labelled.iter().any(|case| !Fact::key(case.0).is_immediate()) {
            let immediate = self.label();
            key = RIGHT;
            self.copy(RIGHT, term.reg);
            self.unless_bits(RIGHT, 2, immediate);
            self.alu(And, RIGHT, -8);
            self.copy(RIGHT, behind(RIGHT, 0, 0));
            self.place(immediate);
        }
        if labelled.len() <= LINEAR_CASES {
            return self.search(key, &labelled, default);
        }
        let bits = (2 * labelled.len()).next_power_of_two().ilog2();
        let mut buckets = vec![Vec::new(); 1 << bits];
        for case in labelled {
            buckets[(case.0.wrapping_mul(MULTIPLIER) >> (64 - bits)) as usize].push(case);
        }
        let labels =
            buckets.iter().map(|cases| if cases.is_empty() { default } else { self.label() });
        let labels: Vec<Label> = labels.collect();
        self.copy(LEFT, MULTIPLIER as i64);
        self.alu(Multiply, LEFT, key);
        self.alu(ShiftRight, LEFT, i64::from(64 - bits));
        self.alu(And, LEFT, (1 << bits) - 1);
        self.emit(Micro::JumpTable(labels.clone()));
        for (label, cases) in labels.into_iter().zip(&buckets).filter(|pair| !pair.1.is_empty()) {
            self.place(label);
            self.search(key, cases, default);
        }
    }

    fn search(&mut self, key: Reg, cases: &[(u64, Label)], default: Label) {
        for &(wanted, label) in cases {
            self.branch(key, Equal, wanted as i64, label);
        }
        self.jump(default);
    }
}
