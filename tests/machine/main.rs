//! The compiler, the machine and the collector, under programs that try to break them.

mod boundary;
mod database;
mod endurance;
mod every_builtin;
mod faults;
mod fuzzing;
mod generated;
mod reference;
mod shapes;
mod short_cuts;
mod slots;
mod terms;
#[cfg(feature = "jit")]
mod tiers;
mod wakeups;

use oxylog::Engine;

/// Every answer as the top level shows it, and then the error if there is one.
fn answers(engine: &mut Engine, goal: &str) -> Vec<String> {
    let mut query = engine.query(goal).unwrap();
    let mut shown = Vec::new();
    loop {
        match query.advance() {
            Ok(true) => shown.push(query.show(None).unwrap()),
            Ok(false) => return shown,
            Err(error) => return [shown, vec![error.to_string()]].concat(),
        }
    }
}

/// Compiles each predicate to machine code at its first call.
const NATIVE: &str = "set_prolog_flag(jit, always)";
const STRESS: &str = "set_prolog_flag(gc_stress, true)";
const NATIVE_STRESS: &str = "set_prolog_flag(jit, always), set_prolog_flag(gc_stress, true)";

/// Engines with the program loaded: as usual, not optimised, collecting at every call, and native.
fn variants(program: &str) -> [Engine; 4] {
    ["true", "set_prolog_flag(optimise, false)", STRESS, NATIVE].map(|setting| {
        let mut engine = Engine::new();
        engine.consult_str(program).unwrap();
        assert!(engine.run(setting).unwrap());
        engine
    })
}

/// A number that the environment may raise, for a longer run.
fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

/// Prints its text if a panic drops it, to tell which of many cases failed.
struct Case(String);

impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

/// A seeded generator, so that a failure can be repeated.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}
