//! Structs and enums to and from Prolog terms. It knows a term only through a [`Model`].
//!
//! This crate is part of oxylog, and has no stable interface of its own.

#![forbid(unsafe_code)]

mod model;
mod read;
mod write;
mod written;

pub use model::{Model, Read, View};
pub use read::{from_bindings, from_term};
pub use write::to_term;

/// `HttpError` and `HTTPError` become `http_error`.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let ends_acronym = |before: char| {
            before.is_uppercase()
                && letters.get(index + 1).is_some_and(|after| after.is_lowercase())
        };
        let starts_word =
            |before: char| before.is_lowercase() || before.is_numeric() || ends_acronym(before);
        if letter.is_uppercase() && index > 0 && starts_word(letters[index - 1]) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
