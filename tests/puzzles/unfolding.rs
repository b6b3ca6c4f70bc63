//! Rules that become native moves, derived tables, and the options that help a search.

use super::Session;

const TOP_SPIN: &str = "
    starting([7,2,11,4,9,12,1,6,3,10,5,8]).
    solution(Ring) :- numlist(1, 12, Ring).
    move(left, [A|T], Next) :- append(T, [A], Next).
    move(right, Ring, [Z|T]) :- append(T, [Z], Ring).
    move(spin, [A,B,C,D|T], [D,C,B,A|T]).
";

const PANCAKES: &str = "
    starting([7,12,3,9,1,13,5,10,2,6,11,4,8]).
    solution(Stack) :- msort(Stack, Stack).
    move(flip(Count), Stack, Next) :-
        append([A,B|Top], Rest, Stack), reverse([A,B|Top], Flipped),
        append(Flipped, Rest, Next), length(Flipped, Count).
";

#[test]
fn random_rules_agree_with_plain_search() {
    Session::new()
        .loading("tests/puzzles/random_rules.pl")
        .proves("agree(250, N), print(N), N > 200");
}

#[test]
fn rules_that_carry_pieces_run_natively() {
    let session = Session::new().with("spin.pl", TOP_SPIN);
    let run = session.proves("puzzle_solve(_, [cost(30), backend(native), trace(true)])");
    assert!(run.messages.contains("unfold into 3 moves"), "{}", run.messages);
}

#[test]
fn tables_solve_what_does_not_fit_in_memory() {
    let session = Session::new().with("pancakes.pl", PANCAKES).with_memory("16M");
    session.proves(
        "puzzle_solve(Moves, [threads(1), cost(14)]), puzzle_solve(Again, [threads(2)]), Moves == Again",
    );
    session.raises("puzzle_solve(_, [tables(false)])", "resource_error(_)", "states, depth");
    session.raises("puzzle_solve(_, [threads(0)])", "domain_error(_, 0)", "1 or more");
}

#[test]
fn a_useless_heuristic_keeps_the_native_search() {
    Session::new().with("spin.pl", TOP_SPIN).with("flat.pl", "heuristic(_, 0) :- flag(calls, N, N + 1).").proves(
        "puzzle_solve(_, [cost(30), backend(native), expanded(All)]), flag(calls, Calls, 0), Calls > 0, Calls < All / 4",
    );
}

#[test]
fn rules_that_cannot_unfold_say_why() {
    for (body, words) in [
        ("write('')", "calls write/1"),
        ("random(1) =:= 0", "random numbers"),
        ("nb_current(nothing, _) ; true", "calls nb_current/2"),
        ("( true, ! ; true )", "cut"),
    ] {
        let text = format!(
            "starting([b,a]).\nsolution([a,b]).\nmove(m, S, N) :- reverse(S, N), ({body})."
        );
        let run = Session::new()
            .with("rule.pl", &text)
            .proves("puzzle_solve([m], [backend(clauses), trace(true)])");
        assert!(
            run.messages.contains(words) && run.messages.contains("rule.pl:3"),
            "{}",
            run.messages
        );
    }
}

#[test]
fn unfolded_rules_follow_changes_to_what_they_call() {
    let text = "
        :- dynamic order/1.
        order([2,3,1]).
        starting([c,b,a]). solution([a,b,c]).
        move(Order, S, N) :- order(Order), maplist(at(S), Order, N).
        at(S, I, X) :- nth1(I, S, X).";
    Session::new().with("orders.pl", text).proves(
        "\\+ puzzle_solve(_), assertz(order([3,2,1])), puzzle_solve([[3,2,1]], [backend(native)]),
         retract(order([3,2,1])), \\+ puzzle_solve(_), puzzle_solve([_, _], [from([x,y,y]), goal([y,x,y])])",
    );
}

const LIGHTS: &str = "
    starting(0xffff). solution(0).
    move(R-C, On, Next) :- mask(R, C, Mask), Next is On xor Mask.
    :- forall(( between(0, 3, R), between(0, 3, C),
                aggregate_all(sum(1 << (4*Y+X)), ( between(0, 3, Y), between(0, 3, X), abs(Y-R) + abs(X-C) =< 1 ), M) ),
              assertz(mask(R, C, M))).
";

#[test]
fn reversible_rules_are_searched_from_both_ends() {
    Session::new().with("lights.pl", LIGHTS).proves(
        "puzzle_solve(_, [cost(4), expanded(One)]),
         puzzle_solve(Moves, [reversible(true), cost(4), expanded(Both), states(States)]), Both < One / 10,
         foldl(move, Moves, 0xffff, 0), last(States, 0), \\+ puzzle_solve(_, [reversible(true), from(1)])",
    );
    let text = "starting(0). solution(7).
        move(by(D), N, M, Cost) :- member(D-Cost, [1-2, -1-2, 4-5, -4-5]), M is N + D, abs(M) < 20.";
    Session::new().with("costs.pl", text).proves("puzzle_solve(_, [reversible(true), cost(11)])");
    let text = "starting(0). solution(5). move(up(D), N, M) :- member(D, [1, 2, 3]), (N > 9 ; D = 3), M is (N + D) mod 100.";
    Session::new().with("ring.pl", text).raises(
        "puzzle_solve(_, [reversible(true), from(11)])",
        "domain_error(reversible_move, up(_))",
        "leads back",
    );
}

#[test]
fn canonical_and_dead_states() {
    let text = "
        starting(0/0). solution(X/Y) :- abs(X) + abs(Y) =:= 3, X * Y =\\= 0.
        move(DX/DY, X/Y, U/V) :- member(DX/DY, [1/0, -1/0, 0/1, 0/(-1)]), U is X + DX, V is Y + DY.
        folded(X/Y, Key) :- U is abs(X), V is abs(Y), msort([U, V], Key).
        far(X/Y) :- abs(X) + abs(Y) > 2.
        east(X/_) :- X > 0.";
    Session::new().with("plane.pl", text).proves(
        "puzzle_census([1, 1, 2, 2], [canonical(folded), max_length(3)]),
         findall(M, puzzle_solve(M, [solutions(all)]), All), msort(All, Sorted), length(All, 24),
         findall(M, puzzle_solve(M, [solutions(all), canonical(folded)]), Same), msort(Same, Sorted),
         puzzle_census([1, 4, 8], [dead(far)]), \\+ puzzle_solve(_, [dead(far)]),
         puzzle_solve([-1/0|_], [dead(east)]), \\+ puzzle_solve(_, [dead(east), from(1/2)])",
    );
}
