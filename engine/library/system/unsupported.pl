% Predicates of features that oxylog leaves out. Each says so, in place of "unknown procedure".

:- module('$unsupported', [
    thread_create/2, thread_create/3, thread_join/1, thread_join/2, thread_send_message/2,
    thread_get_message/1, message_queue_create/1, mutex_create/1, engine_create/3, (thread_local)/1,
    with_mutex/2, thread_self/1,
    chr_constraint/1, tcp_connect/3, tcp_socket/1, http_open/3, http_get/3, http_server/2,
    '$missing_library'/1
]).
:- meta_predicate thread_local(:), with_mutex(+, 0).

lacks(Feature) :-
    advice(Feature, Advice),
    throw(error(existence_error(feature, Feature), context(_, Advice))).

advice(threads, 'oxylog has no Prolog threads; a host may run an engine on each of its own').
advice(chr, 'oxylog has no Constraint Handling Rules').
advice(real_constraints, 'oxylog has no constraints over reals or rationals; library(clpfd) has them over integers').
advice(networking, 'oxylog has no networking; a host may register predicates for it').

% The error for a library that is not here.
'$missing_library'(Name) :-
    ( Name = Folder/_ -> true ; Folder = Name ),
    (   atom(Folder), \+ is_offline(Name), library_feature(Folder, Feature) -> lacks(Feature)
    ;   existence_error(source_sink, library(Name))
    ).

library_feature(chr, chr).
library_feature(clpr, real_constraints).
library_feature(clpq, real_constraints).
library_feature(thread_pool, threads).
library_feature(http, networking).
library_feature(socket, networking).
library_feature(ssl, networking).

% These are kept with the networking libraries, and only convert text.
is_offline(http/Name) :- memberchk(Name, [json_convert, js_grammar, js_write, html_write, html_quasiquotations, mimetype]).

%! thread_local(:Indicators)
%! with_mutex(+Mutex, :Goal)
%! thread_self(?Name)
%  An engine has one thread, `main`, so these are dynamic/1, once/1 and a constant.
thread_local(Indicators) :- dynamic(Indicators).
with_mutex(_, Goal) :- once(Goal).
thread_self(main).

thread_create(_, _) :- lacks(threads).
thread_create(_, _, _) :- lacks(threads).
thread_join(_) :- lacks(threads).
thread_join(_, _) :- lacks(threads).
thread_send_message(_, _) :- lacks(threads).
thread_get_message(_) :- lacks(threads).
message_queue_create(_) :- lacks(threads).
mutex_create(_) :- lacks(threads).
engine_create(_, _, _) :- lacks(threads).
chr_constraint(_) :- lacks(chr).
tcp_connect(_, _, _) :- lacks(networking).
tcp_socket(_) :- lacks(networking).
http_open(_, _, _) :- lacks(networking).
http_get(_, _, _) :- lacks(networking).
http_server(_, _) :- lacks(networking).
