//! What a walk notes of the variables and compound terms that it meets.

use super::Map;

/// Neighbours on the heap share an entry. That keeps the table small, and a walk in the processor's cache.
const NEIGHBOURS: usize = 16;

/// A value for each address, which starts as the default. A list has the address of its head, so
/// variables and compound terms need notes of their own.
#[derive(Default)]
pub struct Notes<T>(Map<usize, Box<[T; NEIGHBOURS]>>);

impl<T: Copy + Default> Notes<T> {
    #[inline]
    pub fn get(&self, address: usize) -> T {
        self.0.get(&(address / NEIGHBOURS)).map_or(T::default(), |near| near[address % NEIGHBOURS])
    }

    #[inline]
    pub fn at(&mut self, address: usize) -> &mut T {
        &mut self.0.entry(address / NEIGHBOURS).or_default()[address % NEIGHBOURS]
    }
}
