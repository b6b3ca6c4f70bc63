//! Evaluation at the edges that Prolog-level tests cannot reach cheaply.

use super::*;
use crate::term::{Heap, known};

#[test]
fn deep_and_shared_expressions_are_evaluated() {
    let (mut heap, atoms) = (Heap::default(), Atoms::default());
    let deep =
        (0..200_000).fold(Cell::int(0), |sum, _| heap.compound(known::PLUS, &[sum, Cell::int(1)]));
    let shared = (0..62).fold(Cell::int(1), |half, _| heap.compound(known::PLUS, &[half, half]));
    let mut arithmetic = Arithmetic::new(false);
    assert_eq!(arithmetic.evaluate(&heap, &atoms, deep).unwrap(), Number::Int(200_000));
    assert_eq!(arithmetic.evaluate(&heap, &atoms, shared).unwrap(), Number::Int(1 << 62));
    let (inner, hole) = heap.hole();
    let cyclic = heap.compound(known::PLUS, &[inner, shared]);
    heap.fill(hole, cyclic);
    assert!(arithmetic.evaluate(&heap, &atoms, cyclic).is_err());
}

#[test]
fn huge_results_are_refused() {
    for function in [Function::Power, Function::FloatPower, Function::ShiftLeft] {
        let arguments = [Number::Int(7), Number::Int(100_000_000_000)];
        assert!(Arithmetic::new(false).apply(function, &arguments).is_err());
    }
}

#[test]
fn no_function_panics_on_extreme_numbers() {
    let mut arithmetic = Arithmetic { max_bytes: 1 << 16, ..Arithmetic::new(false) };
    let texts = "0 1 -1 64 -9223372036854775808 9223372036854775807 99999999999999999999999 \
                 -99999999999999999999999 1r3 -7r2 0.0 -0.5 1.0e308 4.9e-324 1.0Inf 1.5NaN";
    let numbers: Vec<_> =
        texts.split(' ').map(|text| crate::syntax::parse_number(text, false).unwrap()).collect();
    for &functor in Function::ALL {
        let function = Function::of(functor).unwrap();
        for (x, y) in numbers.iter().flat_map(|x| numbers.iter().map(move |y| (x, y))) {
            let _ =
                arithmetic.apply(function, &[x.clone(), y.clone(), y.clone()][..functor.arity()]);
        }
    }
}
