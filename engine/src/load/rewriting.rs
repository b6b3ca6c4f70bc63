//! What the compiler's rewriting of clauses learns from the program, and adds to it.

use std::sync::Arc;

use crate::compile::PredicateId;
use crate::compile::rewrite::Context;
use crate::machine::{Clause, Machine, State};
use crate::program::{Kind, Origin, Placement};
use crate::term::{Atom, Cell, Functor, Heap, Map, Stored};

/// The predicate made for each module's lambdas, so that compiling again makes no more.
#[derive(Clone, Default)]
struct Lambdas(Map<(Atom, Stored), Atom>);

impl State for Lambdas {}

fn bundled(m: &mut Machine, module: Atom, functor: Functor) -> Option<PredicateId> {
    m.lookup(module, functor).filter(|&id| m.program.is_library(m.program[id].module))
}

impl Context for Machine {
    fn heap(&mut self) -> &mut Heap {
        &mut self.heap
    }

    fn is_bundled(&mut self, module: Atom, functor: Functor) -> bool {
        bundled(self, module, functor).is_some()
    }

    fn modes(&mut self, module: Atom, functor: Functor) -> Option<Arc<Stored>> {
        bundled(self, module, functor).and_then(|id| self.program[id].modes.clone())
    }

    fn define(&mut self, module: Atom, arguments: &[Cell], body: Cell) -> Option<Atom> {
        let whole = self.heap.list_with_tail(arguments.iter().copied(), body);
        let key = (module, Stored::new(&mut self.heap, whole));
        let Lambdas(made) = self.state();
        let number = made.len();
        if let Some(&name) = made.get(&key) {
            return Some(name);
        } else if self.room_for_clauses() == 0 {
            return None;
        }
        let name = self.atoms.own(&format!("$lambda{number}"));
        let head = self.heap.compound(self.atoms.pin(name), arguments);
        let clause = Clause { body, ..self.clause(module, head).ok()? };
        let id = self.program.predicate(module, clause.functor);
        self.add_clause(id, &clause, Kind::Static, Placement::Back, Origin::default()).ok()?;
        self.state::<Lambdas>().0.insert(key, name);
        Some(name)
    }
}
