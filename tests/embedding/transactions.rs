//! Changes to the clauses that are kept or undone.

use std::panic::{AssertUnwindSafe, catch_unwind};

use oxylog::{Engine, Error, Term};

use super::all;

/// Makes random changes, in nested transactions, to the engine and to a plain list of its facts.
fn change(engine: &mut Engine, facts: &mut Vec<(u32, u32)>, dice: &mut fastrand::Rng, depth: u32) {
    for _ in 0..dice.u32(1..12) {
        let (key, value) = (dice.u32(0..6), dice.u32(0..6));
        let mut run = |goal: String| engine.run(&goal).unwrap();
        match dice.u32(0..if depth < 3 { 10 } else { 8 }) {
            0..3 => {
                run(format!("assertz(f({key}, {value}))"));
                facts.push((key, value));
            }
            3..5 => {
                run(format!("asserta(f({key}, {value}))"));
                facts.insert(0, (key, value));
            }
            5 => {
                run(format!("retract(f({key}, _))"));
                facts.iter().position(|fact| fact.0 == key).map(|place| facts.remove(place));
            }
            6 => {
                run(format!("retractall(f(_, {value}))"));
                facts.retain(|fact| fact.1 != value);
            }
            7 => drop(run("garbage_collect, garbage_collect_atoms".to_owned())),
            _ => {
                let (before, keeps) = (facts.clone(), dice.bool());
                let outcome = engine.transaction(|engine| {
                    change(engine, facts, dice, depth + 1);
                    keeps.then_some(()).ok_or_else(|| Error::throw("undo"))
                });
                if outcome.is_err() {
                    *facts = before;
                }
            }
        }
        let matching = |wanted: &dyn Fn(&(u32, u32)) -> bool| -> Vec<(u32, u32)> {
            facts.iter().copied().filter(wanted).collect()
        };
        assert_eq!(all::<(u32, u32)>(engine, "f(K, V), X = K-V"), *facts);
        let by_key = all::<(u32, u32)>(engine, &format!("K = {key}, f(K, V), X = K-V"));
        assert_eq!(by_key, matching(&|fact| fact.0 == key));
        let by_value = all::<(u32, u32)>(engine, &format!("V = {value}, f(K, V), X = K-V"));
        assert_eq!(by_value, matching(&|fact| fact.1 == value));
    }
}

#[test]
fn random_transactions_agree_with_a_list() {
    for seed in 0..30 {
        let (mut engine, mut facts) = (Engine::new(), Vec::new());
        engine.run("dynamic(f/2)").unwrap();
        let mut dice = fastrand::Rng::with_seed(seed);
        (0..12).for_each(|_| change(&mut engine, &mut facts, &mut dice, 0));
    }
}

#[test]
fn a_limit_or_a_panic_undoes_a_transaction() {
    let mut engine = Engine::builder().max_inferences(10_000).build();
    engine.add_facts("role", [("ann", "admin")]).unwrap();
    let endless = "retract(role(ann, _)), assertz(role(bob, admin)), repeat, fail";
    assert!(engine.transaction(|engine| engine.run(endless)).is_err());
    let panicking = AssertUnwindSafe(|| {
        engine.transaction::<()>(|engine| {
            engine.retract_all("role(_, _)".parse::<Term>()?)?;
            std::panic::resume_unwind(Box::new(()))
        })
    });
    assert!(catch_unwind(panicking).is_err());
    assert!(engine.run(&format!("transaction(({endless}))")).is_err());
    assert_eq!(all::<String>(&mut engine, "role(X, admin)"), ["ann"]);
}

#[test]
fn a_snapshot_gives_its_value_and_keeps_nothing() {
    let mut engine = Engine::new();
    let rules = ":- dynamic request/1. :- table allow/0. allow :- request(read).";
    engine.consult_str(rules).unwrap();
    let allowed = engine.snapshot(|engine| {
        engine.assert("request(read)".parse::<Term>()?)?;
        engine.run("assertz(noted), allow")
    });
    assert!(allowed.unwrap());
    assert!(engine.run("\\+ allow, \\+ catch(noted, _, fail)").unwrap());
}

#[test]
fn prolog_has_transactions_too() {
    let mut engine = Engine::new();
    engine.add_facts("n", [(1,), (2,)]).unwrap();
    let goal = "\\+ transaction((retract(n(1)), fail)), \
                catch(transaction((assertz(n(3)), throw(x))), x, true), \
                transaction((assertz(n(4)), snapshot((retractall(n(_)), \\+ n(_))))), n(X)";
    assert_eq!(all::<i32>(&mut engine, goal), [1, 2, 4]);
}

#[test]
fn a_clone_made_inside_a_transaction_keeps_what_it_saw() {
    let mut engine = Engine::new();
    engine.add_facts("n", [(1,)]).unwrap();
    let copy = engine.snapshot(|engine| {
        engine.run("retract(n(1)), assertz(n(2))")?;
        Ok(engine.clone())
    });
    assert_eq!(all::<i32>(&mut copy.unwrap(), "n(X)"), [2]);
    assert_eq!(all::<i32>(&mut engine, "n(X)"), [1]);
}
