//! Boards, moves and options as terms, with an error that says what is wrong with a bad one.

use crate::{Error, Result, Term};
use oxylog_search::host::grouped;
use oxylog_search::tiles::{
    Board, BoardError, BoardShape, Formula, Heuristic, MOST_CELLS, Move, TileMethod, TileOptions,
};

pub const FORMULAS: [(&str, Formula); 3] = [
    ("misplaced", Formula::Misplaced),
    ("taxicab", Formula::Taxicab),
    ("linear_conflict", Formula::LinearConflict),
];

/// `what` names the list, should it not be one.
pub fn list<'a>(term: &'a Term, what: &str) -> Result<&'a [Term]> {
    term.as_list().ok_or_else(|| {
        let mut end = term;
        while let Some((".", [_, rest])) = end.as_compound() {
            end = rest;
        }
        Error::type_error("list", if end.is_variable() { end } else { term }).because(what)
    })
}

/// An integer of at least `least`. One too large to count with is as good as the largest.
pub fn number(term: &Term, least: u32, what: &dyn Fn() -> String) -> Result<u64> {
    let value = match term {
        Term::Integer(value) => u64::try_from(*value).ok(),
        Term::BigNumber(digits) if !digits.contains('r') => {
            (!digits.starts_with('-')).then_some(u64::MAX)
        }
        _ => return Err(Error::type_error("integer", term).because(what())),
    };
    let domain = if least == 0 { "not_less_than_zero" } else { "positive_integer" };
    value
        .filter(|&value| value >= u64::from(least))
        .ok_or_else(|| Error::domain_error(domain, term).because(what()))
}

pub fn choice<T: Copy>(term: &Term, domain: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen =
        choices.iter().find(|(name, _)| matches!(term, Term::Atom(atom) if &**atom == *name));
    chosen.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Error::domain_error(domain, term).because(format!("use one of {}", names.join(", ")))
    })
}

pub fn direction(term: &Term) -> Result<Move> {
    choice(term, "move", &Move::ALL.map(|direction| (direction.name(), direction)))
}

pub fn shape(rows: u64, columns: u64) -> Result<BoardShape> {
    if rows.saturating_mul(columns) > MOST_CELLS as u64 {
        let formal = Term::compound("representation_error", ["max_board_size"]);
        let error = Error::throw(Term::compound("error", [formal, Term::Variable(usize::MAX)]));
        return Err(
            error.because(format!("a board has at most {} cells", grouped(MOST_CELLS as u64)))
        );
    }
    Ok(BoardShape { rows: rows as usize, columns: columns as usize })
}

pub fn tile_count(count: usize) -> String {
    format!("{count} tile{}", if count == 1 { "" } else { "s" })
}

pub fn board(term: &Term) -> Result<Board> {
    let rows = list(term, "a board is a list of rows")?;
    let rows = rows
        .iter()
        .map(|row| list(row, "a board is a list of rows; nm_board/3 makes one from a flat list"));
    let rows = rows.collect::<Result<Vec<_>>>()?;
    let columns = rows.first().map_or(0, |row| row.len());
    if let Some(ragged) = rows.iter().position(|row| row.len() != columns) {
        let cause = format!(
            "row {} has {}, but row 1 has {columns}",
            ragged + 1,
            tile_count(rows[ragged].len())
        );
        return Err(Error::domain_error("board", term).because(cause));
    }
    board_of_tiles(shape(rows.len() as u64, columns as u64)?, rows.into_iter().flatten(), term)
}

/// There must be a tile for each cell of the shape. `whole` is the term to blame.
pub fn board_of_tiles<'a>(
    shape: BoardShape,
    tiles: impl Iterator<Item = &'a Term>,
    whole: &Term,
) -> Result<Board> {
    let bad = |cause: String| Error::domain_error("board", whole).because(cause);
    if shape.cells() == 0 {
        return Err(bad("a board has at least one cell".to_owned()));
    }
    let tiles = tiles.enumerate().map(|(cell, tile)| {
        let place = || {
            format!(
                "the tile in row {}, column {}",
                cell / shape.columns + 1,
                cell % shape.columns + 1
            )
        };
        Ok(u32::try_from(number(tile, 0, &place)?).unwrap_or(u32::MAX))
    });
    Board::new(shape, tiles.collect::<Result<_>>()?).map_err(|error| {
        bad(match error {
            BoardError::NoHole => "there is no hole; write it as 0".to_owned(),
            BoardError::Repeated { tile: 0, missing } => {
                format!("there are two holes, and tile {missing} is missing")
            }
            BoardError::Repeated { tile, missing } => {
                format!("tile {tile} is repeated, and tile {missing} is missing")
            }
            BoardError::OutOfRange { missing } => {
                format!(
                    "the tiles must be 0 to {}, but tile {missing} is missing",
                    shape.cells() - 1
                )
            }
        })
    })
}

pub fn goal(term: &Term, start: &Board) -> Result<Board> {
    let goal = board(term)?;
    if goal.shape() != start.shape() {
        let size = |board: &Board| format!("{}×{}", board.shape().rows, board.shape().columns);
        let cause = format!("the goal is {}, but the board is {}", size(&goal), size(start));
        return Err(Error::domain_error("goal_of_the_same_shape", term).because(cause));
    }
    Ok(goal)
}

pub fn board_term(board: &Board) -> Term {
    Term::list(board.tiles().chunks(board.shape().columns))
}

/// The options of `nm_solve/3`.
pub struct Request {
    pub goal: Board,
    pub options: TileOptions,
    /// The list as it was given.
    terms: Vec<Term>,
}

impl Request {
    /// Where an option is repeated, the first counts.
    pub fn new(term: &Term, start: &Board, threads: usize) -> Result<Request> {
        let terms = list(term, "the options are a list")?;
        let mut target = Board::ordered(start.shape());
        let mut options = TileOptions {
            method: TileMethod::IdaStar,
            heuristic: Heuristic::Auto,
            all: false,
            threads,
            max_length: None,
            trace: false,
        };
        let methods = [
            ("auto", TileMethod::IdaStar),
            ("idastar", TileMethod::IdaStar),
            ("astar", TileMethod::AStar),
            ("bfs", TileMethod::BreadthFirst),
            ("quick", TileMethod::Quick),
        ];
        let mut heuristics = vec![("auto", Heuristic::Auto), ("patterns", Heuristic::Patterns)];
        heuristics.extend(FORMULAS.map(|(name, formula)| (name, Heuristic::Formula(formula))));
        for option in terms.iter().rev() {
            let count = |value, least| {
                number(value, least, &|| format!("in the option {option}"))
                    .map(|count| count.min(u32::MAX.into()) as u32)
            };
            match option.as_compound() {
                Some(("goal", [value])) => target = goal(value, start)?,
                Some(("method", [value])) => options.method = choice(value, "method", &methods)?,
                Some(("heuristic", [value])) => {
                    options.heuristic = choice(value, "heuristic", &heuristics)?
                }
                Some(("solutions", [value])) => {
                    options.all = choice(value, "solutions", &[("first", false), ("all", true)])?
                }
                Some(("threads", [value])) => options.threads = count(value, 1)? as usize,
                Some(("max_length", [value])) => options.max_length = Some(count(value, 0)?),
                Some(("trace", [value])) => {
                    options.trace = choice(value, "boolean", &[("true", true), ("false", false)])?
                }
                Some(("expanded", [_])) => {}
                _ => {
                    return Err(Error::domain_error("nm_solve_option", option).because(
                        "the options are goal/1, method/1, heuristic/1, solutions/1, threads/1, \
                         max_length/1, trace/1 and expanded/1",
                    ));
                }
            }
        }
        if options.all && options.method == TileMethod::Quick {
            let error =
                Error::domain_error("nm_solve_option", Term::compound("solutions", ["all"]));
            return Err(error.because("method(quick) finds only one solution, and not a shortest"));
        }
        Ok(Request { goal: target, options, terms: terms.to_vec() })
    }

    /// A term that unifies with the list of options, and fills in each `expanded/1`.
    pub fn reply(&self, expanded: u64) -> Term {
        Term::list(self.terms.iter().map(|option| match option.as_compound() {
            Some(("expanded", _)) => Term::compound("expanded", [expanded]),
            _ => option.clone(),
        }))
    }
}
