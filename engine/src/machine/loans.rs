//! The data that a host lends to a query. The machine has it only while that query runs.

use std::any::Any;
use std::ptr::NonNull;

use super::Machine;

pub type Loan = dyn Any + Send;

#[derive(Default)]
pub(super) struct Loans(Vec<NonNull<Loan>>);

impl Machine {
    pub fn borrowing<T>(
        &mut self,
        loans: &mut [&mut Loan],
        run: impl FnOnce(&mut Machine) -> T,
    ) -> T {
        struct Borrower<'a>(&'a mut Machine);
        impl Drop for Borrower<'_> {
            fn drop(&mut self) {
                self.0.loans.0.clear();
            }
        }
        let borrower = Borrower(self);
        borrower.0.loans.0.extend(loans.iter_mut().map(|loan| NonNull::from(&mut **loan)));
        run(borrower.0)
    }

    /// The last loan of this type.
    pub fn loan<T: Any>(&mut self) -> Option<&mut T> {
        // SAFETY: `borrowing` holds each loan for as long as its pointer is here, and the result
        // borrows the machine, so there is only one at a time.
        self.loans.0.iter_mut().rev().find_map(|loan| unsafe { loan.as_mut() }.downcast_mut())
    }
}
