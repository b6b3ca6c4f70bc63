//! The builtins that compile a puzzle's facts and search them natively.
//!
//! The library passes `rows(Values, Start, Facts, Goals)`. A row lists what stands in each slot: a
//! variable, or one of the ground terms that are the arguments of `Values`. Each fact is
//! `fact(Name, Before, After, Cost)`, with two rows.

use indexmap::IndexSet;

use super::codec::Codec;
use super::kept::{self, Kept};
use super::link::{Link, counts_term, float, lack_of_memory, natural, settings, word};
use super::pausable::Pausable;
use crate::limits::memory::Charged;
use crate::machine::{Machine, Solution, State};
use crate::term::{Cell, Fault, Result, Terms, Word};
use oxylog_search::host::Claim;
use oxylog_search::packed::{self, Fact, Puzzle, PuzzleSolver, Report, SlotTerm, SolverOptions};
use oxylog_search::search::Store;

/// What each cell of a row takes, as such and then in a rule for each direction.
const CELL_BYTES: usize = 64;
/// The effort of an inference, and of handing a state to the heuristic.
const INFERENCE_EFFORT: u64 = 15;
const ESTIMATE_EFFORT: u64 = 600;

/// Numbers the values in rows.
pub struct RowReader {
    pub codec: Codec,
    values: Store<()>,
    variables: IndexSet<Word, foldhash::fast::RandomState>,
    buffer: Vec<u8>,
    claim: Claim,
}

impl RowReader {
    fn value(&mut self, machine: &mut Machine, cell: Cell) -> Result<u32> {
        self.buffer.clear();
        self.codec.encode(machine, cell, &mut self.buffer)?;
        self.values.intern(&self.buffer, ()).map_err(lack_of_memory)
    }

    /// The numbers in a ground row, unless it has a value that has none.
    pub fn numbers(&mut self, machine: &mut Machine, list: Cell) -> Result<Option<Vec<u32>>> {
        let cells = machine.list_argument(list)?;
        let number = |cell| {
            self.buffer.clear();
            self.codec.encode(machine, cell, &mut self.buffer)?;
            Ok(self.values.find(&self.buffer))
        };
        cells.into_iter().map(number).collect()
    }

    fn row(&mut self, machine: &mut Machine, list: Cell) -> Result<Vec<SlotTerm>> {
        machine.poll()?;
        let cells = machine.list_argument(list)?;
        self.claim.add(cells.len() * CELL_BYTES).map_err(lack_of_memory)?;
        let term = |cell: Cell| match cell.is_var() {
            true => Ok(SlotTerm::Variable(self.variables.insert_full(cell.word()).0 as u32)),
            false => self.value(machine, cell).map(SlotTerm::Value),
        };
        cells.into_iter().map(term).collect()
    }
}

fn parts<const N: usize>(machine: &Machine, term: Cell) -> Result<[Cell; N]> {
    let parts = <[Cell; N]>::try_from(machine.heap.arguments(term));
    let parts = parts.map_err(|_| Fault::type_error("compound", term))?;
    Ok(parts.map(|part| machine.heap.resolve(part)))
}

/// Fails if a slot can hold too many values.
pub fn compile(
    machine: &mut Machine,
    link: &mut Link,
    rows: Cell,
) -> Result<Option<(Puzzle, RowReader)>> {
    let [values, start, moves, goal_rows] = parts(machine, rows)?;
    let mut reader = link.run(machine, |host| {
        Ok(RowReader {
            codec: Codec::new(Claim::new(host)),
            values: Store::new(host),
            variables: IndexSet::default(),
            buffer: Vec::new(),
            claim: Claim::new(host),
        })
    })?;
    for value in machine.heap.arguments(values).to_vec() {
        reader.value(machine, value)?;
    }
    let start = machine.list_argument(start)?.into_iter().map(|cell| reader.value(machine, cell));
    let start: Vec<u32> = start.collect::<Result<_>>()?;
    let (mut facts, mut goals) = (Vec::new(), Vec::new());
    for fact in machine.list_argument(moves)? {
        let [_, before, after, cost] = parts(machine, fact)?;
        facts.push(Fact {
            before: reader.row(machine, before)?,
            after: reader.row(machine, after)?,
            cost: float(machine, cost).ok_or_else(|| Fault::type_error("number", cost))?,
        });
    }
    for goal in machine.list_argument(goal_rows)? {
        goals.push(reader.row(machine, goal)?);
    }
    reader.variables = IndexSet::default();
    Ok(Puzzle::compile(&start, &facts, &goals).map(|puzzle| (puzzle, reader)))
}

pub fn compiles(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    Ok(compile(machine, &mut Link::new(machine), arguments[0])?.is_some())
}

/// The heuristic's answer, on its way back into the search that asked.
#[derive(Default, Clone)]
struct Estimate(f64);

impl State for Estimate {}

/// Fails unless it is given a number.
pub fn estimate(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let estimate = float(machine, arguments[0]);
    Ok(estimate.map(|estimate| *machine.state() = Estimate(estimate.max(0.0))).is_some())
}

/// A list of these numbers, counted from 1.
pub fn ordinals(machine: &mut Machine, numbers: impl IntoIterator<Item = u32>) -> Result<Cell> {
    let numbers: Vec<u64> = numbers.into_iter().map(|number| u64::from(number) + 1).collect();
    counts_term(machine, &numbers)
}

fn found(machine: &mut Machine, result: Cell, expanded: u64) -> Cell {
    machine.heap.compound(machine.atoms.intern("found"), &[result, Cell::int(expanded as i64)])
}

struct NativeSearch {
    solver: Pausable<PuzzleSolver, Report>,
    /// The machine's inferences when an estimate was asked for, until it is handed on.
    asked_at: Option<u64>,
    _claim: Claim,
}

/// Takes the rows, the settings and `native(Tables, Guided, Threads)`, and gives each event in turn.
/// `estimate(Values)` asks about a state, and `found(Result, Expanded)` has the counts of a census
/// or else a solution. Values and moves are given by their numbers.
pub fn search(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let (settings, method) = settings(machine, arguments[1])?;
    let [tables, guided, threads] = parts(machine, arguments[2])?;
    let options = SolverOptions {
        settings,
        is_auto: method == "auto",
        derives_tables: method == "auto" && word(machine, tables) == "true",
        is_guided: word(machine, guided) == "true",
        threads: natural(machine, threads).unwrap_or(machine.host.threads),
    };
    kept::make_room(machine, options.derives_tables);
    let mut link = Link::new(machine);
    let Some((puzzle, RowReader { claim: _claim, .. })) =
        compile(machine, &mut link, arguments[0])?
    else {
        return Ok(false);
    };
    if method == "census" {
        let census =
            Pausable::new(link, (puzzle, settings, _claim), |(puzzle, settings, _), host| {
                packed::census(puzzle, settings.max_length, settings.trace, host)
            });
        return census.conclude(machine, arguments, |machine, arguments, _, (counts, expanded)| {
            let counts = counts_term(machine, &counts)?;
            let event = found(machine, counts, expanded);
            Ok(machine.unify(arguments[3], event))
        });
    }
    let tables = machine.state::<Kept>().tables.clone();
    let solver = link.run(machine, |host| PuzzleSolver::new(puzzle, options, tables, host))?;
    let solver = Pausable::new(link, solver, PuzzleSolver::advance);
    let search = Charged(NativeSearch { solver, asked_at: None, _claim });
    machine.solutions(arguments, search, move |machine, arguments, Charged(search)| {
        let NativeSearch { solver, asked_at, .. } = search;
        if let (Some(then), Some(solver)) = (asked_at.take(), &mut solver.state) {
            let effort = ESTIMATE_EFFORT + INFERENCE_EFFORT * (machine.inferences() - then);
            solver.estimate(machine.state::<Estimate>().0, effort);
        }
        let Some(report) = solver.advance(machine)? else { return Ok(Solution::Skip) };
        let event = match report {
            Report::Finished => return Ok(Solution::Done),
            Report::WantsEstimate(values) => {
                *asked_at = Some(machine.inferences());
                let values = ordinals(machine, values)?;
                machine.heap.compound(machine.atoms.intern("estimate"), &[values])
            }
            Report::Solution(moves) => {
                solver.link.clear_progress();
                let moves = ordinals(machine, moves)?;
                found(machine, moves, solver.state.as_ref().map_or(0, |solver| solver.expanded))
            }
        };
        Ok(Solution::of(machine.unify(arguments[3], event), asked_at.is_some() || settings.all))
    })
}
