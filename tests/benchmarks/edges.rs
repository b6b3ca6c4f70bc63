//! Times tabled reachability over a million edges that are added from Rust.

use std::time::Instant;

use oxylog::{Engine, Result};

const EDGES: i64 = 1_000_000;
const RULES: &str = "
    :- dynamic edge/2.
    :- table reach/2.
    reach(X, Y) :- reach(X, Z), edge(Z, Y).
    reach(X, Y) :- edge(X, Y).";

/// The seconds to add the edges, and then to count the nodes that node 0 reaches.
fn run(edge: fn(i64) -> (i64, i64)) -> Result<(f64, f64, i64)> {
    let mut engine = Engine::new();
    engine.consult_str(RULES)?;
    let start = Instant::now();
    engine.add_facts("edge", (0..EDGES).map(edge))?;
    let added = start.elapsed().as_secs_f64();
    let answer = engine.query("aggregate_all(count, reach(0, _), N)")?.next();
    let count = answer.expect("a count has an answer")?.get("N")?;
    Ok((added, start.elapsed().as_secs_f64() - added, count))
}

fn main() -> Result<()> {
    let chain: fn(i64) -> (i64, i64) = |n| (n, n + 1);
    let scattered: fn(i64) -> (i64, i64) = |n| (n / 2, (n * n / 7 + 7919 * n + 1) % (EDGES / 2));
    for (name, edge) in [("chain", chain), ("scattered", scattered)] {
        let (adding, solving, count) = run(edge)?;
        let total = adding + solving;
        println!("{name:10} {adding:.3} s + {solving:.3} s = {total:.3} s, {count} nodes");
    }
    Ok(())
}
