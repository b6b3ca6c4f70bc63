//! The host's own values as terms.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Error, FromTerm, HostValue, Result, Term};

/// A Rust value that passes through Prolog whole. There it is an atom that no text can name, and
/// that equals only itself. It is dropped when neither the host nor an engine holds it.
///
/// ```
/// use oxylog::{Engine, Opaque};
///
/// struct Account { balance: i64 }
/// let mut engine = Engine::new();
/// engine.register("balance", |account: Opaque<Account>| account.balance)?;
/// let query = engine.query("balance(Account, 12)")?;
/// assert!(query.bind("Account", Opaque::new(Account { balance: 12 })).first()?.is_some());
/// # Ok::<(), oxylog::Error>(())
/// ```
pub struct Opaque<T: ?Sized = dyn Any + Send + Sync>(pub(super) (u64, Arc<T>));

impl<T: Any + Send + Sync> Opaque<T> {
    /// Wraps a value.
    pub fn new(value: T) -> Opaque<T> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Opaque((MADE.fetch_add(1, Ordering::Relaxed), Arc::new(value)))
    }
}

impl<T: ?Sized> Clone for Opaque<T> {
    fn clone(&self) -> Opaque<T> {
        Opaque(self.0.clone())
    }
}

impl<T: ?Sized> std::ops::Deref for Opaque<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.1
    }
}

impl<T: ?Sized> std::fmt::Debug for Opaque<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "<opaque>({})", self.0.0)
    }
}

// A term is safe to unwind through, whatever it holds.
impl UnwindSafe for Opaque {}
impl RefUnwindSafe for Opaque {}

impl<T: Any + Send + Sync> From<Opaque<T>> for Term {
    fn from(Opaque((number, value)): Opaque<T>) -> Term {
        Term::Opaque(Opaque((number, value)))
    }
}

impl<T: Any + Send + Sync> FromTerm for Opaque<T> {
    fn from_term(term: &Term) -> Result<Opaque<T>> {
        if let Term::Opaque(Opaque((number, value))) = term
            && let Ok(value) = value.clone().downcast()
        {
            return Ok(Opaque((*number, value)));
        }
        Err(Error::type_error(std::any::type_name::<T>(), term))
    }
}

impl<T: Any + Send + Sync> HostValue for Opaque<T> {
    fn into_outcome(self) -> Result<Option<Term>> {
        Ok(Some(self.into()))
    }
}
