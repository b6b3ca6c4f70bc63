//! Running a query a slice at a time: by hand, or as a future.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use super::host::answer;
use super::{Answer, Call, Engine, Error, HostFunction, HostValue, Query, Result, Term};

/// The inferences that a future makes before it lets other tasks run.
const ASYNC_SLICE: u64 = 20_000;

/// What one slice of a query came to.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum Step {
    /// The next answer.
    Answer(Answer),
    /// The slice is over, or an async predicate is not ready.
    Paused,
    /// There are no more answers.
    Done,
}

impl Query<'_> {
    /// Runs until the next answer, or for about this many inferences. The limits count across slices.
    ///
    /// ```
    /// use oxylog::{Engine, Step};
    ///
    /// let mut engine = Engine::new();
    /// let mut query = engine.query("aggregate_all(count, between(1, 5000, _), N)")?;
    /// assert_eq!(query.step(1000)?, Step::Paused);
    /// assert!(matches!(query.step(1_000_000)?, Step::Answer(_)));
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn step(&mut self, inferences: u64) -> Result<Step> {
        self.slice(inferences, Waker::noop())
    }

    fn slice(&mut self, inferences: u64, waker: &Waker) -> Result<Step> {
        Ok(match self.run(Some((inferences, waker)))? {
            Some(true) => Step::Answer(self.latest_answer()?),
            Some(false) => Step::Done,
            None => Step::Paused,
        })
    }

    /// The next answer, on any executor. Dropping the future before it is ready cancels the query.
    pub fn next_async(&mut self) -> impl Future<Output = Option<Result<Answer>>> + Send {
        NextAnswer { query: self, is_ready: false }
    }
}

struct NextAnswer<'q, 'a> {
    query: &'q mut Query<'a>,
    is_ready: bool,
}

impl Future for NextAnswer<'_, '_> {
    type Output = Option<Result<Answer>>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        let outcome = match self.query.slice(ASYNC_SLICE, context.waker()) {
            Ok(Step::Paused) => {
                if !self.query.is_waiting() {
                    context.waker().wake_by_ref();
                }
                return Poll::Pending;
            }
            Ok(Step::Answer(answer)) => Some(Ok(answer)),
            Ok(Step::Done) => None,
            Err(error) => Some(Err(error)),
        };
        self.is_ready = true;
        Poll::Ready(outcome)
    }
}

impl Drop for NextAnswer<'_, '_> {
    fn drop(&mut self) {
        if !self.is_ready {
            self.query.cancel();
        }
    }
}

impl Engine {
    /// As [`Engine::register`], for a closure that gives a future. A query that calls the predicate
    /// must be run by [`Query::next_async`] or [`Query::step`].
    pub fn register_async<Inputs, F>(&mut self, name: &str, function: F) -> Result<()>
    where
        F: HostFunction<Inputs, Output: Future<Output: HostValue> + Send + 'static>,
    {
        let arity = F::INPUTS + usize::from(!<F::Output as Future>::Output::IS_TEST);
        let indicator = Term::compound("/", [Term::atom(name), Term::from(arity)]);
        self.register_raw(name, arity, move |call| {
            if call.machine.waker().is_none() {
                let parts = [Term::atom("call"), Term::atom("async_procedure"), indicator.clone()];
                let formal = Term::compound("permission_error", parts);
                let error = Error::formal(super::ErrorKind::Exception, formal, String::new());
                return Err(error.with_detail("run the query with next_async or step"));
            }
            let future = Box::pin(function.invoke(call)?);
            poll_answer(call, F::INPUTS, future)
        })
    }
}

/// Until the future is ready, the call fails into its own retry, before which the query pauses.
fn poll_answer<F: Future<Output: HostValue> + Send + 'static>(
    call: &mut Call,
    inputs: usize,
    mut future: Pin<Box<F>>,
) -> Result<bool> {
    let Some(waker) = call.machine.waker() else {
        let cause = "a query that waits for an async predicate must go on with next_async or step";
        return Err(Error::plain(super::ErrorKind::Exception, cause));
    };
    if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(waker)) {
        return answer(call, inputs, value);
    }
    call.machine.wait();
    call.retry(move |call| poll_answer(call, inputs, future));
    Ok(false)
}
