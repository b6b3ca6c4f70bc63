% Dates, times and zones.

in_zone(Zone, Goal) :- setup_call_cleanup(setenv('TZ', Zone), once(Goal), unsetenv('TZ')).

in_paris(Goal) :- in_zone('CET-1CEST,M3.5.0,M10.5.0/3', Goal).

:- begin_tests(dates).

time_of('2020-01-02T03:04:05.5+01:00', 1577930645.5).
time_of("20200102T0304", 1577934240.0).
time_of('2020-01-02 03:04 UTC', 1577934240.0).
time_of('2020-01-02', 1577923200.0).
time_of('2006-W49-5', 1165536000.0).
time_of('2006-342', 1165536000.0).
time_of('2006-12', 1164931200.0).
time_of('2016-12-31T23:59:60Z', 1483228800.0).
time_of('9999-12-31', 253402214400.0).
time_of('Fri, 08 Dec 2006 15:29:44 GMT', 1165591784.0).

test(parse, [forall(time_of(Text, Expected)), Stamp == Expected]) :- parse_time(Text, Stamp).
test(no_such_time, [forall(member(Text, [soon, '2020-31-12', '31122020', '2021-02-29', '2021-366', '2021-W53-1', '2021-W01-8',
                                         '2020-01-02T25:00', '2020-01-02T10:61', '2020-01-02T10:30.5', '2020-01-02T10:00[Asia/Tokyo]'])), fail]) :-
    parse_time(Text, _).
test(format, X == 'Fri Jan  1 00:00:00 2021|00|00|53|2020|20|001|250|+00:00|UTC') :-
    in_zone('UTC0', format_time(atom(X), '%c|%U|%W|%V|%G|%g|%j|%3f|%:z|%Z', 1609459200.25)).
test(format_local, X == '2020-07-01 10:00 +0200 CEST 1593590400') :-
    in_paris(format_time(atom(X), '%F %R %z %Z %s', 1593590400, posix)).
test(with_iso_arithmetic, X == '2020-01-02 000|00 000') :-
    setup_call_cleanup(set_prolog_flag(iso, true),
                       ( format_time(atom(Day), '%F %3f', date(2020, 1, 2)), format_time(atom(Second), '%S %3f', 0) ),
                       set_prolog_flag(iso, false)),
    atomic_list_concat([Day, '|', Second], X).
test(unknown_field, error(domain_error(time_format, q))) :- format_time(atom(_), '%q', 0).
test(local, X == date(1970, 1, 1, 1, 0, 0.0, -3600, 'CET', false)) :- in_paris(stamp_date_time(0, X, local)).
test(local_midnight, X == 1577919600.0) :- in_paris(date_time_stamp(date(2020, 1, 2), X)).
test(clocks_go_forward, X == [-7200, 'CEST', true, 1332637200.0]) :-
    X = [West, Zone, Summer, Stamp], in_paris(date_time_stamp(date(2012, 3, 25, 2, 0, 0, West, Zone, Summer), Stamp)).
test(clocks_go_back, X == [1603585800.0, 1603589400.0]) :-
    in_paris(findall(Stamp, ( member(Summer, [true, false]), date_time_stamp(date(2020, 10, 25, 2, 30, 0, _, _, Summer), Stamp) ), X)).
test(far_off, [forall(member(Stamp-Day, [1.0e12-date(33658, 9, 27), -1.0e12-date(-29719, 4, 5)])), Back-Found == Stamp-Day]) :-
    stamp_date_time(Stamp, Date, 'UTC'), date_time_value(date, Date, Found), date_time_stamp(Date, Back).
test(fields_overflow, X == '2007-01-30') :- format_time(atom(X), '%F', date(2006, 7, 214, 0, 0, 0, 0, -, -)).
test(zone_fields, X-Y == 'UTC'-false) :-
    Date = date(2020, 1, 2, 3, 4, 5.0, 0, 'UTC', false), date_time_value(time_zone, Date, X), date_time_value(daylight_saving, Date, Y).
test(no_zone, fail) :- date_time_value(time_zone, date(2020, 1, 2, 3, 4, 5.0, 0, -, -), _).

:- end_tests(dates).
