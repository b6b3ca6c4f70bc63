//! What clones of an engine share until one of them changes it.

use std::ops::Deref;
use std::sync::Arc;

/// A value that can be copied a part at a time.
pub trait Resumable: Clone + Default {
    /// Copies what it still lacks of the original, with checkpoints.
    fn resume_copy(&mut self, original: &Self);
}

#[derive(Default)]
pub struct Shared<T> {
    value: Arc<T>,
    /// A copy that was stopped. Keeping it lets short queries finish it between them.
    copy: Option<Box<T>>,
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Shared<T> {
        Shared { value: Arc::new(value), copy: None }
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Shared<T> {
        Shared { value: self.value.clone(), copy: None }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Resumable> Shared<T> {
    /// Takes a copy if another engine has the value too. This may be stopped.
    #[inline]
    pub fn unshare(&mut self) {
        if Arc::strong_count(&self.value) > 1 || self.copy.is_some() {
            self.copy();
        }
    }

    #[cold]
    fn copy(&mut self) {
        let copy = self.copy.get_or_insert_default();
        copy.resume_copy(&self.value);
        *self = std::mem::take(&mut **copy).into();
    }

    /// After [`Shared::unshare`], this cannot be stopped.
    #[inline]
    pub fn get_mut(&mut self) -> &mut T {
        self.unshare();
        Arc::make_mut(&mut self.value)
    }
}
