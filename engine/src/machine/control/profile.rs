//! The counts behind `profile/1`. While they are kept, every call runs out of fuel, and builtins are
//! called rather than run in place. The time from one call to the next goes to the first.

use std::time::Duration;

use crate::compile::PredicateId;
use crate::limits::clock::{self, Instant};
use crate::machine::Machine;
use crate::term::{Cell, Map, Result};

#[derive(Clone, Default)]
pub(in crate::machine) struct Profile {
    costs: Map<PredicateId, (i64, Duration)>,
    running: Option<(PredicateId, Instant)>,
}

impl Machine {
    pub(super) fn count_call(&mut self, called: PredicateId) {
        let (now, called) = (clock::now(), self.definition(called));
        let Some(Profile { costs, running }) = self.meter.profile.as_deref_mut() else { return };
        if let Some((id, start)) = *running {
            let (calls, time) = costs.entry(id).or_default();
            (*calls, *time) = (*calls + 1, *time + (now - start));
        }
        *running = called.map(|id| (id, clock::now()));
    }
}

/// Starts or stops counting, and gives `cost(Module, Name/Arity, Calls, Nanoseconds)` for each
/// predicate that was counted. A private name is given as the public one.
pub(super) fn switch(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let old = std::mem::replace(&mut m.meter.profile, (a[0] == Cell::TRUE).then(Box::default));
    m.program.recompile();
    m.interrupt();
    let mut rows = Cell::NIL;
    for (id, (calls, time)) in old.unwrap_or_default().costs {
        let (module, name) = (m.program[id].module.public(), m.program[id].functor.public());
        let time = Cell::int(time.as_nanos() as i64);
        let parts = [module.into(), m.heap.indicator(name), Cell::int(calls), time];
        let row = m.heap.compound(m.atoms.intern("cost"), &parts);
        rows = m.heap.cons(row, rows);
    }
    Ok(m.unify(a[1], rows))
}
