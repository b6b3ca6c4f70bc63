//! A game loop that finds each hint within a budget for each frame. The host owns the maze; the
//! rules only say how to move.
//!
//!     cargo run -p oxylog --example game_hint

use oxylog::{Engine, Prepared, Query, Result, Step};

/// The inferences that a frame can spare.
const BUDGET: u64 = 200;

const MAZE: [&str; 5] = [
    "##########", //
    "#@#   #k##",
    "# # # # ##",
    "#   #   D*",
    "##########",
];

/// A state is `at(X, Y, HasKey)`. The door needs the key.
const RULES: &str = "
    step(north, 0, -1).  step(south, 0, 1).  step(west, -1, 0).  step(east, 1, 0).

    walk(Direction, at(X0, Y0, Key0), at(X, Y, Key)) :-
        step(Direction, DX, DY),
        X is X0 + DX,
        Y is Y0 + DY,
        tile(X, Y, Tile),
        enter(Tile, Key0, Key).

    enter(k, _, true).
    enter('D', true, true).
    enter(Tile, Key, Key) :- memberchk(Tile, [' ', @, *]).

    escaped(at(X, Y, _)) :- tile(X, Y, *).

    hint(X, Y, Key, Direction, Remaining) :-
        puzzle_search(walk, at(X, Y, Key), escaped, [Direction|Rest], []),
        length(Rest, Remaining).
";

fn tile(x: i32, y: i32) -> Option<char> {
    MAZE.get(usize::try_from(y).ok()?)?.chars().nth(usize::try_from(x).ok()?)
}

struct Player {
    x: i32,
    y: i32,
    has_key: bool,
}

impl Player {
    fn walk(&mut self, direction: &str) {
        match direction {
            "north" => self.y -= 1,
            "south" => self.y += 1,
            "west" => self.x -= 1,
            _ => self.x += 1,
        }
        self.has_key |= tile(self.x, self.y) == Some('k');
    }
}

struct Game {
    player: Player,
    hint: Prepared,
    /// The search for the next hint, which owns the engine between frames.
    search: Query<'static>,
}

impl Game {
    fn new(engine: Engine, hint: Prepared, player: Player) -> Game {
        let search = engine.into_query_prepared(&hint);
        let search = search.bind("X", player.x).bind("Y", player.y).bind("Key", player.has_key);
        Game { player, hint, search }
    }

    /// The player follows each hint as soon as it is there.
    fn frame(mut self, number: u32) -> Result<Game> {
        let answer = match self.search.step(BUDGET)? {
            Step::Answer(answer) => answer,
            Step::Paused => return Ok(self),
            _ => panic!("the maze has a way out"),
        };
        let (direction, more): (String, usize) =
            (answer.get("Direction")?, answer.get("Remaining")?);
        println!("Frame {number}: go {direction}; {more} more after that.");
        self.player.walk(&direction);
        let engine = self.search.into_engine().expect("the query owns it");
        Ok(Game::new(engine, self.hint, self.player))
    }
}

fn main() -> Result<()> {
    let mut engine = Engine::new();
    engine.register("tile", tile)?;
    engine.load("maze", RULES)?;
    let hint =
        engine.prepare("hint(X, Y, Key, Direction, Remaining)")?.inputs(["X", "Y", "Key"])?;

    let mut game = Game::new(engine, hint, Player { x: 1, y: 1, has_key: false });
    let mut frames = 0;
    while tile(game.player.x, game.player.y) != Some('*') {
        frames += 1;
        game = game.frame(frames)?;
    }
    println!("Escaped after {frames} frames.");
    Ok(())
}
