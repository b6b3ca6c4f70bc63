//! The Rust interface, as a host uses it.

mod engines;
mod errors;
mod host_predicates;
#[cfg(feature = "json")]
mod json;
mod limits;
mod loads;
mod loans;
mod memory;
mod queries;
mod sandbox;
#[cfg(feature = "serde")]
mod serde_round_trips;
#[cfg(feature = "serde")]
mod serde_values;
mod slices;
mod streams;
mod tables;
mod tabling;
mod transactions;
mod values;

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use oxylog::{Engine, FromTerm};

/// The value of `X` in every answer.
fn all<T: FromTerm>(engine: &mut Engine, goal: &str) -> Vec<T> {
    engine.query(goal).unwrap().map(|answer| answer.unwrap().get("X").unwrap()).collect()
}

/// The formal term of the error that the goal throws.
fn formal(engine: &mut Engine, goal: &str) -> String {
    let error = engine.run(goal).unwrap_err();
    error.term().and_then(|ball| ball.as_compound()).expect("an exception").1[0].to_string()
}

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Captured {
    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
