//! What embedding costs, beside the `scryer-prolog` crate.
//!
//!     cargo run --release --manifest-path tests/benchmarks/embedding/Cargo.toml

use std::hint::black_box;
use std::time::Instant;

use oxylog::{Engine, Prepared};
use scryer_prolog::{LeafAnswer, Machine, MachineBuilder};

const RULES: &str = "
parent(tom, bob). parent(bob, ann). parent(bob, pat).
grandparent(X, Z) :- parent(X, Y), parent(Y, Z).
";

fn oxylog() -> (Engine, Prepared) {
    let mut engine = Engine::new();
    engine.consult_str(RULES).unwrap();
    let query = engine.prepare("grandparent(Who, Child)").unwrap();
    (engine, query)
}

fn ask_oxylog((engine, query): &mut (Engine, Prepared)) {
    let answer = engine.query_prepared(query).unwrap().bind("Who", "tom").first().unwrap().unwrap();
    assert_eq!(answer.get::<String>("Child").unwrap(), "ann");
}

fn scryer() -> Machine {
    let mut machine = MachineBuilder::default().build();
    machine.consult_module_string("user", RULES);
    machine
}

/// Scryer has no prepared queries, and takes its parameters as text.
fn ask_scryer(machine: &mut Machine) {
    let answers: Vec<_> = machine.run_query("once(grandparent(tom, Child)).").collect();
    assert!(matches!(answers[0], Ok(LeafAnswer::LeafAnswer { .. })));
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Runs a second, the best of five rounds.
fn rate(count: u32, mut work: impl FnMut()) -> f64 {
    (0..5).map(|_| f64::from(count) / seconds(|| (0..count).for_each(|_| work()))).fold(0.0, f64::max)
}

fn resident_bytes() -> Option<usize> {
    let pages: usize = std::fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse().ok()?;
    Some(pages * 4096)
}

fn main() {
    let first = [seconds(|| ask_oxylog(&mut oxylog())), seconds(|| ask_scryer(&mut scryer()))];
    let later = [1.0 / rate(200, || ask_oxylog(&mut oxylog())), 1.0 / rate(1, || ask_scryer(&mut scryer()))];
    for (name, [ours, theirs]) in [("first engine", first), ("later engines", later)] {
        println!("{name}, to the first answer: {:.3} ms; Scryer {:.0} ms; 1/{:.0}", ours * 1e3, theirs * 1e3, theirs / ours);
    }

    let (mut engine, mut machine) = (oxylog(), scryer());
    let (ours, theirs) = (rate(200_000, || ask_oxylog(&mut engine)), rate(2000, || ask_scryer(&mut machine)));
    println!("queries a second: {ours:.0}; Scryer {theirs:.0}; {:.0}x", ours / theirs);

    let on_threads = |count: u32| {
        let work = |mut engine| move || (0..400_000).for_each(|_| ask_oxylog(&mut engine));
        rate(1, || std::thread::scope(|scope| (0..count).for_each(|_| _ = scope.spawn(work(engine.clone()))))) * f64::from(count)
    };
    println!("two threads: {:.2}x one", on_threads(2) / on_threads(1));

    let mut endless = Engine::new().into_query("repeat, fail");
    println!("a pause: {:.0} ns", 1e9 / rate(200_000, || _ = endless.step(1).unwrap()));

    let mut large = Engine::new();
    large.add_facts("pair", (0..1_000_000).map(|key| (key, key))).unwrap();
    let add_one = || large.snapshot(|engine| engine.add_facts("pair", [(-1, -1)])).unwrap();
    println!("adding a fact to a million, and undoing it: {:.2} us", 1e6 / rate(20_000, add_one));

    let before = resident_bytes();
    let mut idle: Vec<_> = (0..2000).map(|_| oxylog()).collect();
    idle.iter_mut().for_each(ask_oxylog);
    if let (Some(before), Some(after)) = (before, resident_bytes()) {
        println!("an idle engine: {} KB resident", after.saturating_sub(before) / black_box(idle).len() / 1000);
    }
}
