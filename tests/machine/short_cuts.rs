//! A static clause runs the comparisons of `library(clpfd)` as arithmetic where it can. Random ones
//! give the answers that they do as dynamic clauses, which always call the library.

use oxylog::Engine;

use crate::{Random, answers};

fn operand(random: &mut Random) -> &'static str {
    random.pick(&["A", "A", "B", "B", "C", "X", "X", "Y", "0", "1", "2"])
}

fn goal(random: &mut Random, depth: usize) -> String {
    match random.below(if depth == 0 { 5 } else { 12 }) {
        0 => format!("{} #= {} + {}", operand(random), operand(random), operand(random)),
        1 => format!("{} // {} #= {}", operand(random), operand(random), operand(random)),
        2 | 3 => {
            let name = random.pick(&["#=", "#\\=", "#<", "#>="]);
            format!("{} {name} {}", operand(random), operand(random))
        }
        4 => format!("{} = {}", operand(random), operand(random)),
        shape => {
            let [first, second, third] = [(); 3].map(|()| goal(random, depth - 1));
            match shape {
                5 => format!("( {first} ; {second} )"),
                6..=8 => format!("( {first} -> {second} ; {third} )"),
                _ => format!("{first}, {second}"),
            }
        }
    }
}

#[test]
fn short_cuts_change_no_answer() {
    let mut engine = Engine::new();
    engine.consult_str(":- use_module(library(clpfd)).").unwrap();
    let mut solutions = 0;
    for seed in 0..400 {
        let random = &mut Random(seed);
        let body = format!("{}, {}, Found = [A, B, C, X, Y]", goal(random, 2), goal(random, 1));
        let mut engine = engine.clone();
        let program = format!(
            ":- dynamic slow/4.\nquick(A, B, C, Found) :- {body}.\nslow(A, B, C, Found) :- {body}."
        );
        engine.consult_str(&program).unwrap();
        for arguments in ["1, 2, 3", "2, 1, _", "0, _, 1", "2, 2, _"] {
            let [quick, slow] = ["quick", "slow"].map(|name| {
                answers(
                    &mut engine,
                    &format!("{name}({arguments}, Found), Found ins 0..3, label(Found)"),
                )
            });
            assert_eq!(quick, slow, "{program}\n{arguments}");
            solutions += quick.len();
        }
    }
    assert!(solutions > 2000, "only {solutions} solutions");
}
