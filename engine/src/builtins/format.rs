//! `format/1,2,3`. The whole text is made before any of it is written.
//!
//! Rust never calls Prolog, so a text with `~p`, `~W` or `~@` is made twice: the first pass gathers
//! the goals, and Prolog runs them and starts a second pass with what they wrote.

use super::character_io::text_output;
use super::format_numbers::{exponential, fixed, general, integer_text};
use super::sink::Sink;
use super::term_io::{canonical, term_to_text};
use super::text::{any_text, as_code, atomic_text, code_argument};
use crate::host::streams::column_after;
use crate::limits::memory;
use crate::machine::{Builtin, Machine, State};
use crate::syntax::WriteOptions;
use crate::term::{Cell, Fault, Map, Number, Result, Terms, fault::Part, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("format", "+Format", "Writes a text with directives such as `~n`.", |m, a| format(m, None, a[0], Cell::NIL, None)),
    Builtin::called("format", "+Format, :Arguments", "Writes a text with its directives filled in: `~w`, `~q`, `~a`, `~d`, `~2f`, `~s`, `~t~20|` and more.",
        |m, a| format(m, None, a[0], a[1], None)),
    Builtin::called("format", "+Output, +Format, :Arguments", "Formats to a stream, or to `atom(A)`, `string(S)`, `codes(Cs)` or `chars(Cs)`.",
        |m, a| format(m, Some(a[0]), a[1], a[2], None)),
    Builtin::called("$format", "+Output, +Format, +Arguments, +Texts", "Formats, given what each `~p` and `~@` writes.",
        |m, a| { let texts = m.list_argument(a[3])?; format(m, Some(a[0]), a[1], a[2], Some(texts)) }),
    Builtin::inline("$format_directive", "+Code, +Count", "", |m, a| { let (letter, count) = (code_argument(m, a[0])?, m.count_argument(a[1])?); m.state::<Directives>().0.insert(letter, count); Ok(true) }),
];

/// How many arguments each directive takes that `format_predicate/2` has defined.
#[derive(Clone, Default)]
struct Directives(Map<char, usize>);

impl State for Directives {}

fn format_error(message: &'static str) -> Fault {
    Fault::error("format", vec![Part::Atom(message)])
}

fn format(
    m: &mut Machine,
    output: Option<Cell>,
    control: Cell,
    arguments: Cell,
    texts: Option<Vec<Cell>>,
) -> Result<bool> {
    let sink = match output {
        Some(output) => Sink::of(m, output)?,
        None => Sink::Stream(text_output(m, None)?),
    };
    if m.heap.is_number(control) {
        return Err(Fault::type_error("text", control));
    }
    let column = if let Sink::Stream(id) = sink { id.get(m).position.column } else { 0 };
    let items = match m.heap.list_parts(arguments) {
        (items, Cell::NIL) => items,
        _ => vec![arguments],
    };
    let mut page = Page {
        text: String::new(),
        arguments: items.into_iter(),
        stop: (0, column),
        has_stop: false,
        fills: Vec::new(),
        texts: texts.map(Vec::into_iter),
        goals: Vec::new(),
        room: memory::BUILT_TEXT.of(m.free_memory()),
    };
    page.fill_in(m, &any_text(m, control)?)?;
    if page.goals.is_empty() {
        return sink.put(m, &page.text);
    }
    let output = output.unwrap_or_else(|| m.atoms.cell("current_output"));
    let goals = m.heap.list(page.goals);
    let goal = m.heap.compound(m.atoms.own("$format_goals"), &[output, control, arguments, goals]);
    m.jump(goal)
}

struct Page {
    text: String,
    arguments: std::vec::IntoIter<Cell>,
    /// The offset and the column at which the current field starts.
    stop: (usize, u64),
    /// Whether that is a column stop, rather than the start of the text.
    has_stop: bool,
    /// Where the field takes padding, and with which character.
    fills: Vec<(usize, char)>,
    /// What the goals wrote; `None` in the first pass.
    texts: Option<std::vec::IntoIter<Cell>>,
    goals: Vec<Cell>,
    room: usize,
}

impl Page {
    fn fill_in(&mut self, m: &mut Machine, control: &str) -> Result<()> {
        let mut rest = control;
        while let Some(tilde) =
            Some(crate::syntax::characters::span(rest, |c| c != '~')).filter(|&at| at < rest.len())
        {
            let directive = &rest[tilde + 1..];
            self.text.push_str(&rest[..tilde]);
            let digits = directive.bytes().take_while(u8::is_ascii_digit).count();
            let mut characters = directive[digits..].chars();
            let mut next =
                || characters.next().ok_or_else(|| format_error("truncated format specification"));
            let (count, mut letter) = match next()? {
                letter if digits > 0 => {
                    (Some(directive[..digits].parse().unwrap_or(usize::MAX)), letter)
                }
                '`' => (Some(next()? as usize), next()?),
                '*' => {
                    let count = self.argument()?.as_count();
                    let missing = || {
                        format_error("no or negative integer for `*' argument")
                            .because("~* needs a count")
                    };
                    (Some(count.ok_or_else(missing)?), next()?)
                }
                letter => (None, letter),
            };
            if letter == ':' {
                letter = next()?;
            }
            rest = characters.as_str();
            // Any count but a fill character makes the text at least that long.
            self.check_room(count.filter(|_| letter != 't').unwrap_or(0))?;
            self.directive(m, letter, count)?;
        }
        self.text.push_str(rest);
        self.check_room(0)?;
        if self.arguments.len() == 0 { Ok(()) } else { Err(format_error("too many arguments")) }
    }

    fn check_room(&self, more: usize) -> Result<()> {
        let fits = self.text.len().saturating_add(more) <= self.room;
        if fits { Ok(()) } else { Err(Fault::out_of_memory()) }
    }

    fn argument(&mut self) -> Result<Cell> {
        self.arguments.next().ok_or_else(|| format_error("not enough arguments"))
    }

    fn column(&self) -> u64 {
        column_after(self.stop.1, &self.text[self.stop.0..])
    }

    fn directive(&mut self, m: &mut Machine, letter: char, count: Option<usize>) -> Result<()> {
        let taken = m.state::<Directives>().0.get(&letter).copied();
        let text = match letter {
            _ if taken.is_some() => {
                let column = count.map_or_else(|| m.atoms.cell("default"), Cell::count);
                let taken = (0..taken.unwrap_or(0)).map(|_| self.argument());
                let arguments =
                    [Ok(column)].into_iter().chain(taken).collect::<Result<Vec<_>>>()?;
                let arguments = [Cell::int(letter as i64), m.heap.list(arguments)];
                self.call(m, "$call_directive", &arguments)?
            }
            '~' => "~".into(),
            'n' => "\n".repeat(count.unwrap_or(1)),
            'N' => "\n".repeat(usize::from(self.column() > 0)),
            't' => {
                let fill = count.and_then(|code| char::from_u32(u32::try_from(code).ok()?));
                self.fills.push((self.text.len(), fill.unwrap_or(' ')));
                return Ok(());
            }
            '|' | '+' => return self.close_field(letter == '+', count),
            'w' | 'q' | 'k' | 'W' | 'p' | '@' | 'i' | 'a' | 's' | 'c' | 'd' | 'D' | 'I' | 'r'
            | 'R' | 'e' | 'f' | 'g' => {
                let argument = self.argument()?;
                self.convert(m, letter, count, argument)?
            }
            _ => return Err(Fault::existence("format_character", letter.to_string())),
        };
        self.text.push_str(&text);
        Ok(())
    }

    fn convert(
        &mut self,
        m: &mut Machine,
        letter: char,
        count: Option<usize>,
        term: Cell,
    ) -> Result<String> {
        let wrong_type = |wanted: &str| match term.is_var() {
            true => Fault::instantiation(),
            false => {
                Fault::error("format_argument_type", vec![letter.to_string().into(), term.into()])
                    .because(format!("~{letter} needs {wanted}"))
            }
        };
        Ok(match letter {
            'i' => String::new(),
            'w' => term_to_text(m, term, WriteOptions::plain())?,
            'q' => term_to_text(m, term, WriteOptions::quoted())?,
            'k' => term_to_text(m, term, canonical(m, term))?,
            'W' => {
                let last = Cell::int(self.text.chars().next_back().unwrap_or(' ') as i64);
                let options = self.argument()?;
                self.call(m, "$write_after", &[last, term, options])?
            }
            'p' => self.call(m, "print", &[term])?,
            '@' => self.call(m, "call", &[term])?,
            'a' => atomic_text(m, term).ok_or_else(|| wrong_type("atomic text"))?.into_string(),
            's' => any_text(m, term)?.into_string(),
            'c' => {
                let c = as_code(term).ok_or_else(|| wrong_type("a character code"))?;
                self.check_room(count.unwrap_or(1).saturating_mul(c.len_utf8()))?;
                String::from(c).repeat(count.unwrap_or(1))
            }
            'e' => exponential(m.evaluate(term)?.to_float()?, count.unwrap_or(6)),
            'g' => general(m.evaluate(term)?.to_float()?, count.unwrap_or(6)),
            'f' => {
                let (value, places) = (m.evaluate(term)?, count.unwrap_or(6));
                if let Number::Rational(_) = value {
                    m.arithmetic.reserve(places.saturating_mul(3))?;
                }
                fixed(&value, places)
            }
            _ => {
                let value = match m.evaluate(term)? {
                    Number::Int(value) if letter == 'd' && count.is_none() => {
                        return Ok(value.to_string());
                    }
                    Number::Int(value) => value.into(),
                    Number::Big(value) => value,
                    _ => return Err(wrong_type("an integer")),
                };
                self.check_room(m.heap.as_box(term).map_or(0, |words| words.len() * 64))?;
                let radix = || Fault::domain("radix", Cell::count(count.unwrap_or(0)));
                integer_text(&value, letter, count).ok_or_else(radix)?
            }
        })
    }

    /// What a goal writes, if that is known yet.
    fn call(&mut self, m: &mut Machine, name: &str, arguments: &[Cell]) -> Result<String> {
        let Some(texts) = &mut self.texts else {
            let goal = m.heap.compound(m.atoms.own(name), arguments);
            self.goals.push(m.heap.compound(known::COLON, &[m.context.into(), goal]));
            return Ok(String::new());
        };
        texts.next().map_or(Ok(String::new()), |text| Ok(any_text(m, text)?.into_string()))
    }

    /// Pads the field to a column stop. Without a fill point, the padding goes at its end. A field
    /// that is too wide pushes the later ones along, and they keep their widths.
    fn close_field(&mut self, is_relative: bool, count: Option<usize>) -> Result<()> {
        let line_start = self.text[self.stop.0..].rfind('\n').map(|at| self.stop.0 + at);
        let previous = if self.has_stop && line_start.is_none() { self.stop.1 } else { 0 };
        let column = self.column();
        let target = match count {
            _ if is_relative => previous.saturating_add(count.unwrap_or(8) as u64),
            Some(count) => count as u64,
            None => column,
        };
        let mut fills = std::mem::take(&mut self.fills);
        fills.retain(|&(at, _)| line_start.is_none_or(|start| at > start));
        if fills.is_empty() {
            fills.push((self.text.len(), ' '));
        }
        let padding = usize::try_from(target.saturating_sub(column)).unwrap_or(usize::MAX);
        self.check_room(padding.saturating_mul(4))?;
        let start = fills[0].0;
        let (field, mut copied) = (self.text.split_off(start), 0);
        for (later, &(at, fill)) in (0..fills.len()).rev().zip(&fills) {
            let share = padding / fills.len() + usize::from(later < padding % fills.len());
            self.text.push_str(&field[copied..at - start]);
            self.text.extend(std::iter::repeat_n(fill, share));
            copied = at - start;
        }
        self.text.push_str(&field[copied..]);
        (self.stop, self.has_stop) = ((self.text.len(), target), true);
        Ok(())
    }
}
