//! Values reach the right arguments however many there are: more than one instruction moves, more
//! than its small operands can name, and more than there are registers.

use crate::{Random, answers, variants};

fn joined(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// A goal for `note/N`, which gives the list of its arguments, and the list that it must give.
fn noting(random: &mut Random, variables: usize, arity: usize, result: &str) -> (String, String) {
    let argument = |_| {
        let number = random.below(variables);
        match random.below(8) {
            0 => ("k".to_owned(), "k".to_owned()),
            1 => (format!("g(X{number})"), format!("g(f({number}))")),
            _ => (format!("X{number}"), format!("f({number})")),
        }
    };
    let (arguments, values): (Vec<String>, Vec<String>) = (0..arity).map(argument).unzip();
    (format!("note({}, {result})", joined(arguments)), format!("[{}]", joined(values)))
}

#[test]
fn shuffled_arguments_arrive() {
    let sizes = [(3, 2), (5, 5), (9, 8), (14, 13), (140, 6), (140, 135), (300, 270), (1500, 9)];
    for (seed, (variables, arity)) in (0..).zip(sizes.repeat(3)) {
        let random = &mut Random(seed);
        let names = |count| joined((0..count).map(|number| format!("X{number}")));
        let values = joined((0..variables).map(|number| format!("f({number})")));
        let (goals, lists): (Vec<String>, Vec<String>) = ["A", "B", "B", "C"]
            .map(|result| noting(random, variables, arity, result))
            .into_iter()
            .unzip();
        let [first, then, otherwise, last] = &goals[..] else { panic!() };
        let (open, close) = if variables < 1000 && seed % 2 == 0 { ("", "") } else { ("[", "]") };
        let program = format!(
            "note({arguments}, [{arguments}]).
             pass({open}{all}{close}, Way, A, B, C) :- {first}, ( Way = then -> {then} ; {otherwise} ), {last}.
             right(Way, B) :- pass({open}{values}{close}, Way, A, Found, C), A-Found-C == {}-B-{}.",
            lists[0],
            lists[3],
            arguments = names(arity),
            all = names(variables),
        );
        for mut engine in variants(&program) {
            let goal = format!("right(then, {}), right(else, {})", lists[1], lists[2]);
            assert_eq!(answers(&mut engine, &goal), ["true"], "seed {seed}");
        }
    }
}
