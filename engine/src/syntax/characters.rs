//! The classes of characters that tokens are made of, over all of Unicode.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// White space, which includes the no-break spaces and byte-order marks of pasted text.
#[inline]
pub fn is_layout(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}'
}

#[inline]
pub fn starts_variable(c: char) -> bool {
    c == '_' || c.is_uppercase() && is_letter(c)
}

#[inline]
pub fn starts_name(c: char) -> bool {
    is_letter(c) && !c.is_uppercase()
}

/// Circled letters are alphabetic to Unicode, but they are symbols first.
#[inline]
fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || !c.is_ascii() && c.is_alphabetic() && !is_symbol(c)
}

/// What may follow the first character of a name or a variable.
#[inline]
pub fn is_alphanumeric(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_';
    }
    use GeneralCategoryGroup::{Letter, Mark, Number};
    matches!(c.general_category_group(), Letter | Mark | Number)
}

/// What names such as `=..` and `→` are made of.
#[inline]
pub fn is_symbol(c: char) -> bool {
    use GeneralCategory::{ClosePunctuation, OpenPunctuation};
    match c {
        '+' | '-' | '*' | '/' | '\\' | '^' | '<' | '>' | '=' | '~' | ':' | '.' | '?' | '@'
        | '#' | '&' | '$' => true,
        _ if c.is_ascii() => false,
        // Unicode files the low curly quotes under opening brackets.
        _ if is_curly_quote(c) => false,
        _ => {
            c.general_category_group() == GeneralCategoryGroup::Symbol
                || matches!(c.general_category(), OpenPunctuation | ClosePunctuation)
        }
    }
}

pub fn is_curly_quote(c: char) -> bool {
    ('\u{2018}'..='\u{201f}').contains(&c)
}

/// A letter, or a decimal digit of any script.
pub fn is_letter_or_digit(c: char) -> bool {
    c.is_alphabetic() || c.is_numeric() && c.general_category() == GeneralCategory::DecimalNumber
}

pub fn is_punctuation(c: char) -> bool {
    use GeneralCategoryGroup::{Punctuation, Symbol};
    matches!(c.general_category_group(), Punctuation | Symbol)
}

/// Whether the character leaves a mark on the page.
pub fn is_visible(c: char) -> bool {
    use GeneralCategoryGroup::{Other, Separator};
    c.is_ascii_graphic() || !matches!(c.general_category_group(), Other | Separator)
}

/// The length in bytes of the start of the text whose characters all pass the test.
#[inline(always)]
pub fn span(text: &str, test: impl Fn(char) -> bool) -> usize {
    let ascii = text.bytes().position(|byte| !byte.is_ascii() || !test(byte.into()));
    let at = ascii.unwrap_or(text.len());
    if text.as_bytes().get(at).is_none_or(u8::is_ascii) {
        return at;
    }
    text[at..].find(|c| !test(c)).map_or(text.len(), |more| at + more)
}
