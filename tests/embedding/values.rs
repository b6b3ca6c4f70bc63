use oxylog::{Engine, ErrorKind, FromTerm, Term, Text};

use crate::all;

fn round_trip<T: Into<Term> + FromTerm + Clone + PartialEq + std::fmt::Debug>(
    value: T,
    written: &str,
) {
    let mut engine = Engine::new();
    let answer = engine
        .query(&format!("In == ({written}), X = In"))
        .unwrap()
        .bind("In", value.clone())
        .first()
        .unwrap();
    assert_eq!(
        answer.unwrap_or_else(|| panic!("{value:?} is not {written}")).get::<T>("X").unwrap(),
        value
    );
}

#[test]
fn values_go_in_and_come_out() {
    round_trip(-7_i8, "-7");
    round_trip(i64::MIN, "-9223372036854775808");
    round_trip(u64::MAX, "18446744073709551615");
    round_trip(i128::MIN, "-170141183460469231731687303715884105728");
    round_trip(u128::MAX, "340282366920938463463374607431768211455");
    round_trip(0.1_f64, "0.1");
    round_trip(true, "true");
    round_trip('é', "é");
    round_trip("it's".to_owned(), "'it''s'");
    round_trip("[]".to_owned(), "[]");
    round_trip(Text("a b".to_owned()), "\"a b\"");
    round_trip(vec![Some(1), None], "[some(1), none]");
    round_trip((1, "a".to_owned(), vec![2.5]), "1-a-[2.5]");
}

#[test]
fn reading_is_lenient_about_form_and_strict_about_range() {
    let mut engine = Engine::new();
    assert_eq!(all::<(u8, u8)>(&mut engine, "member(X, [1-2, (1, 2), [1, 2]])"), [(1, 2); 3]);
    assert_eq!(all::<String>(&mut engine, "member(X, [a, \"a\"])"), ["a", "a"]);
    assert_eq!(
        all::<Option<f64>>(&mut engine, "member(X, [_, 1, 1r2])"),
        [None, Some(1.0), Some(0.5)]
    );
    let error = Term::from(256).get::<u8>().unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string().as_str()),
        (ErrorKind::Conversion, "256 does not fit in u8")
    );
    assert_eq!(
        Term::from(1.0).get::<i64>().unwrap_err().to_string(),
        "expected an integer, found 1.0"
    );
}

#[test]
fn a_term_prints_as_writeq_does() {
    let terms = all::<Term>(
        &mut Engine::new(),
        "member(X, [1 + 2 * 3, [a, 'B' | T], f(T, _, T), \"s\", - 1, -(1), 1r3])",
    );
    let written: Vec<String> = terms.iter().map(Term::to_string).collect();
    assert_eq!(written[..4], ["1+2*3", "[a,'B'|_A]", "f(_A,_B,_A)", "\"s\""]);
    assert_eq!(written[6], "1r3");
}

#[test]
fn huge_terms_need_no_native_stack() {
    let work = || {
        let mut engine = Engine::new();
        let deep = (0..200_000)
            .fold(Term::from(0), |inner, _| Term::compound("f", [Term::list([inner]), 1.into()]));
        let back: Term = engine
            .query("X = In")
            .unwrap()
            .bind("In", &deep)
            .first()
            .unwrap()
            .unwrap()
            .get("X")
            .unwrap();
        assert!(back == deep.clone());
        assert_eq!(format!("{back:?}").len(), 200_000 * 7 + 1);

        let shared =
            (0..200).fold(Term::from(0), |inner, _| Term::compound("f", [inner.clone(), inner]));
        let back: Term = engine
            .query("X = In")
            .unwrap()
            .bind("In", &shared)
            .first()
            .unwrap()
            .unwrap()
            .get("X")
            .unwrap();
        assert!(back == shared);

        let partial = all::<Term>(&mut engine, "numlist(1, 200000, _L), append(_L, _, X)");
        assert_eq!(
            partial[0].get::<Vec<i64>>().unwrap_err().to_string(),
            "expected a list, found an unbound variable"
        );
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn facts_are_added_in_bulk() {
    let mut engine = Engine::new();
    engine.add_facts("square", (0..10_000_i64).map(|n| (n, n * n))).unwrap();
    assert_eq!(all::<i64>(&mut engine, "square(X, 1522756)"), [1234]);
    let (x, y) = (Term::Variable(0), Term::Variable(1));
    engine.add_facts("twins", [[x.clone(), Term::compound("f", [x, y])]]).unwrap();
    assert!(engine.run("twins(a, f(X, Y)), X == a, var(Y)").unwrap());
    engine.add_facts("bare", [Vec::<Term>::new()]).unwrap();
    assert!(engine.run("bare").unwrap());
    assert!(engine.add_facts("atom_length", [("a", 2)]).is_err());
    let mut small = Engine::builder().max_memory(2 << 20).build();
    let error = small.add_facts("n", (0_u64..).map(|n| [n])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(oxylog::Limit::Memory));
}
