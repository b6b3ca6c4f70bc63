//! The predicates of `library(nm_puzzle)`, written as a host's would be.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use super::boards::{self, Request, board_term};
use super::link::Link;
use super::pausable::Pausable;
use crate::{Call, Error, Result, Term};
use oxylog_search::host::{SearchHost, SearchResult};
use oxylog_search::tiles::{
    Board, BoardShape, KeptTables, Move, Solutions, TileOptions, TilePosition,
};

type TilePredicate = Box<dyn Fn(&mut Call) -> Result<bool> + Send + Sync>;

/// What one move of an answer takes while it becomes a term.
const MOVE_BYTES: usize = 64;

pub fn predicates() -> [(&'static str, usize, TilePredicate); 12] {
    let kept_tables = Arc::new(KeptTables::default());
    let solver = |with_options: bool| -> TilePredicate {
        let kept_tables = kept_tables.clone();
        Box::new(move |call| solve(call, with_options, &kept_tables))
    };
    [
        ("nm_board", 3, Box::new(convert)),
        (
            "nm_goal",
            3,
            Box::new(|call| shape(call).and_then(|shape| give(call, 2, &Board::ordered(shape)))),
        ),
        ("nm_move", 3, Box::new(moves)),
        ("nm_heuristic", 4, Box::new(estimate)),
        ("nm_solvable", 1, Box::new(|call| solvable(call, false))),
        ("nm_solvable", 2, Box::new(|call| solvable(call, true))),
        ("nm_solve", 2, solver(false)),
        ("nm_solve", 3, solver(true)),
        ("nm_scramble", 3, Box::new(scramble)),
        ("nm_random", 3, Box::new(random)),
        (
            "nm_show",
            1,
            Box::new(|call| {
                board(call, 0).and_then(|board| call.write(&drawing(&board))).map(|()| true)
            }),
        ),
        ("nm_play", 2, Box::new(play)),
    ]
}

fn board(call: &mut Call, index: usize) -> Result<Board> {
    boards::board(&call.get(index)?)
}

fn give(call: &mut Call, index: usize, board: &Board) -> Result<bool> {
    call.set(index, board_term(board));
    Ok(true)
}

fn shape(call: &mut Call) -> Result<BoardShape> {
    let rows = boards::number(&call.get(0)?, 1, &|| "the number of rows".to_owned())?;
    let columns = boards::number(&call.get(1)?, 1, &|| "the number of columns".to_owned())?;
    boards::shape(rows, columns)
}

/// Draws numbers below a bound. The bounds are so small that the bias is below 2^-48.
fn dice<'a>(call: &'a mut Call) -> impl FnMut(usize) -> usize + 'a {
    move |bound| ((u128::from(call.random()) * bound as u128) >> 64) as usize
}

fn convert(call: &mut Call) -> Result<bool> {
    let (tiles, rows): (Term, Term) = (call.get(1)?, call.get(2)?);
    let is_whole =
        |tiles: &Term| tiles.as_list().is_some_and(|tiles| !tiles.iter().any(Term::is_variable));
    if !is_whole(&tiles) && !rows.is_variable() {
        let board = boards::board(&rows)?;
        call.set(0, board.shape().columns);
        call.set(1, board.tiles());
        return Ok(true);
    }
    let count = boards::list(&tiles, "give the tiles or the board")?.len();
    if !call.is_bound(0) {
        return cut_into_rows(call, 1, true);
    }
    let columns = boards::number(&call.get(0)?, 1, &|| "the number of columns".to_owned())?;
    if !(count as u64).is_multiple_of(columns) {
        let cause = format!("{} cannot fill rows of {columns}", boards::tile_count(count));
        return Err(Error::domain_error("board", tiles).because(cause));
    }
    cut_into_rows(call, columns as usize, false)
}

/// With `wider`, backtracking tries each further number of columns that fits.
fn cut_into_rows(call: &mut Call, columns: usize, wider: bool) -> Result<bool> {
    let whole: Term = call.get(1)?;
    let tiles = whole.as_list().unwrap_or_default();
    let shape = boards::shape((tiles.len() / columns) as u64, columns as u64)?;
    let board = boards::board_of_tiles(shape, tiles.iter(), &whole)?;
    if wider
        && let Some(next) =
            (columns + 1..=tiles.len()).find(|&next| tiles.len().is_multiple_of(next))
    {
        call.retry(move |call| cut_into_rows(call, next, true));
    }
    call.set(0, columns);
    give(call, 2, &board)
}

fn moves(call: &mut Call) -> Result<bool> {
    let wanted = if call.is_bound(0) { Some(boards::direction(&call.get(0)?)?) } else { None };
    let board = board(call, 1)?;
    let directions = Move::ALL
        .into_iter()
        .rev()
        .filter(|&direction| wanted.is_none_or(|wanted| wanted == direction));
    let results = directions.filter_map(|direction| {
        let mut next = board.clone();
        next.slide(direction).then_some((direction, next))
    });
    next_move(call, results.collect())
}

fn next_move(call: &mut Call, mut results: Vec<(Move, Board)>) -> Result<bool> {
    let Some((direction, next)) = results.pop() else { return Ok(false) };
    if !results.is_empty() {
        call.retry(move |call| next_move(call, results));
    }
    call.set(0, direction.name());
    give(call, 2, &next)
}

fn estimate(call: &mut Call) -> Result<bool> {
    let formula = boards::choice(&call.get(0)?, "heuristic", &boards::FORMULAS)?;
    let board = board(call, 1)?;
    let goal = boards::goal(&call.get(2)?, &board)?;
    call.set(3, formula.estimate(&TilePosition::new(&board, &goal)));
    Ok(true)
}

fn solvable(call: &mut Call, with_goal: bool) -> Result<bool> {
    let board = board(call, 0)?;
    let goal = if with_goal {
        boards::goal(&call.get(1)?, &board)?
    } else {
        Board::ordered(board.shape())
    };
    Ok(TilePosition::new(&board, &goal).is_solvable())
}

struct TileSearch {
    position: TilePosition,
    options: TileOptions,
    kept_tables: Arc<KeptTables>,
    solutions: Option<Solutions>,
}

/// A solution, and how many nodes have been expanded.
type Found = Option<(Vec<Move>, u64)>;

impl TileSearch {
    fn next(&mut self, host: &mut dyn SearchHost) -> SearchResult<Found> {
        let solutions = match &mut self.solutions {
            Some(solutions) => solutions,
            unset => unset.insert(Solutions::find(
                &self.position,
                &self.options,
                &self.kept_tables,
                host,
            )?),
        };
        Ok(solutions.next(host)?.map(|moves| (moves, solutions.expanded)))
    }
}

fn solve(call: &mut Call, with_options: bool, kept_tables: &Arc<KeptTables>) -> Result<bool> {
    let board = board(call, 0)?;
    let options = if with_options { call.get(2)? } else { Term::atom("[]") };
    let request = Request::new(&options, &board, call.threads())?;
    let search = TileSearch {
        position: TilePosition::new(&board, &request.goal),
        options: request.options,
        kept_tables: kept_tables.clone(),
        solutions: None,
    };
    let search = Pausable::new(Link::new(call.machine), search, TileSearch::next);
    next_solution(call, search, with_options.then_some(request))
}

fn next_solution(
    call: &mut Call,
    mut search: Pausable<TileSearch, Found>,
    request: Option<Request>,
) -> Result<bool> {
    let Some(found) = call.attempt(|machine| search.advance(machine))? else {
        call.retry(move |call| next_solution(call, search, request));
        return Ok(false);
    };
    search.link.clear_progress();
    let Some((moves, expanded)) = found else { return Ok(false) };
    let _room = call.reserve(moves.len() * MOVE_BYTES)?;
    let names = Move::ALL.map(|direction| Term::atom(direction.name()));
    call.set(1, Term::list(moves.iter().map(|&direction| &names[direction as usize])));
    if let Some(request) = request {
        call.set(2, request.reply(expanded));
        if request.options.all {
            call.retry(move |call| next_solution(call, search, Some(request)));
        }
    }
    Ok(true)
}

fn scramble(call: &mut Call) -> Result<bool> {
    let mut board = board(call, 0)?;
    let count = boards::number(&call.get(1)?, 0, &|| "the number of moves".to_owned())?;
    let mut previous = None;
    for made in 0..count {
        if made % 4096 == 0 {
            call.check()?;
        }
        previous = board.wander(previous, &mut dice(call));
    }
    give(call, 2, &board)
}

fn random(call: &mut Call) -> Result<bool> {
    let board = Board::random(shape(call)?, &mut dice(call));
    give(call, 2, &board)
}

fn drawing(board: &Board) -> String {
    let width = (board.tiles().len() - 1).to_string().len();
    let mut text = String::new();
    for row in board.tiles().chunks(board.shape().columns) {
        for &tile in row {
            let _ = if tile == 0 {
                write!(text, "{:>width$} ", '.')
            } else {
                write!(text, "{tile:width$} ")
            };
        }
        text.pop();
        text.push('\n');
    }
    text
}

fn play(call: &mut Call) -> Result<bool> {
    let mut board = board(call, 0)?;
    let term: Term = call.get(1)?;
    let moves = boards::list(&term, "the moves are a list")?
        .iter()
        .map(boards::direction)
        .collect::<Result<Vec<_>>>()?;
    let mut trial = board.clone();
    if let Some(index) = moves.iter().position(|&direction| !trial.slide(direction)) {
        let cause = format!("move {} would take the hole off the board", index + 1);
        return Err(Error::domain_error("possible_move", moves[index].name()).because(cause));
    }
    let delay = Duration::from_secs_f64((20.0 / moves.len() as f64).min(0.25));
    call.write(&format!("start\n{}", drawing(&board)))?;
    for (index, &direction) in moves.iter().enumerate() {
        board.slide(direction);
        if call.is_terminal() {
            call.sleep(delay)?;
            call.write(&format!("\x1b[{}A\x1b[J", board.shape().rows + 1))?;
        } else {
            call.check()?;
            call.write("\n")?;
        }
        call.write(&format!(
            "{} of {}: {}\n{}",
            index + 1,
            moves.len(),
            direction.name(),
            drawing(&board)
        ))?;
    }
    Ok(true)
}
