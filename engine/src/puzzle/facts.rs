//! The builtins that compile a puzzle's facts and search them natively.
//!
//! The library passes `rows(Columns, Costs)`. There is a column for each slot, which lists what
//! stands there in the start, before and after each move, and in each goal: a variable or a
//! ground term. There is a cost for each move.

use indexmap::IndexSet;

use super::codec::{Codec, Form};
use super::stepping::{Link, Task, counts_term, float, lack_of_memory};
use crate::limits::memory::Charged;
use crate::machine::{Machine, Solution};
use crate::term::{Cell, Result, Terms};
use oxylog_search::host::Claim;
use oxylog_search::packed::{self, Fact, Puzzle, Solutions};
use oxylog_search::search::Store;

/// What each cell of the columns takes, as a row and then in a rule for each direction.
const CELL_BYTES: usize = 64;

fn compile(machine: &mut Machine, link: &mut Link, term: Cell) -> Result<Option<(Puzzle, Claim)>> {
    let &[columns, costs] = machine.heap.arguments(term) else { return Ok(None) };
    let (mut codec, mut values, mut claim) = link.run(machine, |host| {
        Ok((Codec::new(Claim::new(host)), Store::new(host), Claim::new(host)))
    })?;
    let (mut variables, mut buffer) = (IndexSet::new(), Vec::new());
    let mut rows: Vec<Vec<packed::Cell>> = Vec::new();
    for column in machine.list_argument(columns)? {
        machine.poll()?;
        let column = machine.list_argument(column)?;
        claim.add(column.len() * CELL_BYTES).map_err(lack_of_memory)?;
        rows.resize(column.len(), Vec::new());
        for (row, cell) in rows.iter_mut().zip(column) {
            buffer.clear();
            row.push(if cell.is_var() {
                packed::Cell::Variable(variables.insert_full(cell).0 as u32)
            } else if codec.encode(machine, cell, &mut buffer)? == Form::Ground {
                packed::Cell::Value(values.intern(&buffer, ()).map_err(lack_of_memory)?)
            } else {
                return Ok(None);
            });
        }
    }
    let costs: Option<Vec<f64>> =
        machine.list_argument(costs)?.into_iter().map(|cost| float(machine, cost)).collect();
    Ok(costs.and_then(|costs| assemble(&rows, &costs)).map(|puzzle| (puzzle, claim)))
}

fn assemble(rows: &[Vec<packed::Cell>], costs: &[f64]) -> Option<Puzzle> {
    let (start, rest) = rows.split_first()?;
    let (moves, goals) = rest.split_at_checked(2 * costs.len())?;
    if rest.iter().any(|row| row.len() != start.len()) {
        return None;
    }
    let value = |cell: &packed::Cell| {
        if let packed::Cell::Value(value) = *cell { Some(value) } else { None }
    };
    let start: Vec<u32> = start.iter().map(value).collect::<Option<_>>()?;
    let fact = |(sides, &cost): (&[Vec<_>], _)| Fact {
        before: sides[0].clone(),
        after: sides[1].clone(),
        cost,
    };
    Puzzle::compile(&start, &moves.chunks(2).zip(costs).map(fact).collect::<Vec<_>>(), goals)
}

pub fn compiles(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    Ok(compile(machine, &mut Link::new(machine), arguments[0])?.is_some())
}

/// Gives the counts of a census, or else each solution as the numbers of its moves, from 1.
pub fn search(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let Task { settings, is_census, is_auto } = Task::new(machine, arguments[1])?;
    let mut link = Link::new(machine);
    let Some((puzzle, claim)) = compile(machine, &mut link, arguments[0])? else {
        return Ok(false);
    };
    let answer = |machine: &mut Machine, arguments: &[Cell], numbers: &[u64], expanded: u64| {
        let list = counts_term(machine, numbers)?;
        Ok(machine.unify(arguments[2], list)
            && machine.unify(arguments[3], Cell::count(expanded as usize)))
    };
    if is_census {
        let (counts, expanded) = link.run(machine, |host| {
            packed::census(&puzzle, settings.max_length, settings.trace, host)
        })?;
        return answer(machine, arguments, &counts, expanded);
    }
    let solutions = link.run(machine, |host| Solutions::find(&puzzle, settings, is_auto, host))?;
    let held = Charged((link, puzzle, solutions, claim));
    machine.solutions(
        arguments,
        held,
        move |machine, arguments, Charged((link, puzzle, solutions, _))| {
            let Some(moves) = link.run(machine, |host| solutions.next(puzzle, host))? else {
                return Ok(Solution::Done);
            };
            link.clear_progress();
            let numbers: Vec<u64> = moves.iter().map(|&number| u64::from(number) + 1).collect();
            Ok(Solution::of(
                answer(machine, arguments, &numbers, solutions.expanded())?,
                settings.all,
            ))
        },
    )
}
