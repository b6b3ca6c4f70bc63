% Dates and times in the Gregorian calendar. There is no table of time zones: `local` is UTC.

:- module(date, [
    date_time_stamp/2, stamp_date_time/3, date_time_value/3, day_of_the_week/2, day_of_the_year/2,
    format_time/3, parse_time/2, parse_time/3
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

%! day_of_the_year(+Date, -Day)
%  From 1 for the first of January, of `date(Y, M, D)`.
day_of_the_year(date(Year, Month, Day), Count) :-
    day_number(Year, Month, Day, Number), day_number(Year, 1, 0, Start), Count is Number - Start.

%! parse_time(+Text, -Stamp)
%! parse_time(+Text, ?Format, -Stamp)
%  Reads a calendar, week or ordinal date in the Format `iso_8601`, with or without a time and a zone.
parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).
parse_time(Text, iso_8601, Stamp) :-
    string_codes(Text, Codes), once(phrase(moment(Date), Codes)), date_time_stamp(Date, Stamp).

moment(date(Year, Month, Day, Hour, Minute, Second, West, -, -)) -->
    figures(4, Year), day_in(Year, Month, Day),
    ( ( "T" | " " ), figures(2, Hour), ( part(0':, Minute), ( seconds(Second) | [] ) | [] ), zone(West) | [] ).

% A day beyond the end of January counts on into the year.
day_in(_, Month, Day) --> part(0'-, Month), part(0'-, Day).
day_in(_, 1, Day) --> ( "-" | [] ), figures(3, Day).
day_in(_, Month, 1) --> "-", figures(2, Month).
day_in(Year, 1, Day) -->
    ( "-" | [] ), "W", figures(2, Week), ( ( "-" | [] ), figures(1, Weekday) | { Weekday = 1 } ),
    { day_of_the_week(date(Year, 1, 4), Fourth), Day is 7 * Week + Weekday - Fourth - 3 }.

seconds(Second) -->
    part(0':, Whole),
    (   ( "." | "," ), digits([First|Rest])
    ->  { number_codes(Fraction, [0'0, 0'., First|Rest]), Second is Whole + Fraction }
    ;   { Second = Whole }
    ).

zone(0) --> "Z" | [].
zone(West) -->
    ( "+", { Sign = -1 } | "-", { Sign = 1 } ), figures(2, Hours), ( part(0':, Minutes) | { Minutes = 0 } ),
    { West is Sign * (Hours * 3600 + Minutes * 60) }.

part(Separator, Value) --> ( [Separator] | [] ), figures(2, Value).

figures(Count, Value) --> { length(Codes, Count) }, foldl(digit, Codes), { number_codes(Value, Codes) }.

%! format_time(+Output, +Format, +Time)
%  Writes a stamp or a date as `strftime` does in the C locale. `%f` and `%3f` are parts of a second, and `%:z` has a colon.
format_time(Output, Format, Time) :-
    ( number(Time) -> Stamp = Time ; date_time_stamp(Time, Stamp) ),
    ( compound(Time), arg(7, Time, Zone), integer(Zone) -> true ; Zone = 0 ),
    stamp_date_time(Stamp, Date, Zone),
    format(Output, "~@", [fill_in(Format, Date)]).

fill_in(Format, Date) :- string_chars(Format, Chars), fill(Chars, Date).

fill([], _).
fill(['%', :, z|Rest], Date) :- !, offset(Date, :), fill(Rest, Date).
fill(['%', Digit, f|Rest], Date) :- char_type(Digit, digit(Places)), !, fraction(Places, Date), fill(Rest, Date).
fill(['%', Letter|Rest], Date) :- !,
    ( field(Letter, Date) -> fill(Rest, Date) ; domain_error(time_format, Letter) ).
fill([Char|Rest], Date) :- put_char(Char), fill(Rest, Date).

field('%', _) :- put_char('%').
field('Y', date(Year, _, _, _, _, _, _, _, _)) :- write(Year).
field(y, date(Year, _, _, _, _, _, _, _, _)) :- padded(Year mod 100, 2, 0'0).
field(m, date(_, Month, _, _, _, _, _, _, _)) :- padded(Month, 2, 0'0).
field(d, date(_, _, Day, _, _, _, _, _, _)) :- padded(Day, 2, 0'0).
field(e, date(_, _, Day, _, _, _, _, _, _)) :- padded(Day, 2, 0'\s).
field(j, Date) :- counts(Date, Count, _), padded(Count, 3, 0'0).
field('H', date(_, _, _, Hour, _, _, _, _, _)) :- padded(Hour, 2, 0'0).
field('I', date(_, _, _, Hour, _, _, _, _, _)) :- padded((Hour - 1) mod 12 + 1, 2, 0'0).
field(p, date(_, _, _, Hour, _, _, _, _, _)) :- ( Hour < 12 -> write('AM') ; write('PM') ).
field('M', date(_, _, _, _, Minute, _, _, _, _)) :- padded(Minute, 2, 0'0).
field('S', date(_, _, _, _, _, Second, _, _, _)) :- padded(floor(Second), 2, 0'0).
field(f, Date) :- fraction(6, Date).
field(k, date(_, _, _, Hour, _, _, _, _, _)) :- padded(Hour, 2, 0'\s).
field(l, date(_, _, _, Hour, _, _, _, _, _)) :- padded((Hour - 1) mod 12 + 1, 2, 0'\s).
field('P', date(_, _, _, Hour, _, _, _, _, _)) :- ( Hour < 12 -> write(am) ; write(pm) ).
field('C', date(Year, _, _, _, _, _, _, _, _)) :- padded(Year div 100, 2, 0'0).
field(u, Date) :- counts(Date, _, Weekday), write(Weekday).
field(w, Date) :- counts(Date, _, Weekday), padded(Weekday mod 7, 1, 0'0).
field('U', Date) :- counts(Date, Count, Weekday), padded((Count + 6 - Weekday mod 7) // 7, 2, 0'0).
field('W', Date) :- counts(Date, Count, Weekday), padded((Count + 7 - Weekday) // 7, 2, 0'0).
field('V', Date) :- thursday(Date, Day), day_of_the_year(Day, Count), padded((Count + 6) // 7, 2, 0'0).
field('G', Date) :- thursday(Date, date(Year, _, _)), write(Year).
field('A', Date) :-
    counts(Date, _, Weekday),
    word(Weekday, "Monday Tuesday Wednesday Thursday Friday Saturday Sunday").
field('B', date(_, Month, _, _, _, _, _, _, _)) :-
    word(Month, "January February March April May June July August September October November December").
field(a, Date) :- shortened('A', Date).
field(b, Date) :- shortened('B', Date).
field(Letter, Date) :- short_for(Letter, Format), fill_in(Format, Date).
field(s, Date) :- date_time_stamp(Date, Stamp), format("~d", [floor(Stamp)]).
field(z, Date) :- offset(Date, '').
field('Z', Date) :- ( arg(7, Date, 0) -> write('UTC') ; offset(Date, '') ).

short_for('F', "%Y-%m-%d").
short_for('T', "%H:%M:%S").
short_for('X', "%T").
short_for('R', "%H:%M").
short_for(r, "%I:%M:%S %p").
short_for('D', "%m/%d/%y").
short_for(x, "%D").
short_for(c, "%a %b %e %T %Y").
short_for(+, "%c").
short_for(h, "%b").
short_for(n, "\n").
short_for(t, "\t").

counts(Date, Count, Weekday) :-
    date_time_value(date, Date, Day), day_of_the_year(Day, Count), day_of_the_week(Day, Weekday).

% An ISO week belongs to the year that its Thursday is in.
thursday(Date, date(Y, M, D)) :-
    counts(Date, _, Weekday), date_time_value(date, Date, date(Year, Month, Day)),
    day_number(Year, Month, Day + 4 - Weekday, Number), calendar_date(Number, Y, M, D).

fraction(Places, date(_, _, _, _, _, Second, _, _, _)) :-
    padded(min(round(float_fractional_part(Second) * 10 ^ Places), 10 ^ Places - 1), Places, 0'0).

offset(date(_, _, _, _, _, _, West, _, _), Separator) :-
    ( West > 0 -> write(-) ; write(+) ),
    padded(abs(West) // 3600, 2, 0'0), write(Separator), padded(abs(West) // 60 mod 60, 2, 0'0).

padded(Value, Width, Fill) :- format(string(Text), "~*t~d~*|", [Fill, Value, Width]), write(Text).

word(Index, Text) :- split_string(Text, " ", "", Words), nth1(Index, Words, Word), write(Word).

shortened(Letter, Date) :-
    with_output_to(string(Long), field(Letter, Date)), sub_string(Long, 0, 3, _, Short), write(Short).
