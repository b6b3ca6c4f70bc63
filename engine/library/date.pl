% Dates and times in the Gregorian calendar. There is no table of time zones: `local` is UTC.

:- module(date, [
    date_time_stamp/2, stamp_date_time/3, date_time_value/3, day_of_the_week/2, format_time/3
]).

% Days since 1970. Years are counted from March, so that a leap day is the last of its year.
day_number(Year, Month, Day, Number) :-
    Y is Year + (Month - 3) div 12, M is (Month - 3) mod 12,
    Number is 365 * Y + Y div 4 - Y div 100 + Y div 400 + (153 * M + 2) // 5 + Day - 719469.

calendar_date(Number, Year, Month, Day) :-
    Latest is 1971 + (Number * 400) div 146097,
    between(0, 2, Back), Year is Latest - Back, day_number(Year, 1, 1, NewYear), NewYear =< Number,
    between(1, 12, Month), Next is Month + 1, day_number(Year, Next, 1, End), Number < End, !,
    day_number(Year, Month, 0, Start), Day is Number - Start.

%! date_time_stamp(+Date, -Stamp)
%  The seconds since 1970 of `date(Y, M, D)` or `date(Y, M, D, H, Mn, S, Offset, Zone, Summer)`.
date_time_stamp(Date, Stamp) :-
    must_be(nonvar, Date),
    (   Date = date(Year, Month, Day) -> true
    ;   Date = date(Year, Month, Day, Hour, Minute, Second, Offset, _, _) -> true
    ;   type_error(date, Date)
    ),
    copy_term([Hour, Minute, Second, Offset], [H, M, S, West]),
    term_variables([H, M, S, West], Missing), maplist(=(0), Missing),
    day_number(Year, Month, Day, Number),
    Stamp is float(Number * 86400 + H * 3600 + M * 60 + S + West).

%! stamp_date_time(+Stamp, -Date, +Zone)
%  The `date/9` of a stamp, in `'UTC'`, `local` or so many seconds west of UTC.
stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Second, Offset, Name, -), Zone) :-
    (   integer(Zone) -> Offset = Zone, Name = (-)
    ;   must_be(oneof(['UTC', local]), Zone), Offset = 0, Name = 'UTC'
    ),
    Minutes is floor(float(Stamp - Offset)) div 60, Number is Minutes div 1440,
    calendar_date(Number, Y, M, D), Year-Month-Day = Y-M-D,
    Hour is Minutes mod 1440 // 60, Minute is Minutes mod 60,
    Second is float(Stamp - Offset - Minutes * 60).

%! date_time_value(?Field, +Date, -Value)
%  The `year`, `month`, `day`, `hour`, `minute`, `second`, `utc_offset`, `date` or `time` of a `date/9`.
date_time_value(Field, date(Y, M, D, H, Mn, S, Offset, _, _), Value) :-
    Fields = [year-Y, month-M, day-D, hour-H, minute-Mn, second-S, utc_offset-Offset,
              date-date(Y, M, D), time-time(H, Mn, S)],
    ( var(Field) -> member(Field-Value, Fields) ; memberchk(Field-Value, Fields) ).

%! day_of_the_week(+Date, -Day)
%  From 1 for Monday to 7 for Sunday, of `date(Y, M, D)`.
day_of_the_week(date(Year, Month, Day), Weekday) :-
    day_number(Year, Month, Day, Number), Weekday is (Number + 3) mod 7 + 1.

%! format_time(+Output, +Format, +Time)
%  Writes a stamp or a date as `strftime` does, with `%Y %y %m %d %e %j %H %I %M %S %p %A %a %B %b %u %F %T %s %z`.
format_time(Output, Format, Time) :-
    ( number(Time) -> Stamp = Time ; date_time_stamp(Time, Stamp) ),
    ( compound(Time), arg(7, Time, Zone), integer(Zone) -> true ; Zone = 0 ),
    stamp_date_time(Stamp, Date, Zone),
    format(Output, "~@", [fill_in(Format, Date)]).

fill_in(Format, Date) :- string_chars(Format, Chars), fill(Chars, Date).

fill([], _).
fill(['%', Letter|Rest], Date) :- !,
    ( field(Letter, Date) -> fill(Rest, Date) ; domain_error(time_format, Letter) ).
fill([Char|Rest], Date) :- put_char(Char), fill(Rest, Date).

field('%', _) :- put_char('%').
field('Y', date(Year, _, _, _, _, _, _, _, _)) :- write(Year).
field(y, date(Year, _, _, _, _, _, _, _, _)) :- padded(Year mod 100, 2, 0'0).
field(m, date(_, Month, _, _, _, _, _, _, _)) :- padded(Month, 2, 0'0).
field(d, date(_, _, Day, _, _, _, _, _, _)) :- padded(Day, 2, 0'0).
field(e, date(_, _, Day, _, _, _, _, _, _)) :- padded(Day, 2, 0'\s).
field(j, date(Year, Month, Day, _, _, _, _, _, _)) :-
    day_number(Year, Month, Day, Number), day_number(Year, 1, 0, Start), padded(Number - Start, 3, 0'0).
field('H', date(_, _, _, Hour, _, _, _, _, _)) :- padded(Hour, 2, 0'0).
field('I', date(_, _, _, Hour, _, _, _, _, _)) :- padded((Hour - 1) mod 12 + 1, 2, 0'0).
field(p, date(_, _, _, Hour, _, _, _, _, _)) :- ( Hour < 12 -> write('AM') ; write('PM') ).
field('M', date(_, _, _, _, Minute, _, _, _, _)) :- padded(Minute, 2, 0'0).
field('S', date(_, _, _, _, _, Second, _, _, _)) :- padded(floor(Second), 2, 0'0).
field(u, Date) :- date_time_value(date, Date, Day), day_of_the_week(Day, Weekday), write(Weekday).
field('A', Date) :-
    date_time_value(date, Date, Day), day_of_the_week(Day, Weekday),
    word(Weekday, "Monday Tuesday Wednesday Thursday Friday Saturday Sunday").
field('B', date(_, Month, _, _, _, _, _, _, _)) :-
    word(Month, "January February March April May June July August September October November December").
field(a, Date) :- shortened('A', Date).
field(b, Date) :- shortened('B', Date).
field('F', Date) :- fill_in("%Y-%m-%d", Date).
field('T', Date) :- fill_in("%H:%M:%S", Date).
field(s, Date) :- date_time_stamp(Date, Stamp), format("~d", [floor(Stamp)]).
field(z, date(_, _, _, _, _, _, West, _, _)) :-
    ( West > 0 -> write(-) ; write(+) ), padded(abs(West) // 3600 * 100 + abs(West) // 60 mod 60, 4, 0'0).

padded(Value, Width, Fill) :- format(string(Text), "~*t~d~*|", [Fill, Value, Width]), write(Text).

word(Index, Text) :- split_string(Text, " ", "", Words), nth1(Index, Words, Word), write(Word).

shortened(Letter, Date) :-
    with_output_to(string(Long), field(Letter, Date)), sub_string(Long, 0, 3, _, Short), write(Short).
