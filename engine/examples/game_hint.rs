//! A game that asks Prolog for a hint. The host owns the maze; the rules only say how to move.
//!
//!     cargo run -p oxylog --example game_hint

use std::time::Duration;

use oxylog::Engine;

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

fn main() -> oxylog::Result<()> {
    // A hint that takes too long must not freeze the game.
    let mut engine = Engine::builder().timeout(Duration::from_secs(2)).build();
    engine.register("tile", tile)?;
    engine.consult_str(RULES)?;
    let hint = engine.prepare("hint(X, Y, Key, Direction, Remaining)")?;

    let (mut x, mut y, mut has_key) = (1, 1, false);
    while let Some(answer) =
        engine.query_prepared(&hint)?.bind("X", x).bind("Y", y).bind("Key", has_key).first()?
    {
        let direction: String = answer.get("Direction")?;
        println!(
            "At ({x}, {y}): go {direction}; {} more after that.",
            answer.get::<usize>("Remaining")?
        );
        match direction.as_str() {
            "north" => y -= 1,
            "south" => y += 1,
            "west" => x -= 1,
            _ => x += 1,
        }
        has_key |= tile(x, y) == Some('k');
    }
    assert_eq!(tile(x, y), Some('*'), "the hints lead out of the maze");
    println!("Escaped at ({x}, {y}).");
    Ok(())
}
