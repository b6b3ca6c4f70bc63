//! How long a query goes on after it should have stopped, on data of about 10 MB.
//!
//!     cargo bench --bench stops             cancels each goal below at several points of its run
//!     cargo bench --bench stops -- WORD     only the goals that hold the word
//!     cargo bench --bench stops -- every    gives a time limit to every built-in predicate, with
//!                                           each kind of data as each argument

use std::sync::mpsc;
use std::time::{Duration, Instant};

use oxylog::{Engine, ErrorKind};

const PROGRAM: &str = r#"
    data(numbers, T) :- numlist(1, 600000, T).
    data(variables, T) :- length(T, 600000).
    data(shuffled, T) :- findall(K-N, ( between(1, 200000, N), K is N * 7919 mod 1000003 ), T).
    data(wide, T) :- functor(T, w, 1200000).
    data(deep, T) :- deep(400000, 1, T).
    data(shared, T) :- shared(400000, _, T).
    data(codes, T) :- format(codes(T), "~*c", [600000, 0'a]).
    data(string, T) :- format(string(T), "~*c", [10000000, 0'a]).
    data(accented, T) :- format(string(T), "~*c", [5000000, 0'é]).
    data(atom, T) :- format(atom(T), "~*c", [10000000, 0'a]).
    data(words, T) :- length(L, 200000), maplist(=(word), L), atomic_list_concat(L, ' ', T).
    data(source, T) :- numlist(1, 150000, L), term_string(L, T).
    data(integer, T) :- T is 1 << 80000000.
    data(twice(Kind), T-U) :- data(Kind, T), data(Kind, U).
    data(rows, _) :- forall(between(1, 150000, N), assertz(row(a, N))).
    data(indexed, _) :- data(rows, _), row(_, 7), !.
    data(atoms, T) :- findall(A, ( between(1, 150000, N), atom_concat(name, N, A) ), T).
    data(tables, _) :- forall(between(1, 50000, N), tabled(N)).
    data(choices, _) :- choices(100000).
    data(fraction, T) :- T is 7 ** 300000 rdiv 3 ** 500000.
    data(none, _).
    deep(0, T, T) :- !.
    deep(N, T0, T) :- M is N - 1, deep(M, T0 + 1, T).
    shared(0, T, T) :- !.
    shared(N, T0, T) :- M is N - 1, shared(M, f(T0, T0), T).
    frames(0) :- !, garbage_collect, keep(_).
    frames(N) :- M is N - 1, frames(M), keep(N).
    choices(0) :- !.
    choices(N) :- M is N - 1, ( true ; fail ), choices(M).
    runaway :- runaway, keep(_).
    keep(_).
    :- table tabled/1, answer/1.
    tabled(_).
    answer(N) :- between(1, 200000, N).

    late(Kind, Name/Arity, Late) :-
        data(Kind, T), garbage_collect,
        predicate(Name, Arity),
        functor(Goal, Name, Arity),
        predicate_property(Goal, built_in),
        arg(_, Goal, T),
        get_time(Start),
        \+ ( catch(call_with_time_limit(0.02, Goal), _, true), fail ),
        get_time(End),
        Late is (End - Start - 0.02) * 1000.
"#;

const GOALS: [(&str, &str); 72] = [
    ("numbers", "duplicate_term(T, _)"),
    ("variables", "copy_term(T, _)"),
    ("wide", "copy_term(T, _)"),
    ("shared", "copy_term(T, _)"),
    ("numbers", "findall(T, true, _)"),
    ("numbers", "assertz(fact(T)), fact(_)"),
    ("numbers", "catch(throw(T), _, true)"),
    ("numbers", "nb_setval(key, T), nb_delete(key)"),
    ("numbers", "tabled(T)"),
    ("none", "data(tables, _)"),
    ("tables", "abolish_all_tables"),
    ("none", "answer(_)"),
    ("rows", "row(_, 7)"),
    ("none", "data(indexed, _), data(rows, _)"),
    ("indexed", "retractall(row(_, _))"),
    ("indexed", "abolish(row/2)"),
    ("none", "data(atoms, _)"),
    ("atoms", "garbage_collect"),
    ("numbers", "ground(T), length(T, _), is_list(T)"),
    ("variables", "term_variables(T, _)"),
    ("variables", "term_singletons(T, _)"),
    ("variables", "numbervars(T, 0, _)"),
    ("shared", "acyclic_term(T)"),
    ("twice(numbers)", "T = A-B, A == B, compare(_, A, B), A = B"),
    ("twice(deep)", "T = A-B, A == B, compare(_, A, B), A = B"),
    ("twice(shared)", "T = A-B, A = B"),
    ("twice(wide)", "T = A-B, A = B"),
    ("twice(string)", "T = A-B, A = B, compare(_, A, B)"),
    ("twice(variables)", "T = A-B, A =@= B"),
    ("twice(variables)", "T = A-B, unify_with_occurs_check(A, B)"),
    ("twice(variables)", "T = A-B, subsumes_term(A, B)"),
    ("wide", "T =.. L, _ =.. L"),
    ("none", "length(_, 1200000), functor(_, f, 1200000)"),
    ("numbers", "sort(0, @>=, T, _)"),
    ("shuffled", "keysort(T, _)"),
    ("shuffled", "sort(T, _)"),
    ("numbers", "atomic_list_concat(T, _)"),
    ("codes", "atom_codes(A, T), atom_chars(A, _)"),
    ("atom", "upcase_atom(T, _)"),
    ("atom", "atom_concat(T, b, _)"),
    ("atom", "atom_string(T, _)"),
    ("atom", "sub_atom(T, _, _, _, b)"),
    ("accented", "string_upper(T, _)"),
    ("accented", "string_concat(T, b, _)"),
    ("string", "split_string(T, \",\", \" \", _)"),
    ("string", "normalize_space(string(_), T)"),
    ("string", "open_string(T, S), read_string(S, _, _)"),
    ("words", "split_string(T, \" \", \"\", _)"),
    ("words", "atomic_list_concat(_, ' ', T)"),
    ("none", "format(string(_), \"~*c\", [10000000, 0'x])"),
    ("none", "format(\"~t~*|\", [5000000])"),
    ("none", "format(\"~*f\", [10000000, 1.5])"),
    ("none", "tab(10000000)"),
    ("numbers", "write(T)"),
    ("deep", "print(T)"),
    ("variables", "write_canonical(T)"),
    ("variables", "write_canonical(T-T)"),
    ("accented", "writeq(T)"),
    ("string", "with_output_to(string(_), write(T))"),
    ("source", "term_string(_, T)"),
    ("deep", "_ is T"),
    ("integer", "_ is T + T"),
    ("fraction", "T > 1"),
    ("numbers", "garbage_collect, keep(T)"),
    ("deep", "garbage_collect, keep(T)"),
    ("numbers", "call_cleanup((garbage_collect, keep(T)), true)"),
    ("none", "frames(400000)"),
    ("choices", "garbage_collect, catch(throw(ball), _, true)"),
    ("none", "runaway"),
    ("numbers", "Answer = T"),
    ("deep", "Answer = T"),
    ("numbers", "throw(T)"),
];

/// The shares of a goal's whole time after which it is cancelled.
const POINTS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

fn engine() -> Engine {
    let quiet = Engine::builder().output(std::io::sink()).error_output(std::io::sink());
    let mut engine = quiet.max_memory(2 << 30).build();
    engine.consult_str(PROGRAM).unwrap();
    engine
}

/// The time from the end of the wait until the goal's answer or error, and whether it was cancelled.
fn run(kind: &str, goal: &str, wait: Option<Duration>) -> (Duration, bool) {
    let (mut engine, (started, starts)) = (engine(), mpsc::channel());
    engine.register("started", move || started.send(()).is_ok()).unwrap();
    let handle = engine.cancel_handle();
    let timer = std::thread::spawn(move || {
        starts.recv().unwrap();
        if let Some(wait) = wait {
            std::thread::sleep(wait);
            handle.cancel();
        }
        Instant::now()
    });
    let rule = format!("goal(Answer) :- data({kind}, T), garbage_collect, started, {goal}.");
    engine.consult_str(&rule).unwrap();
    let outcome = engine.query("goal(Answer)").unwrap().first();
    let end = Instant::now();
    let was_cancelled = outcome.is_err_and(|error| error.kind() == ErrorKind::Cancelled);
    (end.saturating_duration_since(timer.join().unwrap()), was_cancelled)
}

fn cancel_each(word: &str) {
    println!("{:>8} {:>8}  goal", "whole ms", "late ms");
    for (kind, goal) in GOALS {
        let title = format!("{kind}: {goal}");
        if title.contains(word) {
            let (whole, _) = run(kind, goal, None);
            let runs = POINTS.map(|share| run(kind, goal, Some(whole.mul_f64(share))));
            let late = runs.iter().map(|run| run.0).max().unwrap_or_default();
            let note = if runs.iter().any(|run| run.1) { "" } else { " (never cancelled)" };
            println!("{:8} {:8}  {title}{note}", whole.as_millis(), late.as_millis());
        }
    }
}

fn limit_every_predicate() {
    const ENDING: [&str; 2] = ["halt", "abort"];
    for kind in ["numbers", "variables", "wide", "deep", "codes", "accented", "atom"] {
        let mut engine = engine();
        let mut predicates = engine.predicates();
        predicates.retain(|(name, arity)| *arity > 0 && !ENDING.contains(&name.as_str()));
        engine.add_facts("predicate", predicates).unwrap();
        let query = engine.query("late(Kind, Predicate, Late)").unwrap().bind("Kind", kind);
        let mut calls: Vec<(f64, oxylog::Term)> = query
            .map(Result::unwrap)
            .map(|answer| (answer.get("Late").unwrap(), answer.get("Predicate").unwrap()))
            .collect();
        calls.sort_by(|a, b| b.0.total_cmp(&a.0));
        let over = calls.iter().filter(|call| call.0 > 50.0).count();
        println!("{kind}: {over} of {} calls are more than 50 ms late", calls.len());
        for (late, predicate) in calls.iter().take(over.max(1)) {
            println!("{late:8.0}  {predicate}");
        }
    }
}

fn main() {
    match std::env::args().skip(1).find(|argument| !argument.starts_with("--")).as_deref() {
        Some("every") => limit_every_predicate(),
        word => cancel_each(word.unwrap_or_default()),
    }
}
