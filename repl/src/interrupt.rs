//! Stopping the running goal from outside it: for Ctrl-C, or because nobody reads its output.

use std::sync::OnceLock;

use oxylog::{CancelHandle, Engine};

static CANCEL: OnceLock<CancelHandle> = OnceLock::new();

pub fn connect(engine: &Engine, is_interactive: bool) {
    CANCEL.set(engine.cancel_handle()).ok();
    if is_interactive {
        ctrlc::set_handler(cancel).ok();
    }
}

pub fn cancel() {
    CANCEL.get().into_iter().for_each(CancelHandle::cancel);
}
