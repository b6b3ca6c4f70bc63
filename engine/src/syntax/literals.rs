//! The text of single tokens: numbers, and atoms and strings with their quotes and escapes.

use std::fmt::Write;
use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::IBig;

use super::characters::{is_alphanumeric, is_symbol, is_visible, starts_name};
use crate::limits::{checkpoint, detach};
use crate::term::Number;

pub fn write_number(out: &mut String, number: &Number) {
    // Writing to a `String` cannot fail.
    let _ = match number {
        Number::Int(value) => write!(out, "{value}"),
        Number::Big(value) => out.write_str(&digits(value, 10)),
        Number::Rational(value) => write!(
            out,
            "{}r{}",
            digits(value.numerator(), 10),
            digits(&value.denominator().clone().into(), 10)
        ),
        Number::Float(value) => write_float(out, *value),
    };
}

/// Converting between an integer and more digits than this takes long enough to need cancelling.
pub const MANY_DIGITS: usize = 100_000;

pub fn digits(value: &IBig, radix: u8) -> String {
    if value.bit_len() < 3 * MANY_DIGITS {
        return value.in_radix(radix).to_string();
    }
    let value = Arc::new(value.clone());
    detach::detached_or_empty(move || value.in_radix(radix).to_string())
}

pub fn number_text(number: &Number) -> String {
    let mut text = String::new();
    write_number(&mut text, number);
    text
}

/// The shortest digits that read back as the same float, always with a fraction.
fn write_float(out: &mut String, value: f64) -> std::fmt::Result {
    if value.is_nan() {
        return out.write_str("1.5NaN");
    }
    if value.is_infinite() {
        return out.write_str(if value < 0.0 { "-1.0Inf" } else { "1.0Inf" });
    }
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        return write!(out, "{value}{}", if value.fract() == 0.0 { ".0" } else { "" });
    }
    let text = format!("{value:e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let fraction = if digits.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with('-') { "" } else { "+" };
    write!(out, "{digits}{fraction}e{sign}{exponent}")
}

/// Whether an atom must be quoted to read back as itself.
pub fn needs_quotes(name: &str) -> bool {
    match name.chars().next() {
        Some(first) if starts_name(first) => !name.chars().all(is_alphanumeric),
        Some(first) if is_symbol(first) => {
            let like_full_stop = |stem: &str| !stem.ends_with(|c: char| c.is_ascii());
            !name.chars().all(is_symbol)
                || name.starts_with("/*")
                || name.strip_suffix('.').is_some_and(like_full_stop)
        }
        _ => !matches!(name, "[]" | "{}" | "!" | ";"),
    }
}

pub fn write_quoted(out: &mut String, text: &str, quote: char, iso: bool) {
    out.push(quote);
    for c in checkpoint::stoppable(text.chars()) {
        match c {
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[c as usize - 7])]),
            _ if c == quote && iso => out.extend([c, c]),
            _ if c == quote || c == '\\' => out.extend(['\\', c]),
            // The joiner holds emoji and some scripts together.
            _ if c == ' ' || c == '\u{200d}' || is_visible(c) => out.push(c),
            _ if iso => out.push_str(&format!("\\x{:x}\\", c as u32)),
            _ => out.push_str(&format!("\\x{:X}\\", c as u32)),
        }
    }
    out.push(quote);
}

/// The name that `'$VAR'(number)` stands for: `A` to `Z`, then `A1` and so on.
pub fn variable_name(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}
