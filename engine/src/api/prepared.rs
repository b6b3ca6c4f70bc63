//! Prepared queries. An engine compiles one, on first use, as a hidden predicate.

use std::sync::{Arc, Weak};

use indexmap::IndexSet;

use super::parse::parse;
use super::query::Holder;
use super::{Engine, Error, Query, Result, Term, transfer};
use crate::machine::{Machine, State};
use crate::program::Placement;
use crate::program::{Kind, Origin};
use crate::term::{self, Atom, AtomMarks, Functor, Map, Terms, known};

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
    /// The places in `names` of the variables that must be bound.
    inputs: Vec<usize>,
}

/// The prepared queries that an engine has compiled, each as a predicate.
#[derive(Default)]
struct PreparedQueries {
    /// By the address of a query's identity, which the weak pointer keeps from being used again.
    queries: Map<usize, (Weak<[String]>, Atom, Names)>,
    /// The predicates of dropped queries, for new ones to take over.
    spare: Vec<Atom>,
    /// How many queries the last search for dropped ones left.
    kept: usize,
    names_made: u64,
    /// The query that was started last. The host may drop it before its predicate is called.
    latest: usize,
}

/// A copy of the names of a query's variables, so that threads which share it share no counter.
type Names = Arc<[String]>;

impl PreparedQueries {
    fn find_dropped(&mut self) {
        let dropped = self.queries.extract_if(|&address, (identity, ..)| {
            identity.strong_count() == 0 && address != self.latest
        });
        self.spare.extend(dropped.map(|(_, (_, name, _))| name));
        self.kept = self.queries.len();
    }
}

impl State for PreparedQueries {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        let names = self.queries.values().map(|(_, name, _)| name);
        names.chain(&self.spare).for_each(|&name| marks.atom(name));
    }

    fn abandoned(&mut self) -> Vec<Functor> {
        self.find_dropped();
        self.spare.drain(..).map(|name| Functor::new(name, 1)).collect()
    }
}

impl Clone for PreparedQueries {
    fn clone(&self) -> PreparedQueries {
        let mut queries = self.queries.clone();
        queries.values_mut().for_each(|(.., names)| *names = names[..].into());
        PreparedQueries { queries, spare: self.spare.clone(), ..*self }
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
            let parts = parts.map_err(|fault| Error::from_fault(m, fault))?;
            Ok(Prepared { names, parts, inputs: Vec::new() })
        });
        m.end_query();
        prepared
    }

    /// Starts a prepared query.
    pub fn query_prepared(&mut self, prepared: &Prepared) -> Result<Query<'_>> {
        prepared.start(Holder::Borrowed(&mut self.machine)).started()
    }

    /// As [`Engine::into_query`], for a prepared query.
    pub fn into_query_prepared(self, prepared: &Prepared) -> Query<'static> {
        prepared.start(Holder::Owned(Some(self)))
    }
}

impl Prepared {
    /// Names variables that must be bound. Without one of them, the query's first answer is an error.
    ///
    /// ```
    /// let mut engine = oxylog::Engine::new();
    /// let is_admin = engine.prepare("User = ann")?.inputs(["User"])?;
    /// assert!(engine.query_prepared(&is_admin)?.first().is_err());
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn inputs(mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Prepared> {
        for name in names {
            self.inputs.push(super::answer::position(&self.names, name.as_ref())?);
        }
        Ok(self)
    }

    fn start<'a>(&self, machine: Holder<'a>) -> Query<'a> {
        let mut query = Query::new(machine, |m| {
            let (name, names) = self.compiled(m).map_err(|fault| Error::from_fault(m, fault))?;
            let variables = m.heap.variables(self.names.len());
            Ok((names, variables, m.heap.compound(name, &[variables])))
        });
        query.inputs.clone_from(&self.inputs);
        query
    }

    /// The name of this query's predicate in an engine.
    fn compiled(&self, m: &mut Machine) -> term::Result<(Atom, Names)> {
        let (address, compiled) = (Arc::as_ptr(&self.names).addr(), m.state::<PreparedQueries>());
        compiled.latest = address;
        if let Some((_, name, names)) = compiled.queries.get(&address) {
            return Ok((*name, names.clone()));
        }
        m.make_room_for_clauses(&[])?;
        let name = free_name(m);
        let parts = transfer::to_heap(&mut m.heap, &mut m.atoms, &self.parts, &mut Map::default())?;
        let parts = m.heap.list_parts(parts).0;
        let head = m.heap.compound(name, &parts[..1]);
        let clause = crate::machine::Clause { body: parts[1], ..m.clause(known::USER, head)? };
        let id = m.program.predicate(known::USER, clause.functor);
        m.erase_where(id, |_| true);
        m.add_clause(id, &clause, Kind::Static, Placement::Back, Origin::default())?;
        let entry = (Arc::downgrade(&self.names), name, self.names[..].into());
        m.state::<PreparedQueries>().queries.insert(address, entry);
        Ok((name, self.names.clone()))
    }
}

fn free_name(m: &mut Machine) -> Atom {
    let compiled = m.state::<PreparedQueries>();
    if compiled.queries.len() > 2 * compiled.kept {
        compiled.find_dropped();
    }
    compiled.names_made += 1;
    let (spare, number) = (compiled.spare.pop(), compiled.names_made);
    spare.unwrap_or_else(|| m.atoms.own(&format!("$prepared{number}")))
}
