//! Properties of random terms.

use oxylog::{Engine, Term};

use crate::Random;

const NAMES: [&str; 16] = [
    "a",
    "abcdefgh",
    "abcdefghi",
    "",
    "[]",
    "{}",
    "-",
    "+",
    "\\+",
    ":-",
    ",",
    "|",
    "mod",
    "dynamic",
    "A b\n",
    "é→",
];

fn term(random: &mut Random, depth: usize) -> Term {
    match random.below(if depth == 0 { 7 } else { 14 }) {
        0 => Term::Variable(random.below(3)),
        1 | 2 => Term::from(random.below(7) as i64 - 3),
        3 => random.pick(&[-0.0, 1.0, 1e21, -2.5e-7]).into(),
        4 => Term::string(random.pick(&NAMES)),
        5 | 6 => Term::atom(random.pick(&NAMES)),
        7 => Term::list((0..random.below(3)).map(|_| term(random, depth - 1))),
        _ => Term::compound(
            random.pick(&NAMES),
            (0..=random.below(2)).map(|_| term(random, depth - 1)),
        ),
    }
}

fn holds(engine: &mut Engine, goal: &str, term: &Term) {
    let result = engine.query(goal).unwrap().bind("T", term).advance();
    assert!(matches!(result, Ok(true)), "{term}: {result:?}");
}

#[test]
fn what_is_written_reads_back_the_same() {
    let (mut engine, random) = (Engine::new(), &mut Random(3));
    for _ in 0..4000 {
        let goal = "forall(member(Format, ['~q', '~k']), ( format(atom(A), Format, [T]), term_to_atom(U, A), U =@= T ))";
        holds(&mut engine, goal, &term(random, 3));
    }
}

#[test]
fn sorting_agrees_with_comparing() {
    let (mut engine, random) = (Engine::new(), &mut Random(4));
    for round in 0..1500 {
        let key = |random: &mut Random| match round % 5 {
            0 => term(random, 2),
            1 => Term::from((random.below(9) as i64 - 4) << (5 * random.below(9))),
            2 => Term::atom(random.pick(&NAMES)),
            3 => Term::from((random.below(3), term(random, 1))),
            _ => Term::list([Term::atom(random.pick(&NAMES)), term(random, 0)]),
        };
        let length = if round < 10 { 1500 } else { random.below(30) };
        let pairs = Term::list((0..length).map(|place| (key(random), place)));
        let goal = "predsort(compare, T, Expected), keysort(T, Up), Up == Expected, \
                    sort(0, @>, T, Down), reverse(Down, Reversed), Reversed == Expected";
        holds(&mut engine, goal, &pairs);
    }
}
