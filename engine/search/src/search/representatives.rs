//! Lets states with the same key count as one: the first that is met stands for all of them.

use super::Store;
use crate::host::{SearchHost, SearchResult};

pub struct Representatives {
    /// Each with the number of its state.
    keys: Store<u32>,
    states: Store<()>,
}

impl Representatives {
    pub fn new(host: &dyn SearchHost) -> Representatives {
        Representatives { keys: Store::new(host), states: Store::new(host) }
    }

    /// As [`Representatives::of`], but it adds nothing.
    pub fn find<'a>(&'a self, bytes: &'a [u8], key_end: usize) -> Option<&'a [u8]> {
        match bytes.split_at(key_end) {
            ([], state) => Some(state),
            (key, _) => Some(self.states.get(*self.keys.peek(self.keys.find(key)?))),
        }
    }

    /// `bytes` are a key and, from `key_end` on, its state. With no key, a state stands for itself.
    pub fn of<'a>(&'a mut self, bytes: &'a [u8], key_end: usize) -> SearchResult<&'a [u8]> {
        let (key, state) = bytes.split_at(key_end);
        if key.is_empty() {
            return Ok(state);
        }
        let number = match self.keys.find(key) {
            Some(number) => number,
            None => self.keys.intern(key, self.states.intern(state, ())?)?,
        };
        Ok(self.states.get(*self.keys.value(number)))
    }
}
