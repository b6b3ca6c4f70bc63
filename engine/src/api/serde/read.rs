//! Serde deserializers for a term and for a whole answer.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::{conversion, snake_case};
use crate::api::{Answer, Error, ErrorKind, Result, Term, budget, convert};

/// Derived deserializers recurse, and Prolog code chooses how deep a term is.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    term: &'a Term,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(term: &'a Term) -> Reader<'a> {
        Reader { term, depth: 0 }
    }

    fn inner(self, term: &'a Term) -> Result<Reader<'a>> {
        budget::spend(size_of::<Reader>())?;
        let too_deep =
            || conversion(format!("the term is nested more than {MAX_DEPTH} levels deep"));
        (self.depth < MAX_DEPTH)
            .then_some(Reader { term, depth: self.depth + 1 })
            .ok_or_else(too_deep)
    }

    fn sequence<'de, V: Visitor<'de>>(
        self,
        terms: impl IntoIterator<Item = &'a Term>,
        visitor: V,
    ) -> Result<V::Value> {
        let readers = terms.into_iter().map(|term| self.inner(term)).collect::<Result<Vec<_>>>()?;
        de::Deserializer::deserialize_any(SeqDeserializer::new(readers.into_iter()), visitor)
    }

    /// Reads a struct with so many names of fields. Aliases count, so it may have fewer fields.
    fn record<'de, V: Visitor<'de>>(
        self,
        name: &str,
        names: usize,
        visitor: V,
    ) -> Result<V::Value> {
        let count = self.term.as_compound().map_or(names, |(_, fields)| fields.len().min(names));
        self.sequence(self.fields(name, count)?, visitor).map_err(|error| {
            match count < names && error.kind() == ErrorKind::Conversion {
                true => Error::type_error(&snake_case(name), self.term),
                false => error,
            }
        })
    }

    /// The arguments of the compound that stands for the Rust type or variant `name`.
    fn fields(self, name: &str, count: usize) -> Result<&'a [Term]> {
        let name = snake_case(name);
        match self.term.as_compound() {
            Some((found, fields)) if found == name && fields.len() == count => Ok(fields),
            _ => Err(Error::type_error(&name, self.term)),
        }
    }
}

impl<'de, 'a> IntoDeserializer<'de, Error> for Reader<'a> {
    type Deserializer = Reader<'a>;

    fn into_deserializer(self) -> Reader<'a> {
        self
    }
}

macro_rules! plain {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.term.get()?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Error;

    plain!(deserialize_bool visit_bool, deserialize_char visit_char, deserialize_f32 visit_f32, deserialize_f64 visit_f64);
    plain!(deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32, deserialize_i64 visit_i64);
    plain!(deserialize_u8 visit_u8, deserialize_u16 visit_u16, deserialize_u32 visit_u32, deserialize_u64 visit_u64);
    plain!(deserialize_i128 visit_i128, deserialize_u128 visit_u128);
    plain!(deserialize_str visit_string, deserialize_string visit_string, deserialize_identifier visit_string);
    plain!(deserialize_bytes visit_byte_buf, deserialize_byte_buf visit_byte_buf);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.term {
            Term::Variable(_) => visitor.visit_none(),
            Term::Integer(value) => visitor.visit_i64(*value),
            Term::Float(value) => visitor.visit_f64(*value),
            Term::Atom(name) if matches!(&**name, "true" | "false") => {
                self.deserialize_bool(visitor)
            }
            Term::Atom(text) | Term::String(text) | Term::BigNumber(text) => {
                budget::spend(text.len()).and_then(|()| visitor.visit_str(text))
            }
            Term::List(items) => self.sequence(items, visitor),
            Term::Compound(_, arguments) => self.sequence(arguments, visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match convert::optional(self.term) {
            Some(inner) => visitor.visit_some(self.inner(inner)?),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        convert::tuple_parts(self.term, 0).and_then(|_| visitor.visit_unit())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.fields(name, 0).and_then(|_| visitor.visit_unit())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.inner(self.term)?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.sequence(convert::elements(self.term)?, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        self.sequence(convert::tuple_parts(self.term, count)?, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.sequence(self.fields(name, count)?, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.record(name, fields.len(), visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let entry = |pair| {
            convert::tuple_parts(pair, 2)
                .and_then(|parts| Ok((self.inner(parts[0])?, self.inner(parts[1])?)))
        };
        let entries =
            convert::elements(self.term)?.iter().map(entry).collect::<Result<Vec<_>>>()?;
        MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let found = self.term.as_compound().map(|(found, _)| found);
        let variant = variants.iter().find(|variant| Some(&*snake_case(variant)) == found);
        visitor.visit_enum(Variant(
            self,
            variant.ok_or_else(|| Error::type_error(&snake_case(name), self.term))?,
        ))
    }
}

struct Variant<'a>(Reader<'a>, &'static str);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(IntoDeserializer::<Error>::into_deserializer(self.1))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.0.fields(self.1, 0).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.0.inner(&self.0.fields(self.1, 1)?[0])?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        self.0.sequence(self.0.fields(self.1, count)?, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.0.record(self.1, fields.len(), visitor)
    }
}

/// A key, and the name and value of its variable.
type Entry<'a> = (&'a str, &'a str, &'a Term);

struct Entries<'a>(&'a [Entry<'a>]);

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.first().map(|entry| seed.deserialize(entry.0.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let entry = self.0.split_off_first();
        let (_, name, value) = entry.ok_or_else(|| conversion("the answer has no more values"))?;
        seed.deserialize(Reader::new(value)).map_err(|error| error.of_variable(name))
    }
}

pub struct AnswerReader<'a>(pub &'a Answer);

impl<'de> de::Deserializer<'de> for AnswerReader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let entries: Vec<Entry> = self.0.iter().map(|(name, value)| (name, name, value)).collect();
        visitor.visit_map(Entries(&entries))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let mut entries: Vec<Entry> = Vec::new();
        for &field in fields {
            let namesakes = self.0.iter().filter(|(name, _)| plain(name) == plain(field));
            // A field and its alias may both suit one variable.
            if let Some((name, value)) = namesakes.min_by_key(|(name, _)| name.starts_with('_'))
                && entries.iter().all(|entry| entry.1 != name)
            {
                entries.push((field, name, value));
            }
        }
        visitor.visit_map(Entries(&entries))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
