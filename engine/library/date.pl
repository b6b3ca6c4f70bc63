% Dates and times in the Gregorian calendar.

:- module(date, [
    date_time_stamp/2, stamp_date_time/3, date_time_value/3, day_of_the_week/2, day_of_the_year/2,
    format_time/3, format_time/4, parse_time/2, parse_time/3
]).

% The builtins know only years of four digits. The calendar repeats every 400 years, so a time that
% is far off is moved by whole cycles.
near(Time, Near, Cycles) :-
    cycle(Cycle), ( abs(Time) < 15 * Cycle -> Cycles = 0 ; Cycles is Time div Cycle - sign(Time) * 10 ),
    Near is Time - Cycles * Cycle.

cycle(12622780800).

% The start of a day, whose month and day may be beyond their ranges.
midnight(Year, Month, Day, Time) :-
    Whole is Year + (Month - 1) div 12, Near is Whole mod 400, InYear is (Month - 1) mod 12 + 1,
    '$month_start'(Near, InYear, Start), cycle(Cycle),
    Time is Start + Whole div 400 * Cycle + (Day - 1) * 86400.

calendar_date(Time, date(Year, Month, Day)) :-
    near(Time, Near, Cycles), '$calendar_date'(Near, NearYear, Month, Day), Year is NearYear + 400 * Cycles.

strftime(Format, Time, Text) :- near(Time, Near, _), '$strftime'(Format, Near, Text).

local_zone(Time, West, Name, Summer) :- near(Time, Near, _), '$local_zone'(Near, West, Name, Summer).

%! date_time_stamp(+Date, -Stamp)
%  The seconds since 1970 of `date(Y, M, D)` or `date(Y, M, D, H, Mn, S, Offset, Zone, Summer)`. Without an
%  offset the time is local, and the last three arguments are filled in.
date_time_stamp(Date, Stamp) :- placed(Date, Clock, West, _), Stamp is float(Clock + West).

% Clock is what the date's own clocks show, in seconds since they showed 1970.
placed(Date, Clock, West, Zone) :-
    must_be(nonvar, Date),
    (   Date = date(Year, Month, Day) -> true
    ;   Date = date(Year, Month, Day, Hour, Minute, Second, West, Zone, Summer) -> true
    ;   type_error(date, Date)
    ),
    copy_term([Hour, Minute, Second], [H, M, S]), term_variables([H, M, S], Missing), maplist(=(0), Missing),
    midnight(Year, Month, Day, Start), Given is Start + H * 3600 + M * 60 + S,
    (   nonvar(West) -> Clock = Given
    ;   Zone == 'UTC' -> West = 0, Clock = Given
    ;   Whole is floor(float(Given)), near(Whole, Near, _), '$local_times'(Near, Earlier, Later),
        ( '$local_zone'(Earlier, _, _, Kind), Kind == Summer -> Time = Earlier ; Time = Later ),
        '$local_zone'(Time, West, Name, Found), Clock is Given + (Time - Near - West),
        ignore(Zone = Name), ignore(Summer = Found)
    ).

%! stamp_date_time(+Stamp, -Date, +Zone)
%  The `date/9` of a stamp, in `'UTC'`, `local` or so many seconds west of UTC.
stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Second, West, Name, Summer), Zone) :-
    Whole is floor(float(Stamp)),
    (   integer(Zone) -> West-Name-Summer = Zone-(-)-(-)
    ;   Zone == 'UTC' -> West-Name-Summer = 0-'UTC'-(-)
    ;   Zone == local -> local_zone(Whole, West, Name, Summer)
    ;   must_be(atom, Zone), domain_error(timezone, Zone)
    ),
    Clock is Whole - West, calendar_date(Clock, date(Year, Month, Day)),
    Hour is Clock mod 86400 // 3600, Minute is Clock mod 3600 // 60, Second is Clock mod 60 + (float(Stamp) - Whole).

%! date_time_value(?Field, +Date, -Value)
%  The `year`, `month`, `day`, `hour`, `minute`, `second`, `utc_offset`, `time_zone`, `daylight_saving`,
%  `date` or `time` of a `date/9`.
date_time_value(Field, date(Y, M, D, H, Mn, S, West, Zone, Summer), Value) :-
    exclude(is_unknown, [time_zone-Zone, daylight_saving-Summer], Known),
    append([year-Y, month-M, day-D, hour-H, minute-Mn, second-S, utc_offset-West|Known],
           [date-date(Y, M, D), time-time(H, Mn, S)], Fields),
    ( var(Field) -> member(Field-Value, Fields) ; memberchk(Field-Value, Fields) ).

is_unknown(_-Value) :- Value == (-).

%! day_of_the_week(+Date, -Day)
%! day_of_the_year(+Date, -Day)
%  Of `date(Y, M, D)`: from 1 for Monday to 7 for Sunday, or from 1 for the first of January.
day_of_the_week(date(Year, Month, Day), Weekday) :- midnight(Year, Month, Day, Time), figure('%u', Time, Weekday).
day_of_the_year(date(Year, Month, Day), Count) :-
    midnight(Year, Month, Day, Time), midnight(Year, 1, 0, Start), Count is (Time - Start) // 86400.

figure(Format, Time, Number) :- strftime(Format, Time, Text), number_string(Number, Text).

%! parse_time(+Text, -Stamp)
%! parse_time(+Text, ?Format, -Stamp)
%  Reads a time in the Format `iso_8601` or `rfc_1123`. Without a zone it is in UTC. Fails if there is no such time.
parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).
parse_time(Text, Format, Stamp) :-
    string_codes(Text, Codes),
    (   phrase(iso_date(Date), Codes, Rest), phrase(iso_time(Time, Part), Rest),
        format(string(Plain), "~s~s", [Date, Time]), '$parse_time'(iso_8601, Plain, Found)
    ->  Format = iso_8601
    ;   Format = rfc_1123, Part = 0, '$parse_time'(rfc_1123, Codes, Found)
    ),
    % The builtin reads a leap second as the second before it.
    ( sub_string(Text, _, _, _, ":59:60") -> Stamp is Found + 1 + Part ; Stamp is Found + Part ).

% The builtin reads calendar dates, so a month, a week or a day of the year is written as one.
iso_date(Codes) -->
    figures(4, Year),
    (   dash, figures(2, Month), dash, figures(2, Day)
    |   "-", figures(2, Month), { Day = 1 }
    |   dash, day_in(Year, Time), { calendar_date(Time, date(Other, Month, Day)) }
    ),
    { ignore(Other = Year), format(codes(Codes), "~`0t~d~4|-~`0t~d~7|-~`0t~d~10|", [Other, Month, Day]) }.

day_in(Year, Time) --> figures(3, Day), { midnight(Year, 1, Day, Time), calendar_date(Time, date(Year, _, _)) }.
day_in(Year, Time) -->
    "W", figures(2, Week), ( dash, figures(1, Weekday) | { Weekday = 1 } ),
    {   between(1, 7, Weekday), day_of_the_week(date(Year, 1, 4), Fourth),
        midnight(Year, 1, 7 * Week + Weekday - Fourth - 3, Time), figure('%V', Time, Week)
    }.

% Part is the fraction of a second, which the builtin is not given.
iso_time([], 0) --> [].
iso_time([0'T|Codes], Part) -->
    ( "T" | " " ), clock(Clock),
    (   ( "." | "," ), digits([First|Rest]), { length(Clock, Length), Length >= 6 }
    ->  { number_codes(Part, [0'0, 0'., First|Rest]) }
    ;   { Part = 0 }
    ),
    ( whites, ( "UTC" | "GMT" ) -> { Codes = Clock } ; remainder(Zone), { append(Clock, Zone, Codes) } ).

clock(Codes) --> ( [Code], { memberchk(Code, `0123456789:`) } -> { Codes = [Code|Rest] }, clock(Rest) ; { Codes = [] } ).

dash --> "-" | [].

figures(Count, Value) --> { length(Codes, Count) }, foldl(digit, Codes), { number_codes(Value, Codes) }.

%! format_time(+Output, +Format, +Time)
%! format_time(+Output, +Format, +Time, +Locale)
%  Writes a date, or a stamp in local time, as `strftime` does in the Locale `posix`. `%f` and `%3f` are parts
%  of a second, and `%:z` has a colon.
format_time(Output, Format, Time, Locale) :-
    must_be(atom, Locale), ( Locale == posix -> format_time(Output, Format, Time) ; domain_error(locale, Locale) ).
format_time(Output, Format, Time) :-
    (   number(Time)
    ->  Whole is floor(float(Time)), local_zone(Whole, West, Zone, _), Clock is Whole - West, Part is Time - Whole
    ;   copy_term(Time, Date), placed(Date, Exact, West, Zone), Clock is floor(float(Exact)),
        ( arg(6, Date, Second), number(Second) -> Part is Second - floor(float(Second)) ; Part = 0 )
    ),
    format(Output, "~@", [fill_in(Format, time(Clock, Part, West, Zone))]).

fill_in(Format, Time) :- string_chars(Format, Chars), fill(Chars, Time).

fill([], _).
fill(['%', :, z|Rest], Time) :- !, offset(Time, :), fill(Rest, Time).
fill(['%'|Chars], Time) :- places(Chars, 0, Places, Rest), !, fraction(Places, Time), fill(Rest, Time).
fill(['%', Letter|Rest], Time) :- !,
    ( field(Letter, Time) -> fill(Rest, Time) ; domain_error(time_format, Letter) ).
fill([Char|Rest], Time) :- put_char(Char), fill(Rest, Time).

places([f|Rest], Given, Places, Rest) :- ( Given =:= 0 -> Places = 6 ; Places = Given ).
places([Char|Chars], Before, Places, Rest) :-
    char_type(Char, digit(Digit)), Before < 10, After is 10 * Before + Digit, places(Chars, After, Places, Rest).

% The builtin writes the fields that need neither the year nor the zone.
field(Letter, time(Clock, _, _, _)) :-
    sub_atom('aAbBdehHIjklmMnpPRStTuUVwW%', _, 1, _, Letter),
    atom_concat('%', Letter, Format), strftime(Format, Clock, Text), write(Text).
field('Y', Time) :- year(Time, Year), write(Year).
field(y, Time) :- year(Time, Year), padded(Year mod 100, 2).
field('C', Time) :- year(Time, Year), padded(Year div 100, 2).
field('G', Time) :- week_year(Time, Year), write(Year).
field(g, Time) :- week_year(Time, Year), padded(Year mod 100, 2).
field(s, time(Clock, _, West, _)) :- format("~d", [Clock + West]).
field(z, Time) :- offset(Time, '').
field('Z', Time) :-
    Time = time(_, _, West, Zone),
    ( atom(Zone), Zone \== (-) -> write(Zone) ; West =:= 0 -> write('UTC') ; offset(Time, '') ).
field(Letter, Time) :- short_for(Letter, Format), fill_in(Format, Time).

short_for('F', "%Y-%m-%d").
short_for('X', "%T").
short_for(r, "%I:%M:%S %p").
short_for('D', "%m/%d/%y").
short_for(x, "%D").
short_for(c, "%a %b %e %T %Y").
short_for(+, "%c").

year(time(Clock, _, _, _), Year) :- calendar_date(Clock, date(Year, _, _)).

week_year(time(Clock, _, _, _), Year) :- near(Clock, Near, Cycles), figure('%G', Near, Found), Year is Found + 400 * Cycles.

fraction(Places, time(_, Part, _, _)) :- padded(min(round(float(Part) * 10 ^ Places), 10 ^ Places - 1), Places).

offset(time(_, _, West, _), Separator) :-
    ( West > 0 -> write(-) ; write(+) ),
    padded(abs(West) // 3600, 2), write(Separator), padded(abs(West) // 60 mod 60, 2).

padded(Value, Width) :- format(string(Text), "~`0t~d~*|", [Value, Width]), write(Text).
