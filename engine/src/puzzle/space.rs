//! The builtins through which `library(puzzle)` explores a state space and asks about it.
//!
//! A space is named by a number. It lives while a choice point holds it or the engine keeps it. A
//! builtin fails if its space is gone, or on bad input. States are `Key-State`, as for a search, or
//! with native moves rows of values on the way in, and of their numbers on the way out.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::codec::Codec;
use super::facts::{RowReader, compile, ordinals};
use super::kept::{self, Kept};
use super::link::{Link, counts_term, float, lack_of_memory, natural, word};
use super::lock;
use super::pausable::Pausable;
use crate::Reservation;
use crate::limits::memory::Charged;
use crate::machine::{Builtin, Machine, Solution};
use crate::term::{AtomMarks, Cell, Result, Terms};
use oxylog_search::host::{Claim, MemoryBudget, SearchHost, SearchResult};
use oxylog_search::packed::Puzzle;
use oxylog_search::search::Representatives;
use oxylog_search::space::{Extent, StateSpace};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("$space_begin", "+Start, -Space", "", begin),
    Builtin::called("$space_hold", "+Space", "", hold),
    Builtin::inline("$space_keep", "+Space", "", |m, a| {
        m.state::<Kept>().space = find(m, a[0]);
        Ok(true)
    }),
    Builtin::called("$space_explore", "+Space, +Extent, +Share, -Event", "", explore),
    Builtin::called("$space_offer", "+Space, +State, +Cost", "", |m, a| with(m, a, Explored::offer)),
    Builtin::called("$space_finish", "+Space, +IsGoal", "", |m, a| with(m, a, Explored::finish)),
    Builtin::called("$space_state", "+Space, +Rank, -State, -Cost", "", |m, a| with(m, a, Explored::state)),
    Builtin::called("$space_rank", "+Space, +State, -Rank", "", |m, a| with(m, a, Explored::rank)),
    Builtin::called("$space_distance", "+Space, +Rank, -Distance", "", |m, a| with(m, a, Explored::distance)),
    Builtin::called("$space_ranks", "+Space, +Distance, -Ranks", "", |m, a| with(m, a, Explored::ranks)),
    Builtin::called("$space_waypoints", "+Space, -Waypoints", "", waypoints),
];

/// A reservation with a ceiling of its own.
struct Allowance {
    reservation: Reservation,
    used: usize,
    most: usize,
}

impl MemoryBudget for Allowance {
    fn grow(&mut self, bytes: usize) -> bool {
        let fits = bytes <= self.room() && self.reservation.grow(bytes);
        self.used += if fits { bytes } else { 0 };
        fits
    }

    fn shrink(&mut self, bytes: usize) {
        self.used -= bytes;
        self.reservation.shrink(bytes);
    }

    fn room(&self) -> usize {
        self.reservation.room().min(self.most.saturating_sub(self.used))
    }
}

enum StateEncoding {
    Terms(Codec, Representatives),
    Rows(RowReader, Arc<Puzzle>),
}

pub struct Explored {
    /// `None` once it has been stopped.
    space: Option<StateSpace>,
    encoding: StateEncoding,
    /// Whether every cost is an integer.
    is_whole: bool,
    allowance: Arc<Mutex<Allowance>>,
    link: Link,
}

/// Takes `Key-State` or `native(Rows, IsWhole)`, and holds the new space.
fn begin(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    // Unique in the process, so that a copy of an engine mistakes no space for another.
    static NEXT_NUMBER: AtomicUsize = AtomicUsize::new(0);
    kept::make_room(machine, false);
    let allowance =
        Allowance { reservation: Reservation::empty(machine), used: 0, most: usize::MAX };
    let allowance = Arc::new(Mutex::new(allowance));
    let mut link = Link::with_memory(machine, allowance.clone());
    let native = machine.atoms.intern("native");
    let (space, encoding, is_whole) = match machine.heap.matching(arguments[0], native) {
        Some([rows, is_whole]) => {
            let Some((puzzle, reader)) = compile(machine, &mut link, rows)? else {
                return Ok(false);
            };
            let puzzle = Arc::new(puzzle);
            let space = link.run(machine, |host| StateSpace::native(puzzle.clone(), host))?;
            (space, StateEncoding::Rows(reader, puzzle), word(machine, is_whole) == "true")
        }
        None => {
            let (mut codec, mut representatives) = link.run(machine, |host| {
                Ok((Codec::new(Claim::new(host)), Representatives::new(host)))
            })?;
            let mut bytes = Vec::new();
            let Some(state) = codec.keyed(machine, arguments[0], &mut bytes)? else {
                return Ok(false);
            };
            let space = link
                .run(machine, |host| StateSpace::new(representatives.of(&bytes, state)?, host))?;
            (space, StateEncoding::Terms(codec, representatives), true)
        }
    };
    let explored = Explored { space: Some(space), encoding, is_whole, allowance, link };
    let (number, explored) = (NEXT_NUMBER.fetch_add(1, Relaxed), Arc::new(Mutex::new(explored)));
    let spaces = &mut machine.state::<Kept>().spaces;
    spaces.retain(|(_, space)| space.strong_count() > 0);
    spaces.push((number, Arc::downgrade(&explored)));
    Ok(machine.unify(arguments[1], Cell::count(number)) && hold(machine, &[Cell::count(number)])?)
}

fn find(machine: &mut Machine, number: Cell) -> Option<Arc<Mutex<Explored>>> {
    let number = natural(machine, number)?;
    let (_, space) = machine.state::<Kept>().spaces.iter().find(|space| space.0 == number)?;
    space.upgrade().filter(|space| lock(space).space.is_some())
}

/// Succeeds once, and leaves a choice point that owns the space.
fn hold(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let Some(space) = find(machine, arguments[0]) else { return Ok(false) };
    let mut is_first = true;
    machine.solutions(&[], Charged(space), move |_, _, _| {
        Ok(if std::mem::take(&mut is_first) { Solution::of(true, true) } else { Solution::Done })
    })
}

fn with(
    machine: &mut Machine,
    arguments: &[Cell],
    action: fn(&mut Explored, &mut Machine, &[Cell]) -> Result<bool>,
) -> Result<bool> {
    let Some(explored) = find(machine, arguments[0]) else { return Ok(false) };
    action(&mut lock(&explored), machine, &arguments[1..])
}

impl Explored {
    pub fn bytes(&self) -> usize {
        lock(&self.allowance).used
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        let (StateEncoding::Terms(codec, _) | StateEncoding::Rows(RowReader { codec, .. }, _)) =
            &self.encoding;
        codec.symbols.iter().for_each(|&symbol| marks.cells(&[symbol]));
    }

    /// Does work that may stop, which is the end of the space.
    fn change<T>(
        &mut self,
        machine: &mut Machine,
        work: impl FnOnce(&mut StateSpace, &mut StateEncoding, &mut dyn SearchHost) -> SearchResult<T>,
    ) -> Result<T> {
        let mut space = self.space.take().expect("only a live space is found");
        let outcome = self.link.run(machine, |host| {
            work(&mut space, &mut self.encoding, host).map_err(|stop| stop.after(|| space.status()))
        });
        match outcome {
            Ok(_) => self.space = Some(space),
            Err(_) => self.link.clear_progress(),
        }
        outcome
    }

    fn number(&self, machine: &mut Machine, value: f64) -> Cell {
        match self.is_whole && value < 1e18 {
            true => Cell::int(value as i64),
            false => machine.heap.float(value),
        }
    }

    fn term(&mut self, machine: &mut Machine, state: &[u8]) -> Result<Cell> {
        match &mut self.encoding {
            StateEncoding::Terms(codec, _) => {
                Ok(codec.decode(&mut machine.heap, &mut state.iter()))
            }
            StateEncoding::Rows(_, puzzle) => ordinals(machine, puzzle.state_values(state)),
        }
    }

    /// Tells of the state that an exploration gave, or of its end.
    fn event(&mut self, machine: &mut Machine, state: Option<Vec<u8>>) -> Result<Cell> {
        let Some(state) = state else {
            self.link.clear_progress();
            lock(&self.allowance).most = usize::MAX;
            return Ok(machine.atoms.cell("done"));
        };
        let state = self.term(machine, &state)?;
        Ok(machine.heap.compound(machine.atoms.intern("visit"), &[state]))
    }

    fn offer(&mut self, machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
        let cost = float(machine, arguments[1]).filter(|cost| (0.0..f64::INFINITY).contains(cost));
        let (Some(cost), StateEncoding::Terms(codec, _)) = (cost, &mut self.encoding) else {
            return Ok(false);
        };
        let mut bytes = Vec::new();
        let Some(state) = codec.keyed(machine, arguments[0], &mut bytes)? else { return Ok(false) };
        self.is_whole &= arguments[1].as_int().is_some();
        self.change(machine, |space, encoding, _| {
            let StateEncoding::Terms(codec, representatives) = encoding else { return Ok(false) };
            codec.settle()?;
            space.offer(representatives.of(&bytes, state)?, cost).map(|()| true)
        })
    }

    fn finish(&mut self, machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
        let is_goal = word(machine, arguments[0]) == "true";
        self.change(machine, |space, _, _| space.finish(is_goal).map(|()| true))
    }

    fn state(&mut self, machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
        let found =
            natural(machine, arguments[0]).and_then(|rank| self.space.as_ref()?.state(rank));
        let Some((state, cost)) = found else { return Ok(false) };
        let (state, cost) = (self.term(machine, &state)?, self.number(machine, cost));
        Ok(machine.unify(arguments[1], state) && machine.unify(arguments[2], cost))
    }

    fn rank(&mut self, machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
        let mut bytes = Vec::new();
        let state = match &mut self.encoding {
            StateEncoding::Terms(codec, representatives) => {
                let state = codec.keyed(machine, arguments[0], &mut bytes)?;
                codec.settle().map_err(lack_of_memory)?;
                state.and_then(|state| representatives.find(&bytes, state)).map(<[u8]>::to_vec)
            }
            StateEncoding::Rows(reader, puzzle) => {
                reader.numbers(machine, arguments[0])?.and_then(|values| puzzle.state_with(&values))
            }
        };
        let rank = state.and_then(|state| self.space.as_ref()?.rank(&state));
        Ok(rank.is_some_and(|rank| machine.unify(arguments[1], Cell::count(rank))))
    }

    fn distances(&self) -> &[f64] {
        self.space.as_ref().map_or(&[], StateSpace::distances)
    }

    /// Gives `none` for a state with no solution.
    fn distance(&mut self, machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
        let distance =
            match natural(machine, arguments[0]).and_then(|rank| self.distances().get(rank)) {
                Some(&distance) if distance.is_finite() => self.number(machine, distance),
                Some(_) => machine.atoms.cell("none"),
                None => return Ok(false),
            };
        Ok(machine.unify(arguments[1], distance))
    }

    /// Those at a distance, which may be `greatest`.
    fn ranks(&mut self, machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
        let finite = || self.distances().iter().copied().filter(|distance| distance.is_finite());
        let wanted = float(machine, arguments[0]).unwrap_or_else(|| finite().fold(0.0, f64::max));
        let ranks =
            (0..).zip(self.distances()).filter(|(_, own)| own.is_finite() && **own == wanted);
        let ranks = counts_term(machine, &ranks.map(|(rank, _)| rank).collect::<Vec<_>>())?;
        Ok(machine.unify(arguments[1], ranks))
    }
}

/// A space that long work has taken from its owner. If the work is stopped, the space is lost.
struct Taken {
    space: StateSpace,
    owner: Arc<Mutex<Explored>>,
}

impl Taken {
    fn from(machine: &Machine, owner: Arc<Mutex<Explored>>) -> (Link, Taken) {
        let mut explored = lock(&owner);
        let space = explored.space.take().expect("only a live space is found");
        let link = Link::with_memory(machine, explored.allowance.clone());
        drop(explored);
        (link, Taken { space, owner })
    }

    fn give_back(self) -> Arc<Mutex<Explored>> {
        lock(&self.owner).space = Some(self.space);
        self.owner
    }
}

/// The extent is a number of states, `goal` or `distances`. The space may take one part in `Share`
/// of the memory limit. The event is `done`, or `visit(State)`.
fn explore(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let Some(owner) = find(machine, arguments[0]) else { return Ok(false) };
    let extent = match natural(machine, arguments[1]) {
        Some(count) => Extent::States(count),
        None if word(machine, arguments[1]) == "goal" => Extent::ToGoal,
        None => Extent::Distances,
    };
    let share = natural(machine, arguments[2]).unwrap_or(1).max(1);
    let mut explored = lock(&owner);
    lock(&explored.allowance).most = machine.limits.memory / share;
    // Moves in Prolog come back here for each state, so the query can pause between them.
    if matches!(explored.encoding, StateEncoding::Terms(..)) || machine.slice_left().is_none() {
        let state = explored.change(machine, |space, _, host| space.explore(extent, host))?;
        let event = explored.event(machine, state)?;
        return Ok(machine.unify(arguments[3], event));
    }
    drop(explored);
    let (link, taken) = Taken::from(machine, owner);
    let work = Pausable::new(link, (taken, extent), |(Taken { space, .. }, extent), host| {
        space.explore(*extent, host).map_err(|stop| stop.after(|| space.status()))
    });
    work.conclude(machine, arguments, |machine, arguments, (taken, _), state| {
        let event = lock(&taken.give_back()).event(machine, state)?;
        Ok(machine.unify(arguments[3], event))
    })
}

/// Each is `goal` or `moves(Paid, Free)`.
fn waypoints(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let Some(owner) = find(machine, arguments[0]) else { return Ok(false) };
    let (link, taken) = Taken::from(machine, owner);
    let work = Pausable::new(link, taken, |Taken { space, .. }, host| {
        space.waypoints(host).map_err(|stop| stop.after(|| space.status()))
    });
    work.conclude(machine, arguments, |machine, arguments, taken, (waypoints, _claim)| {
        taken.give_back();
        let cells = waypoints.iter().map(|one| 5 + 2 * (one.paid.len() + one.free.len()));
        machine.reserve_cells(cells.sum())?;
        let mut terms = Vec::new();
        for waypoint in waypoints {
            let moves = [ordinals(machine, waypoint.paid)?, ordinals(machine, waypoint.free)?];
            terms.push(match waypoint.is_goal {
                true => machine.atoms.cell("goal"),
                false => machine.heap.compound(machine.atoms.intern("moves"), &moves),
            });
        }
        let list = machine.heap.list(terms);
        Ok(machine.unify(arguments[1], list))
    })
}
