//! library(puzzle).

use super::Session;

const COUNTER: &str = "
    starting(0).
    solution(10).
    move(one, N, M, 2) :- N < 20, M is N + 1.
    move(five, N, M, 11) :- N < 20, M is N + 5.
    move(back, N, M, 0) :- N > 0, M is N - 1.
";

const SWAPS: &str = "starting([c,b,a]).
solution([a,b,c]).
move(front, [A,B,C] --> [B,A,C]).
move(back, [A,B,C] --> [A,C,B]).
";

#[test]
fn methods_costs_and_limits() {
    let session = Session::new().with("counter.pl", COUNTER);
    for goal in [
        "forall(member(M, [auto, astar, idastar]), (puzzle_solve(Moves, [method(M), cost(20)]), length(Moves, 10)))",
        "forall(member(M, [bfs, iddfs]), puzzle_solve([five, five], [method(M), cost(22), states([0, 5, 10])]))",
        "forall(member(M, [dfs, greedy]), (puzzle_solve(_, [method(M), states(States)]), last(States, 10)))",
        "forall(member(M, [auto, bfs, dfs, iddfs, astar, idastar, greedy]), \\+ puzzle_solve(_, [method(M), goal(99)]))",
        "findall(C, puzzle_solve(_, [max_length(6), solutions(all), cost(C)]), [21,21,21,21,21,21])",
        "\\+ puzzle_solve(_, [max_length(1)]), puzzle_solve([], [from(10), cost(0), states([10]), expanded(0)])",
        "assertz((unit(_, _, _, 0.5))), puzzle_solve([five, five], [step_cost(unit), cost(1.0)])",
        "assertz((left(N, H) :- H is max(0, 10 - N) * 2)), puzzle_solve(_, [from(5), expanded(Blind)]),
         puzzle_solve(_, [from(5), heuristic(left), cost(10), expanded(Guided)]), Guided < Blind",
        "puzzle_census([1, 2, 4], [max_length(2), backend(clauses), expanded(3)])",
        "set_random(seed(1)), puzzle_scramble(9, A), set_random(seed(1)), puzzle_scramble(9, B), A == B,
         puzzle_scramble(0, 0)",
        "assertz((step(double, N, M) :- M is 2 * N)), assertz((step(add, N, M) :- M is N + 1)),
         puzzle_search(step, 1, =(11), Moves, []), length(Moves, 5)",
    ] {
        session.proves(goal);
    }
}

#[test]
fn states_may_hold_any_ground_term() {
    let text = r#"
        starting(s(1.5, "text", 'é', 123456789012345678901234567890, -7, [])).
        solution(s(_, _, _, _, _, [_, _])).
        move(m(X), s(F, S, A, B, N, L), s(F, S, A, B, N, [X|L])) :- member(X, [1, 1.0, "1", '1']).
    "#;
    Session::new().with("terms.pl", text).proves(
        "puzzle_census([1, 4, 16], [max_length(2)]), starting(Start), puzzle_solve(Moves, [states([First|_])]),
         First == Start, Moves == [m(1), m(1)]",
    );
}

#[test]
fn new_moves_take_effect_at_once() {
    let session = Session::new().with("swaps.pl", SWAPS);
    session.proves(
        "puzzle_solve([_, _, _], [backend(native)]), dynamic(move/2),
         assertz(move(ends, ([A,B,C] --> [C,B,A]))), puzzle_solve([ends], [backend(native)])",
    );
    let session = session
        .with("more.pl", ":- multifile move/2.\nmove(flip, S --> T) :- reverse(S, T), nl.\n");
    let run = session.proves("puzzle_solve([flip], [backend(clauses), trace(true)])");
    assert!(
        run.messages.contains("more.pl:2") && run.messages.contains("flip"),
        "{}",
        run.messages
    );
}

#[test]
fn facts_of_every_kind_compile() {
    for (text, goal) in [
        (
            "starting(s([a,b], [c,d])). solution(s([d,_], _)).
             move(rows, s(Top, Bottom), s(Bottom, Top)). move(top, s([A,B], Row), s([B,A], Row)).",
            "puzzle_solve([rows, top], [backend(native)])",
        ),
        (
            "starting([x,x,y]). solution([z,z,z]). move(merge(A), [A,A,B], [B,z,z]). move(fill, [y,B,C], [z,B,C]).",
            "puzzle_solve(Moves, [backend(native), states(States)]),
             Moves-States == [merge(x), fill]-[[x,x,y], [y,z,z], [z,z,z]]",
        ),
        (
            "starting(a). solution(c). move(far, a, c, 5). move(near, a, b, 1). move(on, b, c, 2).",
            "puzzle_solve([near, on], [backend(native), cost(3)])",
        ),
        (
            "starting([a]-[]). solution([]-[a]). move(pop, [X|Xs]-Ys, Xs-[X|Ys]).",
            "puzzle_solve([pop], [backend(clauses)])",
        ),
    ] {
        Session::new().with("facts.pl", text).proves(goal);
    }
}

#[test]
fn both_back_ends_agree_on_random_facts() {
    Session::new().loading("tests/puzzles/random_facts.pl").proves("agree(300)");
}

#[test]
fn play_follows_ambiguous_names_to_the_goal() {
    let text =
        "starting(a). solution(d). move(go, a, b). move(go, a, c). move(go, b, a). move(go, c, d).";
    let session = Session::new().with("go.pl", text);
    assert_eq!(
        session.proves("puzzle_play([go, go])").output,
        "start\na\n\n1 of 2: go\nc\n\n2 of 2: go\nd\n"
    );
    session.raises("puzzle_play([go, stop])", "domain_error(_, stop)", "move 2");
}

#[test]
fn bad_input_is_named() {
    let solve = "puzzle_solve(_)";
    for (text, goal, formal, words) in [
        (
            "solution(a). move(m, a, b).",
            solve,
            "existence_error(procedure, starting/1)",
            "from(State)",
        ),
        (
            "starting(a). move(m, a, b).",
            solve,
            "existence_error(procedure, solution/1)",
            "goal(State)",
        ),
        (
            "starting(a). solution(b).",
            solve,
            "existence_error(procedure, move/3)",
            "move(Name, State, Next)",
        ),
        ("starting(f(_)). solution(b). move(m, a, b).", solve, "instantiation_error", "start"),
        (
            "starting(f(a)). solution(b). move(leak, f(_), f(_)).",
            solve,
            "instantiation_error",
            "leak",
        ),
        ("starting(a). solution(b). move(gift, a, b, -1).", solve, "domain_error(_, -1)", "gift"),
        (
            "starting(a). solution(b). move(odd, a, b, free).",
            solve,
            "type_error(number, free)",
            "odd",
        ),
        (
            "starting(a). solution(b). move(m, a, b). heuristic(_, far).",
            solve,
            "type_error(number, far)",
            "heuristic",
        ),
        (
            "starting(a). solution(c). move(m, a, b). heuristic(a, 1).",
            solve,
            "existence_error(_, b)",
            "heuristic",
        ),
        (
            "starting(a). solution(b). move(loop, a, S) :- S = f(S).",
            solve,
            "type_error(_, _)",
            "loop",
        ),
        (SWAPS, "puzzle_solve(_, [method(best)])", "domain_error(_, best)", "greedy"),
        (SWAPS, "puzzle_solve(_, [quickly])", "domain_error(_, quickly)", "max_length"),
        (SWAPS, "puzzle_solve(_, [max_length(-1)])", "domain_error(_, -1)", "max_length"),
        (
            SWAPS,
            "puzzle_census(_, [solutions(all)])",
            "domain_error(_, solutions(all))",
            "max_length",
        ),
        (SWAPS, "puzzle_solve(_, _)", "instantiation_error", "options"),
    ] {
        Session::new().with("puzzle.pl", text).raises(goal, formal, words);
    }
    let both = Session::new().with("swaps.pl", SWAPS).with("counter.pl", COUNTER);
    both.raises(solve, "domain_error(_, _)", "swaps.pl:1 and ");
}

#[test]
fn an_endless_space_runs_out_of_memory_and_gives_it_back() {
    let text = "starting(0). solution(-1). move(up, N, M) :- M is N + 1.";
    let session = Session::new().with("endless.pl", text).with_memory("16M");
    session.raises("puzzle_solve(_)", "resource_error(_)", "states, depth");
    session.proves(
        "catch(puzzle_census(_), error(resource_error(_), _), true),
         forall(between(1, 12, _), once(puzzle_solve(_, [goal(20000), solutions(all)])))",
    );
}
