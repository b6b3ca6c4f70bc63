//! A host and a seeded generator for the unit tests of the searches.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::host::{Memory, SearchHost, SearchResult, Stop};

pub struct Account {
    limit: usize,
    pub used: AtomicUsize,
}

impl Memory for Account {
    fn reserve(&self, bytes: usize) -> bool {
        let within = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= self.limit);
        self.used.fetch_update(Relaxed, Relaxed, within).is_ok()
    }

    fn release(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    fn available(&self) -> usize {
        self.limit - self.used.load(Relaxed)
    }
}

pub struct TestHost {
    pub account: Arc<Account>,
    pub folder: Option<PathBuf>,
    /// The search is interrupted when this runs out.
    pub polls_left: u64,
    pub lines: Vec<String>,
}

impl TestHost {
    pub fn with_memory(limit: usize) -> TestHost {
        let account = Arc::new(Account { limit, used: AtomicUsize::new(0) });
        TestHost { account, folder: None, polls_left: u64::MAX, lines: Vec::new() }
    }

    pub fn new() -> TestHost {
        TestHost::with_memory(64 << 20)
    }
}

impl SearchHost for TestHost {
    fn poll(&mut self, _: &dyn Fn() -> String) -> SearchResult<()> {
        self.polls_left = self.polls_left.checked_sub(1).ok_or(Stop::Interrupted)?;
        Ok(())
    }

    fn trace(&mut self, line: &str) {
        self.lines.push(line.to_owned());
    }

    fn memory(&self) -> Arc<dyn Memory> {
        self.account.clone()
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        self.folder.clone()
    }
}

/// Returns a function that draws a number below its argument.
pub fn seeded(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    }
}
