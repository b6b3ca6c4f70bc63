//! The text of numbers for `format/2`, to any number of digits.

use dashu_base::{Abs, Signed};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::limits::detach;
use crate::syntax::literals::{self, MANY_DIGITS};
use crate::term::Number;

/// No float has a digit other than zero past this one.
const EXACT_DIGITS: usize = 1100;

/// `~d`, `~D`, `~I`, `~r` and `~R`; `None` for a bad radix.
pub fn integer_text(value: &IBig, letter: char, count: Option<usize>) -> Option<String> {
    let sign = if value.is_negative() { "-" } else { "" };
    let magnitude = value.abs();
    let digits = match letter {
        'r' | 'R' => {
            let radix = u8::try_from(count.unwrap_or(8)).ok().filter(|r| (2..=36).contains(r))?;
            let digits = literals::digits(&magnitude, radix);
            if letter == 'R' { digits.to_uppercase() } else { digits }
        }
        'I' => grouped(&literals::digits(&magnitude, 10), count.unwrap_or(3), '_'),
        _ => with_point(&magnitude, count.unwrap_or(0), if letter == 'D' { 3 } else { 0 }),
    };
    Some([sign, &digits].concat())
}

fn grouped(digits: &str, size: usize, separator: char) -> String {
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(size) {
            text.push(separator);
        }
        text.push(digit);
    }
    text
}

/// The digits with a point before the last `places`.
fn with_point(magnitude: &IBig, places: usize, group: usize) -> String {
    let digits = literals::digits(magnitude, 10);
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    [&*grouped(whole, group, ','), if places > 0 { "." } else { "" }, fraction].concat()
}

fn special(value: f64) -> Option<String> {
    (!value.is_finite()).then(|| value.to_string().to_lowercase())
}

/// `~Nf`. Integers and rationals keep every digit.
pub fn fixed(number: &Number, places: usize) -> String {
    let padded = |text: &str, given: usize| [text, &"0".repeat(places - given)].concat();
    if let Number::Float(value) = number {
        let exact = places.min(EXACT_DIGITS);
        return special(*value).unwrap_or_else(|| padded(&format!("{value:.exact$}"), exact));
    }
    let is_rational = matches!(number, Number::Rational(_));
    let given = if is_rational { places } else { places.min(1) };
    let is_slow = given > MANY_DIGITS || is_rational && number.digits() * 20 > MANY_DIGITS;
    let number = number.clone();
    let scale = move || {
        (number.to_rational().unwrap_or_default() * RBig::from(UBig::from(10u8).pow(given))).round()
    };
    let scaled = if is_slow { detach::detached_or_empty(scale) } else { scale() };
    padded(&integer_text(&scaled, 'd', Some(given)).unwrap_or_default(), given)
}

fn digits_and_exponent(value: f64, places: usize) -> (String, i32) {
    let exact = places.min(EXACT_DIGITS);
    let text = format!("{value:.exact$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    ([digits, &"0".repeat(places - exact)].concat(), exponent.parse().unwrap_or(0))
}

/// `~Ne`, as C's `%e`.
pub fn exponential(value: f64, places: usize) -> String {
    special(value).unwrap_or_else(|| {
        let (digits, exponent) = digits_and_exponent(value, places);
        digits + &format!("e{exponent:+03}")
    })
}

/// `~Ng`, as C's `%g`.
pub fn general(value: f64, precision: usize) -> String {
    let trimmed = |text: String| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    };
    special(value).unwrap_or_else(|| {
        let places = precision.clamp(1, EXACT_DIGITS) - 1;
        let (digits, exponent) = digits_and_exponent(value, places);
        match places.checked_add_signed(-exponent as isize).filter(|_| exponent >= -4) {
            Some(places) => trimmed(fixed(&Number::Float(value), places)),
            None => format!("{}e{exponent:+03}", trimmed(digits)),
        }
    })
}
