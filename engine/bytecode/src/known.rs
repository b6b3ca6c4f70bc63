//! Atoms and functors that Rust code names. Every engine interns them first, in this order,
//! so each is a constant that works as a `match` pattern.

use crate::{Atom, Functor};

const fn known(position: u32, text: &str) -> Atom {
    let is_public = position >= KnownAtom::NUMBERED_VARIABLE as u32 || text.as_bytes()[0] != b'$';
    if is_public { Atom(position) } else { Atom(position).private() }
}

macro_rules! known_atoms {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum KnownAtom { $($name),* }
        $(pub const $name: Atom = known(KnownAtom::$name as u32, $text);)*
        pub const ALL: &[(Atom, &str)] = &[$(($name, $text)),*];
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
    UNEQUAL_VALUE "=\\="  BEFORE "@<"  AFTER "@>"  NOT_AFTER "@=<"  NOT_BEFORE "@>="  VAR "var"
    NONVAR "nonvar"  ATOM "atom"  NUMBER "number"  ATOMIC "atomic"  COMPOUND "compound"
    CALLABLE "callable"  STRING "string"  ATTVAR "attvar"  NOT "not"  ONCE "once"  IGNORE "ignore"
    FORALL "forall"  FINDALL "findall"  BAG_OPEN "$bag_open"  BAG_ADD "$bag_add"
    BAG_CLOSE "$bag_close"  ARG "arg"  FUNCTOR "functor"  COMPARE "compare"  THROW "throw"
    COPY_TERM_NAT "copy_term_nat"  AGGREGATE_ALL "aggregate_all"  BAGOF "bagof"  SETOF "setof"

    // What the machine calls in the system library, and terms of its own.
    CONTROL "$control"  WAKE "$wake"  RUN_CLEANUP "$cleanup"  CLEANUP_AND_FAIL "$cleanup_and_fail"
    CLEANUP_AND_THROW "$cleanup_and_throw"  CLEANUP_AND_ABORT "$cleanup_and_abort"
    QUERY_GOAL "$query"  ANSWER "$answer"  CATCH "catch"  TRACE "trace"  UNSET "$unset"  ATTRIBUTE "att"  OP "op"
    TERM_EXPANSION "term_expansion"  GOAL_EXPANSION "goal_expansion"  SINGLE_SIDED "=>"
    TABLE_RUN "$table_run"  DELAYS "$delays"  FD_EQUAL "#="  FD_UNEQUAL "#\\="  FD_LESS "#<"  FD_GREATER "#>"
    FD_LESS_OR_EQUAL "#=<"  FD_GREATER_OR_EQUAL "#>="  CLPFD "clpfd"  FD "fd"  DIFFERENT "different"
    RESIDUE "$residue"  OCCURS_CHECK "occurs_check"  CHECK_CYCLES "$check_cycles"

    // Arithmetic.
    PLUS "+"  MINUS "-"  STAR "*"  SLASH "/"  DOUBLE_SLASH "//"  MOD "mod"  REM "rem"  CARET "^"
    SHIFT_LEFT "<<"  SHIFT_RIGHT ">>"  BIT_AND "/\\"  BIT_OR "\\/"
    BACKSLASH "\\"  DOUBLE_STAR "**"  PI "pi"  E "e"  INF "inf"  INFINITE "infinite"  NAN "nan"
    EPSILON "epsilon"  MAX_TAGGED_INTEGER "max_tagged_integer"
    MIN_TAGGED_INTEGER "min_tagged_integer"  MAX_INTEGER "max_integer"  MIN_INTEGER "min_integer"
    RANDOM_FLOAT "random_float"  CPUTIME "cputime"  REALTIME "realtime"  EVAL "eval"  ABS "abs"
    SIGN "sign"  SUCC "succ"  RANDOM "random"  MSB "msb"  LSB "lsb"  POPCOUNT "popcount"
    FLOAT "float"  INTEGER "integer"  TRUNCATE "truncate"  TRUNC "trunc"  ROUND "round"
    CEILING "ceiling"  CEIL "ceil"  FLOOR "floor"  FLOAT_INTEGER_PART "float_integer_part"
    FLOAT_FRACTIONAL_PART "float_fractional_part"  RATIONAL "rational"  RATIONALIZE "rationalize"
    NUMERATOR "numerator"  DENOMINATOR "denominator"  SQRT "sqrt"  EXP "exp"  LOG "log"  LOG2 "log2"
    LOG10 "log10"  SIN "sin"  COS "cos"  TAN "tan"  COT "cot"  ASIN "asin"  ACOS "acos"  ATAN "atan"
    ACOT "acot"  SINH "sinh"  COSH "cosh"  TANH "tanh"  ASINH "asinh"  ACOSH "acosh"  ATANH "atanh"
    LGAMMA "lgamma"  ERF "erf"  ERFC "erfc"  DIV "div"  RDIV "rdiv"  GCD "gcd"  LCM "lcm"  MIN "min"
    MAX "max"  XOR "xor"  GETBIT "getbit"  ATAN2 "atan2"  COPYSIGN "copysign"
    NEXTTOWARD "nexttoward"  POWM "powm"

    // Syntax. These stay last: before them, a name that starts with `$` is private.
    NUMBERED_VARIABLE "$VAR"  STREAM "$stream"  STREAM_POSITION "$stream_position"
    DICT "$dict"  DICT_CALL "$dot"  NO_ARGUMENTS "$no_arguments"
}

pub const CONJUNCTION: Functor = Functor::new(COMMA, 2);
pub const DISJUNCTION: Functor = Functor::new(SEMICOLON, 2);
pub const BAR_DISJUNCTION: Functor = Functor::new(BAR, 2);
pub const IF_THEN: Functor = Functor::new(ARROW, 2);
pub const SOFT_IF_THEN: Functor = Functor::new(SOFT_ARROW, 2);
pub const QUALIFIED: Functor = Functor::new(COLON, 2);
pub const INDICATOR: Functor = Functor::new(SLASH, 2);

#[inline]
pub fn contains(atom: Atom) -> bool {
    atom.number() < ALL.len()
}
