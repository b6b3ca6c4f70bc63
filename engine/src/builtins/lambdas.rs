//! Lambda expressions: `Parameters>>Body`, and `Free/Parameters>>Body`.
//!
//! Each call works on a copy of the lambda, which shares only the variables of `Free`.

use crate::machine::{Builtin, Machine};
use crate::term::stored::Attributes;
use crate::term::{Cell, Fault, Result, Terms, known};

const HELP: &str = "Calls a copy of the lambda `[X, Y]>>Goal` on the arguments, and adds any left over \
                    to its goal. In `{A, B}/[X]>>Goal`, the copy shares A and B.";

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called(">>", "+Parameters, :Body", HELP, call_lambda),
    Builtin::called(">>", "+Parameters, :Body, ?A", HELP, call_lambda),
    Builtin::called(">>", "+Parameters, :Body, ?A, ?B", HELP, call_lambda),
    Builtin::called(">>", "+Parameters, :Body, ?A, ?B, ?C", HELP, call_lambda),
    Builtin::called(">>", "+Parameters, :Body, ?A, ?B, ?C, ?D", HELP, call_lambda),
    Builtin::called(">>", "+Parameters, :Body, ?A, ?B, ?C, ?D, ?E", HELP, call_lambda),
    Builtin::called(">>", "+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F", HELP, call_lambda),
    Builtin::called(">>", "+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F, ?G", HELP, call_lambda),
];

fn call_lambda(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let lambda = m.heap.compound(known::SHIFT_RIGHT, &a[..2]);
    let copy = m.duplicate(lambda, Attributes::Drop)?;
    let Some([mut parameters, body]) = m.heap.matching(copy, known::SHIFT_RIGHT) else {
        return Ok(false);
    };
    if let Some([free, _]) = m.heap.matching(a[0], known::SLASH)
        && let Some([copied, listed]) = m.heap.matching(parameters, known::SLASH)
    {
        if !m.heap.functor(free).is_some_and(|f| f.name() == known::CURLY && f.arity() <= 1) {
            return Err(Fault::expected("lambda_free", free));
        }
        m.unify(copied, free);
        parameters = listed;
    }
    let (count, end) = m.heap.skip_list(parameters);
    if end != Cell::NIL {
        return Err(if end.is_var() {
            Fault::instantiation()
        } else {
            Fault::type_error("list", parameters)
        });
    }
    let Some((bound, extra)) = a[2..].split_at_checked(count) else {
        return Err(Fault::domain("lambda_parameters", lambda)
            .because("it has more parameters than arguments"));
    };
    for &argument in bound {
        match m.heap.as_cons(parameters) {
            Some((parameter, rest)) if m.unify(parameter, argument) => parameters = rest,
            _ => return Ok(false),
        }
    }
    m.jump_with(m.context, body, extra)
}
