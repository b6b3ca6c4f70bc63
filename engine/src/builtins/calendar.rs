//! The calendar and the time zones behind `library(date)`, from `jiff`.
//!
//! Times are whole seconds since 1970. The library keeps them within the years that `jiff` knows.

use jiff::fmt::{rfc2822, strtime, temporal::Pieces};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, civil};

use super::files::variable;
use super::text::{any_text, unify_number, unify_text};
use crate::machine::{Builtin, Machine};
use crate::syntax::TextType;
use crate::term::{Cell, Fault, Number, Result};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$month_start", "+Year, +Month, -Time", "", month_start),
    Builtin::inline("$calendar_date", "+Time, -Year, -Month, -Day", "", calendar_date),
    Builtin::inline("$local_zone", "+Time, -West, -Name, -Summer", "", local_zone),
    Builtin::inline("$local_times", "+Clock, -Earlier, -Later", "", local_times),
    Builtin::inline("$strftime", "+Format, +Time, -Text", "", strftime),
    Builtin::inline("$parse_time", "+Format, +Text, -Stamp", "", parse_time),
];

fn out_of_range(error: jiff::Error) -> Fault {
    Fault::representation("time").because(error.to_string())
}

fn timestamp(m: &Machine, time: Cell) -> Result<Timestamp> {
    Timestamp::from_second(m.integer_argument(time)?).map_err(out_of_range)
}

fn in_utc(m: &Machine, time: Cell) -> Result<civil::DateTime> {
    Ok(Offset::UTC.to_datetime(timestamp(m, time)?))
}

fn month_start(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (year, month) = (m.integer_argument(a[0])?, m.integer_argument(a[1])?);
    let date = civil::Date::new(year as i16, month as i8, 1);
    let time = date.and_then(|date| Offset::UTC.to_timestamp(date.into())).map_err(out_of_range)?;
    Ok(m.unify_each(&a[2..], [time.as_second()].map(Cell::int)))
}

fn calendar_date(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let date = in_utc(m, a[0])?;
    Ok(m.unify_each(
        &a[1..],
        [date.year().into(), date.month().into(), date.day().into()].map(Cell::int),
    ))
}

/// The zone is part of the environment, so in a sandbox it is UTC.
fn zone(m: &mut Machine) -> TimeZone {
    let zone = match variable(m, "TZ") {
        Err(_) => return TimeZone::UTC,
        // `TZ` may be a path, so the system is not asked about a value that the program has set.
        Ok(Some(name)) if std::env::var("TZ").ok().as_ref() != Some(&name) => {
            TimeZone::get(&name).or_else(|_| TimeZone::posix(&name))
        }
        Ok(_) => TimeZone::try_system(),
    };
    zone.unwrap_or(TimeZone::UTC)
}

fn local_zone(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let zone = zone(m);
    let info = zone.to_offset_info(timestamp(m, a[0])?);
    Ok(m.unify_each(&a[1..], [(-info.offset().seconds()).into()].map(Cell::int))
        && unify_text(m, a[2], TextType::Atom, info.abbreviation())?
        && m.unify(a[3], Cell::boolean(info.dst().is_dst())))
}

/// The times at which local clocks show `Clock`. They differ where the clocks are changed.
fn local_times(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let times = zone(m).to_ambiguous_timestamp(in_utc(m, a[0])?);
    let (earlier, later) = (times.earlier(), times.later());
    let times = [earlier.map_err(out_of_range)?, later.map_err(out_of_range)?];
    Ok(m.unify_each(&a[1..], times.map(Timestamp::as_second).map(Cell::int)))
}

fn strftime(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = strtime::format(&*any_text(m, a[0])?, in_utc(m, a[1])?).map_err(out_of_range)?;
    unify_text(m, a[2], TextType::String, &text)
}

/// Fails unless the text is a calendar date in the format. Without an offset, it is in UTC.
fn parse_time(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = any_text(m, a[1])?;
    let seconds = if &*any_text(m, a[0])? == "rfc_1123" {
        let parser = rfc2822::DateTimeParser::new().relaxed_weekday(true);
        parser.parse_timestamp(&*text).ok().map(Timestamp::as_second)
    } else {
        let pieces = Pieces::parse(&*text).ok().filter(|p| p.time_zone_annotation().is_none());
        pieces.map(|pieces| {
            // A timestamp cannot hold the last day of 9999, which files use for "never".
            let clock = pieces.date().to_datetime(pieces.time().unwrap_or_default());
            let east = pieces.to_numeric_offset().unwrap_or(Offset::UTC).seconds();
            clock.duration_since(civil::date(1970, 1, 1).into()).as_secs() - i64::from(east)
        })
    };
    Ok(seconds.is_some_and(|seconds| unify_number(m, a[2], &Number::Float(seconds as f64))))
}
