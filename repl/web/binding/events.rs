//! What the engine tells JavaScript while it runs, as JSON, and the keys that it is given.

use std::cell::{Cell, RefCell};
use std::io;
use std::task::Poll;

use oxylog::{CancelHandle, Diagnostic, Severity};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ hear(event: string): boolean }")]
    pub type Listener;

    /// Gives false to stop the query. That is the only way to stop a native search, which cannot pause
    /// without a thread.
    #[wasm_bindgen(method)]
    fn hear(this: &Listener, event: &str) -> bool;
}

thread_local! {
    static RUNNING: RefCell<Option<(Listener, CancelHandle)>> = const { RefCell::new(None) };
    static WANTS_KEY: Cell<bool> = const { Cell::new(false) };
    static KEY: Cell<Option<i32>> = const { Cell::new(None) };
}

pub fn heard_by<T>(listener: Listener, cancel: CancelHandle, work: impl FnOnce() -> T) -> T {
    RUNNING.set(Some((listener, cancel)));
    let result = work();
    RUNNING.set(None);
    result
}

pub fn send(event: Value) {
    RUNNING.with_borrow(|running| match running {
        Some((listener, cancel)) if !listener.hear(&event.to_string()) => cancel.cancel(),
        _ => {}
    });
}

pub fn diagnostic(diagnostic: &Diagnostic) {
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "info",
    };
    let place = diagnostic.location.as_ref();
    let place = place.map(|at| json!({ "file": at.file, "line": at.line, "column": at.column }));
    send(json!({
        "kind": "diagnostic",
        "severity": severity,
        "text": diagnostic.to_string(),
        "message": diagnostic.message,
        "help": diagnostic.help,
        "place": place,
    }));
}

/// An output stream, by the kind of its events. The engine writes whole characters.
pub struct Stream(pub &'static str);

impl io::Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        send(json!({ "kind": self.0, "text": String::from_utf8_lossy(bytes) }));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The next key that is pressed.
pub fn key() -> impl Future<Output = i32> {
    KEY.set(None);
    std::future::poll_fn(|_| {
        WANTS_KEY.set(KEY.get().is_none());
        KEY.take().map_or(Poll::Pending, Poll::Ready)
    })
}

pub fn press(code: i32) {
    KEY.set(Some(code));
}

pub fn wants_key() -> bool {
    WANTS_KEY.take()
}
