//! JSON values in and out of queries.

use oxylog::{Engine, Term};
use serde_json::{Value, json};

#[test]
fn values_come_back_unchanged() {
    let mut engine = Engine::new();
    let odd = json!({"": [], "[]": {}, "1": "true", "é\n": [null, true, "null", 1.0, -0.5]});
    for value in [odd, json!(u64::MAX), json!(i64::MIN), json!("[]"), json!([[], {}, ""])] {
        let query = engine.query("assertz(kept(In)), retract(kept(Out))").unwrap();
        let answer = query.bind("In", &value).first().unwrap().unwrap();
        assert_eq!(answer.get::<Value>("Out").unwrap(), value);
    }
}

#[test]
fn an_object_is_a_dict() {
    let mut engine = Engine::new();
    let goal = "get_dict(user, Request, User), get_dict(age, Request, 7), Request = _{age: _, zone: _, user: _}, \
                Reply = _{to: User, ok: true}";
    let query = engine.query(goal).unwrap();
    let request = json!({"zone": 1, "user": "ann", "age": 7});
    let answer = query.bind("Request", request).first().unwrap().unwrap();
    assert_eq!(answer.get::<Value>("Reply").unwrap(), json!({"to": "ann", "ok": true}));
}

#[test]
fn a_term_that_is_not_json_is_refused() {
    for text in ["f(x)", "_", "[1|_]", "123456789012345678901234567890"] {
        assert!(text.parse::<Term>().unwrap().get::<Value>().is_err(), "{text}");
    }
}
