use std::collections::BTreeMap;

use oxylog::{Engine, ErrorKind, Serde, Term};
use serde::{Deserialize, Serialize};

use crate::{all, formal};

#[derive(Serialize, Deserialize, PartialEq, Debug)]
enum Shape {
    Empty,
    Circle(f64),
    LineSegment(u8, u8),
    Group { members: Vec<Shape> },
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct SVGFile {
    title: Option<String>,
    shape: Shape,
    sizes: BTreeMap<String, (u8, bool)>,
}

#[test]
fn structs_and_enums_round_trip() {
    let shape =
        Shape::Group { members: vec![Shape::Empty, Shape::Circle(1.5), Shape::LineSegment(1, 2)] };
    let file = SVGFile { title: Some("A".into()), shape, sizes: [("w".into(), (3, true))].into() };
    let term = Term::serialize(&file).unwrap();
    assert_eq!(
        term.to_string(),
        "svg_file(some('A'),group([empty,circle(1.5),line_segment(1,2)]),[w-(3-true)])"
    );
    assert_eq!(term.deserialize::<SVGFile>().unwrap(), file);
}

#[test]
fn a_skipped_field_keeps_its_place() {
    #[derive(Serialize, Deserialize, PartialEq, Debug, Default)]
    struct Entry {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        note: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        size: Option<u8>,
        id: u8,
    }
    let term = Term::serialize(&Entry::default()).unwrap();
    assert_eq!(term.to_string(), "entry(none,none,0)");
    assert_eq!(term.deserialize::<Entry>().unwrap(), Entry::default());
}

#[test]
fn only_values_without_a_fixed_type_avoid_the_terms_of_other_values() {
    let typed = ("none", vec![Some("true".to_owned())], (), BTreeMap::<u8, u8>::new());
    assert_eq!(Term::serialize(&typed).unwrap().to_string(), "none-[some(true)]-[]-[]");
    let untyped = serde_json::json!({"a": ["ann", "true", true, null, {}, []]});
    assert_eq!(
        Term::serialize(&untyped).unwrap().to_string(),
        r#"[a-[ann,"true",true,none,{},[]]]"#
    );
}

#[test]
fn terms_from_prolog_are_read_without_a_type() {
    let read = |text: &str| text.parse::<Term>().unwrap().deserialize::<serde_json::Value>();
    let expected = serde_json::json!([true, "ann", [], [1, 2], [[1, "a"]], {"a": 1}, null]);
    assert_eq!(read("[true, ann, [], point(1, 2), [1-a], [a-1], _]").unwrap(), expected);
    for number in ["1r3", "100000000000000000000000"] {
        assert_eq!(read(number).unwrap_err().kind(), ErrorKind::Conversion);
    }
}

#[test]
fn a_wrong_shape_is_an_iso_error() {
    let mut engine = Engine::new();
    engine.register("is_empty", |Serde(shape): Serde<Shape>| shape == Shape::Empty).unwrap();
    assert!(engine.run("is_empty(empty)").unwrap());
    assert_eq!(formal(&mut engine, "is_empty(square(1))"), "type_error(shape,square(1))");
    assert_eq!(formal(&mut engine, "is_empty(circle(1, 2))"), "type_error(circle,circle(1,2))");
    assert_eq!(formal(&mut engine, "is_empty(line_segment(_, 2))"), "instantiation_error");
}

#[test]
fn depth_is_bounded() {
    let goal = "numlist(1, 100000, _L), foldl([_, S, group([S])]>>true, _L, empty, X)";
    let deep = all::<Term>(&mut Engine::new(), goal);
    assert_eq!(deep[0].deserialize::<Shape>().unwrap_err().kind(), ErrorKind::Conversion);
}

#[derive(Deserialize, PartialEq, Debug)]
struct User {
    #[serde(alias = "Name", alias = "login")]
    name: String,
    age: u8,
}

#[test]
fn an_alias_is_no_further_field() {
    let read = |text: &str| text.parse::<Term>().unwrap().deserialize::<User>();
    assert_eq!(read("user(ann, 31)").unwrap(), User { name: "ann".into(), age: 31 });
    for wrong in ["user(ann)", "user(ann,31,x)", "user(ann,31,x,y,z)"] {
        assert_eq!(read(wrong).unwrap_err().to_string(), format!("expected a user, found {wrong}"));
    }
}

#[test]
fn a_field_takes_the_variable_that_is_not_hidden() {
    let read =
        |goal| Engine::new().query(goal).unwrap().first().unwrap().unwrap().deserialize::<User>();
    assert_eq!(
        read("_Age = 1, Age = 31, Name = ann").unwrap(),
        User { name: "ann".into(), age: 31 }
    );
    assert_eq!(
        read("Age = 300, Login = ann").unwrap_err().to_string(),
        "Age: 300 does not fit in u8"
    );
}

#[derive(Deserialize, PartialEq, Debug)]
#[expect(clippy::large_enum_variant, reason = "a small term makes a large value")]
enum Tile {
    Small(u8, #[serde(default)] u8),
    Large([[u64; 32]; 4]),
    #[serde(other)]
    Unknown,
}

#[test]
fn defaults_and_unknown_variants_are_read() {
    let tiles = "[small(1), odd(2)]".parse::<Term>().unwrap().deserialize::<Vec<Tile>>();
    assert_eq!(tiles.unwrap(), [Tile::Small(1, 0), Tile::Unknown]);
    let error = "user(ann, 300)".parse::<Term>().unwrap().deserialize::<User>().unwrap_err();
    assert_eq!(error.to_string(), "300 does not fit in u8");
}

#[test]
fn large_values_count_against_the_memory_limit() {
    let mut engine = Engine::builder().max_memory(4 << 20).build();
    engine.register("tiles", |Serde(tiles): Serde<Vec<Tile>>| tiles.len()).unwrap();
    assert_eq!(
        formal(&mut engine, "length(L, 9000), maplist(=(odd), L), tiles(L, _)"),
        "resource_error(memory)"
    );
}
