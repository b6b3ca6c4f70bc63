% Reads goals from a file and prints one line for each: its solutions, or its error.
% It is standard Prolog, because oxylog and both oracles run it.

answer_all(File) :-
    op(9, fy, pre), op(9, yf, post), op(9, yfx, left), op(9, xfy, right),
    open(File, read, Stream),
    repeat,
    catch(read(Stream, Case), error(syntax_error(_), _), Case = unreadable),
    (   Case == end_of_file
    ->  !, close(Stream)
    ;   answer(Case, Answer), numbervars(Answer, 0, _), write('=> '), writeq(Answer), nl, fail
    ).

answer(unreadable, unreadable).
answer(case(Result, Goal), Answer) :-
    catch(findall(Result, Goal, Answer), error(Error, _), kind(Error, Answer)).

% The standard leaves the argument of a syntax error to each system.
kind(syntax_error(_), Kind) :- !, Kind = syntax_error.
kind(Error, Error).

% A result that a float may be part of, to nine digits, as the oracles print floats differently.
rounded(Value, Shown) :-
    ( float(Value) -> Scaled is round(Value * 1.0e9), Shown = float(Scaled) ; Shown = Value ).
