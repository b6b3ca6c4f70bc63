//! JSON values as terms: objects are dicts, strings are strings, and `true`, `false` and `null` are atoms.

use serde_json::{Number, Value};

use super::{Error, FromTerm, HostValue, Result, Term, budget};

/// The name of a dict's compound. Its arguments are a tag, and then each value and its key.
const DICT: &str = "$dict";
/// As deep as `serde_json` reads. Its values are dropped by recursion.
const MAX_DEPTH: usize = 128;

impl From<&Value> for Term {
    fn from(value: &Value) -> Term {
        match value {
            Value::Null => Term::atom("null"),
            Value::Bool(truth) => Term::from(*truth),
            Value::Number(number) => match number.as_i128() {
                Some(integer) => Term::from(integer),
                None => Term::Float(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::String(text) => Term::string(&**text),
            Value::Array(items) => Term::list(items),
            Value::Object(object) => {
                let mut pairs = Vec::from_iter(object);
                pairs.sort_by_key(|pair| pair.0);
                let parts =
                    pairs.into_iter().flat_map(|(key, value)| [value.into(), Term::atom(&**key)]);
                Term::compound(DICT, std::iter::once(Term::atom("json")).chain(parts))
            }
        }
    }
}

impl From<Value> for Term {
    fn from(value: Value) -> Term {
        Term::from(&value)
    }
}

impl FromTerm for Value {
    fn from_term(term: &Term) -> Result<Value> {
        value(term, 0)
    }
}

impl HostValue for Value {
    fn into_outcome(self) -> Result<Option<Term>> {
        Ok(Some(self.into()))
    }
}

fn value(term: &Term, depth: usize) -> Result<Value> {
    let refusal = || Error::type_error("json_value", term);
    budget::spend(size_of::<Value>() + term.as_str().map_or(0, str::len))?;
    if depth > MAX_DEPTH {
        return Err(refusal().because(format!("it is nested more than {MAX_DEPTH} levels deep")));
    }
    Ok(match term {
        Term::Atom(name) if &**name == "null" => Value::Null,
        Term::Atom(name) => name.parse().map_or_else(|_| Value::from(&**name), Value::Bool),
        Term::String(text) => Value::from(&**text),
        Term::Integer(integer) => Value::from(*integer),
        Term::BigNumber(_) => Value::from(term.get::<u64>()?),
        Term::Float(float) => Number::from_f64(*float).ok_or_else(refusal)?.into(),
        Term::List(items) => {
            items.iter().map(|item| value(item, depth + 1)).collect::<Result<_>>()?
        }
        Term::Compound(name, parts) if &**name == DICT && parts.len() % 2 == 1 => {
            let pair = |[item, key]: &[Term; 2]| {
                let key = match key {
                    Term::Integer(number) => number.to_string(),
                    _ => key.get()?,
                };
                Ok((key, value(item, depth + 1)?))
            };
            Value::Object(parts[1..].as_chunks().0.iter().map(pair).collect::<Result<_>>()?)
        }
        _ => return Err(refusal()),
    })
}
