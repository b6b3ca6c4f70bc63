//! Colours for a query as it is typed. The text is rarely whole, so this only looks at its tokens.

const VARIABLE: &str = "36";
const QUOTED: &str = "32";
const NUMBER: &str = "35";
const COMMENT: &str = "2";
const MATCHED: &str = "1;4;34";
const UNMATCHED: &str = "1;31";

/// The line with ANSI colours. A bracket at or just before the cursor is marked with its partner.
pub fn colour(line: &str, cursor: Option<usize>) -> String {
    let mut tokens: Vec<(usize, &str, &str)> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut has_marked = false;
    let mut start = 0;
    while start < line.len() {
        let (length, mut style) = token(&line[start..]);
        let text = &line[start..start + length];
        if "([{".contains(text) {
            open.push(tokens.len());
        } else if let Some(kind) = ")]}".find(text) {
            let is_at_cursor = |at: usize| cursor == Some(at) || cursor == Some(at + 1);
            match open.pop_if(|opening| tokens[*opening].1 == &"([{"[kind..=kind]) {
                Some(opening)
                    if !has_marked && (is_at_cursor(start) || is_at_cursor(tokens[opening].0)) =>
                {
                    (tokens[opening].2, style, has_marked) = (MATCHED, MATCHED, true);
                }
                Some(_) => {}
                None => style = UNMATCHED,
            }
        }
        tokens.push((start, text, style));
        start += length;
    }
    let paint = |(_, text, style): (usize, &str, &str)| {
        if style.is_empty() { text.to_owned() } else { format!("\x1b[{style}m{text}\x1b[0m") }
    };
    tokens.into_iter().map(paint).collect()
}

/// The length and style of the token that opens `text`.
fn token(text: &str) -> (usize, &'static str) {
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let Some(first) = text.chars().next() else { return (0, "") };
    match first {
        '%' => (text.find('\n').unwrap_or(text.len()), COMMENT),
        '/' if text.starts_with("/*") => {
            (text[2..].find("*/").map_or(text.len(), |end| end + 4), COMMENT)
        }
        '0' if text.starts_with("0'") => {
            let count = if text[2..].starts_with(['\\', '\'']) { 4 } else { 3 };
            (text.char_indices().nth(count).map_or(text.len(), |(end, _)| end), NUMBER)
        }
        '\'' | '"' | '`' => {
            let mut is_escaped = false;
            let closes = |c: char| {
                !std::mem::replace(&mut is_escaped, false) && {
                    is_escaped = c == '\\';
                    c == first
                }
            };
            (text[1..].find(closes).map_or(text.len(), |end| end + 2), QUOTED)
        }
        _ if first.is_ascii_digit() => (word, NUMBER),
        _ if first.is_uppercase() || first == '_' => (word.max(first.len_utf8()), VARIABLE),
        _ => (word.max(first.len_utf8()), ""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_quotes_do_not_count() {
        let coloured = colour("f(')', X)", Some(9));
        assert_eq!(
            coloured,
            "f\x1b[1;4;34m(\x1b[0m\x1b[32m')'\x1b[0m, \x1b[36mX\x1b[0m\x1b[1;4;34m)\x1b[0m"
        );
    }

    #[test]
    fn a_stray_bracket_is_marked() {
        assert_eq!(colour("a]", None), "a\x1b[1;31m]\x1b[0m");
    }
}
