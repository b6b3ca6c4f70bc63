//! Atoms and functors that Rust code names. Every engine interns them first, in this order,
//! so each is a constant that works as a `match` pattern.

use super::{Atom, Functor};

macro_rules! known_atoms {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name),* }
        $(pub const $name: Atom = Atom(Position::$name as u32);)*
        pub(super) const TEXTS: &[&str] = &[$($text),*];
    };
}

known_atoms! {
    // Control and clauses.
    NIL "[]"  DOT "."  CURLY "{}"  COMMA ","  SEMICOLON ";"  BAR "|"  ARROW "->"  SOFT_ARROW "*->"
    NECK ":-"  QUERY "?-"  GRAMMAR_ARROW "-->"  COLON ":"  CUT "!"  NOT_PROVABLE "\\+"
    TRUE "true"  FALSE "false"  FAIL "fail"  CALL "call"  USER "user"  SYSTEM "system"
    ERROR "error"  CONTEXT "context"  END_OF_FILE "end_of_file"

    // Goals that the compiler expands in place.
    EQUALS "="  NOT_EQUALS "\\="  IDENTICAL "=="  NOT_IDENTICAL "\\=="  IS "is"
    LESS "<"  GREATER ">"  LESS_OR_EQUAL "=<"  GREATER_OR_EQUAL ">="  EQUAL_VALUE "=:="
    UNEQUAL_VALUE "=\\="

    // Arithmetic.
    PLUS "+"  MINUS "-"  STAR "*"  SLASH "/"  DOUBLE_SLASH "//"  MOD "mod"  REM "rem"  CARET "^"
    SHIFT_LEFT "<<"  SHIFT_RIGHT ">>"  BIT_AND "/\\"  BIT_OR "\\/"

    // Syntax.
    NUMBERED_VARIABLE "$VAR"
}

pub const CONJUNCTION: Functor = Functor::new(COMMA, 2);
pub const DISJUNCTION: Functor = Functor::new(SEMICOLON, 2);
pub const IF_THEN: Functor = Functor::new(ARROW, 2);
pub const SOFT_IF_THEN: Functor = Functor::new(SOFT_ARROW, 2);
pub const NEGATION: Functor = Functor::new(NOT_PROVABLE, 1);
pub const RULE: Functor = Functor::new(NECK, 2);
pub const QUALIFIED: Functor = Functor::new(COLON, 2);
pub const PAIR: Functor = Functor::new(MINUS, 2);
pub const INDICATOR: Functor = Functor::new(SLASH, 2);
pub const UNIFY: Functor = Functor::new(EQUALS, 2);
