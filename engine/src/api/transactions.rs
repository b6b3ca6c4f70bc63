//! Changes to the clauses that the host can take back.

use super::{Engine, Result};

/// Undoes its transaction, unless that has been committed, also when a panic drops it.
struct Transaction<'a> {
    engine: &'a mut Engine,
    depth: usize,
}

impl Transaction<'_> {
    fn begin(engine: &mut Engine) -> Transaction<'_> {
        engine.machine.end_leaked_query();
        Transaction { depth: engine.machine.program.begin_transaction(), engine }
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        self.engine.machine.end_leaked_query();
        self.engine.machine.roll_back(self.depth);
    }
}

impl Engine {
    /// Keeps the closure's changes to the clauses if it gives `Ok`, and undoes them if it gives `Err`
    /// or panics. The cost is in proportion to the changes. Transactions nest.
    ///
    /// ```
    /// let mut engine = oxylog::Engine::new();
    /// engine.add_facts("stock", [("tea", 3)])?;
    /// let sale = engine.transaction(|engine| engine.run("retract(stock(tea, N)), N >= five"));
    /// assert!(sale.is_err() && engine.run("stock(tea, 3)")?);
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn transaction<T>(&mut self, change: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
        let open = Transaction::begin(self);
        let value = change(open.engine)?;
        open.engine.machine.end_leaked_query();
        open.engine.machine.program.commit(open.depth);
        Ok(value)
    }

    /// As [`Engine::transaction`], but always undoes the changes.
    pub fn snapshot<T>(&mut self, suppose: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
        let open = Transaction::begin(self);
        suppose(open.engine)
    }
}
