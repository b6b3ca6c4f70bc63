//! Prepared queries. An engine compiles one, on first use, as a hidden predicate.

use std::sync::{Arc, Weak};

use indexmap::IndexSet;

use super::parse::parse;
use super::{Engine, Error, Query, Result, Term, transfer};
use crate::database::{Kind, Origin};
use crate::machine::{Machine, Placement, State};
use crate::term::{self, Atom, Map, Terms, known};

/// A query that is read and compiled once. It works with any engine.
///
/// ```
/// let mut engine = oxylog::Engine::new();
/// let double = engine.prepare("Y is 2 * X")?;
/// for x in 0..3 {
///     let answer = engine.query_prepared(&double)?.bind("X", x).first()?.unwrap();
///     assert_eq!(answer.get::<i32>("Y")?, 2 * x);
/// }
/// # Ok::<(), oxylog::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prepared {
    /// Also the query's identity.
    names: Arc<[String]>,
    /// The list of variables, and the goal.
    parts: Term,
}

/// The prepared queries that an engine has compiled, each as a predicate with this name. The
/// names of its variables are copied, so that threads which share a query share no counter.
#[derive(Default)]
struct Compiled(Vec<(Weak<[String]>, Atom, Names)>);

type Names = Arc<[String]>;

impl State for Compiled {}

impl Clone for Compiled {
    fn clone(&self) -> Compiled {
        Compiled(
            self.0
                .iter()
                .map(|(identity, name, names)| (identity.clone(), *name, names[..].into()))
                .collect(),
        )
    }
}

impl Engine {
    /// Reads a goal, to run many times with [`Engine::query_prepared`].
    pub fn prepare(&mut self, text: &str) -> Result<Prepared> {
        let m = self.begin();
        let prepared = parse(m, text).and_then(|(names, variables, goal)| {
            let parts = m.heap.list([variables, goal]);
            let parts =
                m.body(goal).and_then(|_| transfer::from_heap(m, parts, &mut IndexSet::new()));
            Ok(Prepared { names, parts: parts.map_err(|fault| Error::from_fault(m, fault))? })
        });
        m.end_query();
        prepared
    }

    /// Starts a prepared query.
    pub fn query_prepared(&mut self, prepared: &Prepared) -> Result<Query<'_>> {
        Query::start(self.begin(), |m| {
            let (name, names) =
                prepared.compiled(m).map_err(|fault| Error::from_fault(m, fault))?;
            let variables = m.heap.variables(prepared.names.len());
            Ok((names, variables, m.heap.compound(name, &[variables])))
        })
    }
}

impl Prepared {
    /// The name of this query's predicate in an engine. It takes over that of a dropped query.
    fn compiled(&self, m: &mut Machine) -> term::Result<(Atom, Names)> {
        let compiled = &m.state::<Compiled>().0;
        let is_this =
            |other: &Weak<[String]>| std::ptr::addr_eq(other.as_ptr(), Arc::as_ptr(&self.names));
        if let Some((_, name, names)) = compiled.iter().find(|(other, ..)| is_this(other)) {
            return Ok((*name, names.clone()));
        }
        let place = compiled
            .iter()
            .position(|(other, ..)| other.strong_count() == 0)
            .unwrap_or(compiled.len());
        let name = m.atoms.intern_pinned(&format!("$prepared{place}"));
        let parts = transfer::to_heap(&mut m.heap, &mut m.atoms, &self.parts, &mut Map::default())?;
        let parts = m.heap.list_parts(parts).0;
        let head = m.heap.compound(name, &parts[..1]);
        let clause = crate::machine::Clause { body: parts[1], ..m.clause(known::USER, head)? };
        let id = m.predicate(known::USER, clause.functor);
        m.erase_where(id, |_| true);
        m.add_clause(id, &clause, Kind::Static, Placement::Back, Origin::default())?;
        let compiled = &mut m.state::<Compiled>().0;
        compiled.splice(
            place..compiled.len().min(place + 1),
            [(Arc::downgrade(&self.names), name, self.names[..].into())],
        );
        Ok((name, self.names.clone()))
    }
}
