//! A value that goes to Prolog and back is equal to what it was, or is refused.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use oxylog::{Engine, ErrorKind, Term};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

struct Random(u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.0 ^ self.0 >> 32
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.bits() as usize % choices.len()].clone()
    }

    fn any<T: Sample>(&mut self) -> T {
        T::sample(self)
    }
}

trait Sample: Serialize + DeserializeOwned + PartialEq + Debug {
    fn sample(random: &mut Random) -> Self;
}

/// Each type's samples are drawn evenly from its expressions, in which `$r` is the generator.
macro_rules! samples {
    ($r:ident: $($([$($generic:tt)*])? for $type:ty => $($choice:expr),+;)*) => {$(
        impl$(<$($generic)*>)? Sample for $type {
            fn sample(random: &mut Random) -> Self {
                let choices: &[fn(&mut Random) -> Self] = &[$(|$r| { _ = &$r; $choice }),+];
                random.pick(choices)(random)
            }
        }
    )*};
}

macro_rules! integer_samples {
    ($($type:ty),*) => {
        samples!(r: $(for $type => 0, 1, <$type>::MIN, <$type>::MAX, r.bits() as $type;)*);
    };
}

macro_rules! types {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize, PartialEq, Debug)]
        $item
    )*};
}

/// Texts that look like other values.
const TEXTS: [&str; 14] =
    ["", "a", "b", "none", "true", "false", "null", "[]", "{}", "red", "12", "A b'\n\0", "-", "名"];

integer_samples!(i8, i16, i32, i64, i128, u8, u16, u32, u64, u128);

types! {
    struct Unit;
    struct Newtype(Option<String>);
    struct Pair(u8, String);
    struct NoFields {}
    struct Scalars { flag: bool, small: (i8, i16, i32, i64), wide: (i128, u128), unsigned: (u8, u16, u32, u64),
                     floats: (f32, f64), letter: char, text: String, unit: (), bytes: Bytes }
    #[derive(Eq, PartialOrd, Ord)]
    enum Colour { Red, DarkBlue, None, True }
    enum Tree { Leaf, Some(Box<Tree>), Fork(Box<Tree>, Box<Tree>), Label { text: String, below: Vec<Tree> } }
    #[serde(rename = "Other name", rename_all = "kebab-case")]
    struct Renamed { #[serde(rename = "X", alias = "ex")] first_one: String, second_one: Spelt }
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    enum Spelt { #[serde(alias = "inUse")] InUse, #[serde(rename = "is-free")] Free(u8) }
    #[serde(transparent)]
    struct Transparent(BTreeMap<String, ()>);
    struct Skipping {
        #[serde(skip)] cache: u8,
        #[serde(default, skip_serializing_if = "Vec::is_empty")] list: Vec<u8>,
        #[serde(skip_serializing_if = "Option::is_none")] option: Option<Option<String>>,
        #[serde(default = "five", skip_serializing_if = "is_five")] five: Option<Option<u8>>,
        last: u8,
        #[serde(default, skip_serializing)] secret: u8,
    }
    struct Flat { id: u64, #[serde(flatten)] inner: Optional, #[serde(flatten)] rest: BTreeMap<String, Value> }
    struct Optional { maybe: Option<Option<String>>, words: Vec<String>, table: BTreeMap<String, u64> }
    #[serde(untagged)]
    enum Untagged { Nothing, Flag(bool), Signed(i64), Unsigned(u64), Float(f64), Text(String), List(Vec<String>),
                    Map(BTreeMap<String, bool>), Cat(Cat), Dog(Dog), Point { x: u8, y: u8 } }
    struct Cat { lives: u8 }
    struct Dog { tricks: u8 }
    #[serde(tag = "type")]
    enum Internal { Stop, Go { speed: u64 }, Turn { angle: u64 }, Say { what: Value, times: Option<u8> }, Pet(Cat) }
    #[serde(tag = "t", content = "c", rename_all = "snake_case")]
    enum Adjacent { One(String), Two(u8, i128), Pet(Skipping) }

    // Some values of the rest have no term of their own.
    struct Note { #[serde(default, skip_serializing_if = "String::is_empty")] text: String, id: u8 }
    #[derive(Default)]
    #[serde(default)]
    struct Unwritten { first: u8, #[serde(skip_serializing)] secret: u8, last: u8 }
    struct Crossed { #[serde(default, skip_serializing)] secret: u8, name: u8, #[serde(skip_deserializing)] id: u8 }
    struct Gap(#[serde(default, skip_serializing_if = "Option::is_none")] Option<u8>, #[serde(default)] Option<u8>);
    enum Twins { AB, Ab, CD(u8), Cd(u8, u8) }
    enum Open { Red, Size(u8), #[serde(untagged)] Name(String), #[serde(untagged)] List(Vec<u8>) }
    #[serde(untagged)]
    enum Alike { Wide(u128), Left { left: u8 }, Right { right: u8 }, Colour(Colour), Unit(Unit), Text(String) }
    #[serde(tag = "type")]
    enum Told { Note(Note), Text { text: String, maybe: Option<String> }, Paint { colour: Colour }, All { map: BTreeMap<u8, ()> } }
    #[serde(tag = "t", content = "c", rename_all = "snake_case")]
    enum Beside { Nothing, Fields { one: u8 }, Note(Note), #[serde(rename = "Upper")] Upper(u8) }
    struct Painted { #[serde(flatten)] colours: BTreeMap<String, Colour> }
}

fn five() -> Option<Option<u8>> {
    Some(Some(5))
}

fn is_five(value: &Option<Option<u8>>) -> bool {
    *value == five()
}

/// A `CString` is the standard type that serde treats as bytes.
type Bytes = std::ffi::CString;

samples! { r:
    for () => ();
    for bool => true, false;
    for f32 => 0.1, -0.0, f32::MAX, f32::INFINITY, r.bits() as f32;
    for f64 => 0.1, 1.0, f64::MIN_POSITIVE, f64::NEG_INFINITY, r.bits() as f64;
    for char => 'a', '\0', '1', '[', char::MAX;
    for String => r.pick(&TEXTS).to_owned();
    for Bytes => Bytes::default(), Bytes::new([255, r.any::<u8>().max(1)]).unwrap();
    [T: Sample] for Option<T> => None, Some(r.any());
    [T: Sample] for Box<T> => Box::new(r.any());
    [T: Sample] for Arc<T> => Arc::new(r.any());
    [T: Sample] for Vec<T> => vec![], vec![r.any()], vec![r.any(), r.any()];
    [T: Sample] for [T; 0] => [];
    [T: Sample] for [T; 1] => [r.any()];
    [A: Sample, B: Sample] for (A, B) => (r.any(), r.any());
    [A: Sample, B: Sample, C: Sample, D: Sample] for (A, B, C, D) => (r.any(), r.any(), r.any(), r.any());
    [K: Sample + Ord, V: Sample] for BTreeMap<K, V> => r.any::<Vec<(K, V)>>().into_iter().collect();
    for Value => Value::Null, json!(r.any::<bool>()), json!(r.any::<u64>()), json!(r.any::<i64>()),
        json!(r.any::<f64>()), json!(r.any::<String>()), json!(r.any::<Vec<(String, Value)>>()),
        json!(r.any::<Vec<Value>>()), json!(r.any::<BTreeMap<String, Value>>());
    for Unit => Unit;
    for Newtype => Newtype(r.any());
    for Pair => Pair(r.any(), r.any());
    for NoFields => NoFields {};
    for Scalars => Scalars { flag: r.any(), small: r.any(), wide: r.any(), unsigned: r.any(),
        floats: r.any(), letter: r.any(), text: r.any(), unit: (), bytes: r.any() };
    for Colour => Colour::Red, Colour::DarkBlue, Colour::None, Colour::True;
    for Tree => Tree::Leaf, Tree::Leaf, Tree::Leaf, Tree::Some(r.any()), Tree::Fork(r.any(), r.any()),
        Tree::Label { text: r.any(), below: r.any() };
    for Renamed => Renamed { first_one: r.any(), second_one: r.any() };
    for Spelt => Spelt::InUse, Spelt::Free(r.any());
    for Transparent => Transparent(r.any());
    for Skipping => Skipping { cache: 0, list: r.any(), option: r.any(),
        five: r.pick(&[five(), Some(None)]), last: r.any(), secret: 0 };
    for Flat => Flat { id: r.any(), inner: r.any(), rest: r.any() };
    for Optional => Optional { maybe: r.any(), words: r.any(), table: r.any() };
    for Untagged => Untagged::Nothing, Untagged::Flag(r.any()), Untagged::Signed(r.any()),
        Untagged::Unsigned(u64::MAX), Untagged::Float(r.any()), Untagged::Text(r.any()),
        Untagged::List(r.any()), Untagged::Map(r.any()), Untagged::Cat(Cat { lives: r.any() }),
        Untagged::Dog(Dog { tricks: r.any() }), Untagged::Point { x: r.any(), y: r.any() };
    for Internal => Internal::Stop, Internal::Go { speed: r.any() }, Internal::Turn { angle: r.any() },
        Internal::Say { what: r.any(), times: r.any() }, Internal::Pet(Cat { lives: r.any() });
    for Adjacent => Adjacent::One(r.any()), Adjacent::Two(r.any(), r.any()), Adjacent::Pet(r.any());
    for Note => Note { text: r.any(), id: r.any() };
    for Unwritten => Unwritten { first: r.any(), secret: 0, last: r.any() };
    for Crossed => Crossed { secret: 0, name: r.any(), id: 0 };
    for Gap => Gap(r.any(), r.any());
    for Twins => Twins::AB, Twins::Ab, Twins::CD(r.any()), Twins::Cd(r.any(), r.any());
    for Open => Open::Red, Open::Size(r.any()), Open::Name(r.any()), Open::List(r.any());
    for Alike => Alike::Wide(r.any()), Alike::Left { left: r.any() }, Alike::Right { right: r.any() },
        Alike::Colour(r.any()), Alike::Unit(Unit), Alike::Text(r.any());
    for Told => Told::Note(r.any()), Told::Text { text: r.any(), maybe: r.any() },
        Told::Paint { colour: r.any() }, Told::All { map: r.any() };
    for Beside => Beside::Nothing, Beside::Fields { one: r.any() }, Beside::Note(r.any()), Beside::Upper(1);
    for Painted => Painted { colours: r.any() };
}

fn through(engine: &mut Engine, term: Term) -> Term {
    let answer = engine.query("copy_term(X, Y)").unwrap().bind("X", term).first();
    answer.unwrap().unwrap().get("Y").unwrap()
}

/// The errors that samples of `T` get on their way back from an engine. The rest must be equal.
fn refusals<T: Sample>() -> Vec<String> {
    let (mut engine, mut random, mut errors) = (Engine::new(), Random(15), Vec::new());
    for _ in 0..1000 {
        let value: T = random.any();
        let term = through(&mut engine, Term::serialize(&value).unwrap());
        match term.deserialize::<T>() {
            Ok(back) => assert_eq!(back, value, "through {term}"),
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Conversion, "{value:?}");
                errors.push(format!("{value:?} as {term}: {error}"));
            }
        }
    }
    errors
}

macro_rules! come_back {
    ($($type:ty),*) => {$(assert_eq!(refusals::<$type>().first(), None);)*};
}

#[test]
fn the_data_model_comes_back_equal() {
    come_back!(Scalars, Unit, Newtype, Pair, NoFields, Colour, Tree, (), [u8; 0]);
    come_back!(Option<Option<Option<()>>>, Option<Colour>, Option<Tree>, [Vec<Vec<u8>>; 1]);
    come_back!(((u8, u8), (u8, u8)), BTreeMap<(i8, String), (u8, u8)>, BTreeMap<Colour, ()>);
    come_back!(BTreeMap<Option<Vec<bool>>, BTreeMap<u128, char>>);
}

#[test]
fn attributes_and_json_come_back_equal() {
    come_back!(Renamed, Transparent, Skipping, Flat, Untagged, Internal, Adjacent, Value);
    come_back!(Vec<Option<Arc<Untagged>>>, BTreeMap<u8, Box<Value>>);
}

#[test]
fn what_a_term_cannot_tell_apart_is_refused() {
    let cases = [
        (refusals::<Note>(), "`text` may be `none`, or may be skipped"),
        (refusals::<Unwritten>(), "writes others than it reads"),
        (refusals::<Vec<Option<Box<Crossed>>>>(), "writes others than it reads"),
        (refusals::<Gap>(), "writes others than it reads"),
        (refusals::<Twins>(), "are both `ab`"),
        (refusals::<Open>(), "which of its untagged variants"),
        (refusals::<Alike>(), "which of its untagged variants"),
        (refusals::<Told>(), "invalid type"),
        (refusals::<Beside>(), "invalid type"),
        (refusals::<Painted>(), "unknown variant"),
    ];
    for (errors, cause) in cases {
        assert!(errors.iter().any(|error| error.contains(cause)), "{cause}: {:?}", errors.first());
    }
}
