//! Serde deserializers for a term and for a whole answer.

use std::any::type_name;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Error, IntoDeserializer, Visitor};

use crate::model::{Model, Result, View, as_compound, as_str, is_none};
use crate::snake_case;
use crate::written::{self, Field, Form};

/// Derived deserializers recurse, and Prolog code chooses how deep a term is.
const MAX_DEPTH: usize = 64;

const UNTAGGED: &str = "the term does not say which of its untagged variants it is";

pub fn from_term<M: Model, T: DeserializeOwned>(term: &M::Term) -> Result<T, M> {
    T::deserialize(TermReader::<M>::new::<T>(term))
}

/// Reads the variables of an answer, each with its name, as a struct or a map.
pub fn from_bindings<M: Model, T: DeserializeOwned>(
    bindings: Vec<(&str, &M::Term)>,
) -> Result<T, M> {
    T::deserialize(AnswerReader::<M>(bindings))
}

struct TermReader<'a, M: Model> {
    term: &'a M::Term,
    depth: usize,
    /// The type of the field or element that is being read.
    owner: &'static str,
}

impl<M: Model> Clone for TermReader<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Model> Copy for TermReader<'_, M> {}

impl<'a, M: Model> TermReader<'a, M> {
    fn new<T>(term: &'a M::Term) -> TermReader<'a, M> {
        TermReader { term, depth: 0, owner: type_name::<T>() }
    }

    fn inner(self, term: &'a M::Term) -> Result<TermReader<'a, M>, M> {
        let too_deep =
            || M::Error::custom(format!("the term is nested more than {MAX_DEPTH} levels deep"));
        (self.depth < MAX_DEPTH)
            .then_some(TermReader { term, depth: self.depth + 1, ..self })
            .ok_or_else(too_deep)
    }

    /// Reads a part of this term, which takes room in the whole value.
    fn part<'de, S: DeserializeSeed<'de>>(self, term: &'a M::Term, seed: S) -> Result<S::Value, M> {
        M::spend(size_of::<S::Value>().max(1))?;
        seed.deserialize(TermReader { owner: type_name::<S::Value>(), ..self.inner(term)? })
    }

    /// What has been written with this term's name and arity, for the owner or else for `T`.
    fn forms<T>(self) -> Vec<Form> {
        let Some((name, parts)) = as_compound::<M>(self.term) else { return Vec::new() };
        let found = [self.owner, type_name::<T>()].into_iter();
        found
            .map(|it| written::forms(it, name, parts.len()))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    fn ambiguous(self, cause: &str) -> M::Error {
        M::Error::custom(format!("cannot be sure of the {} in a term: {cause}", self.owner))
    }

    fn parts<I: IntoIterator>(self, terms: I) -> PartsReader<'a, M, I::IntoIter> {
        PartsReader { whole: self, rest: terms.into_iter(), has_ended: false }
    }

    /// Reads a struct or a variant. Aliases count among its `count` fields, and fields may have
    /// defaults, so the term may have fewer. A tuple struct or variant has no `keys`.
    fn record<'de, V: Visitor<'de>>(
        self,
        name: &str,
        count: usize,
        keys: &[&str],
        visitor: V,
    ) -> Result<V::Value, M> {
        let count =
            as_compound::<M>(self.term).map_or(count, |(_, fields)| fields.len().min(count));
        let terms = self.fields(name, count)?;
        let written = self.forms::<V::Value>().pop().map(|form| form.fields).unwrap_or_default();
        let read_as = |field: &Field| keys.iter().copied().find(|key| is_same_name(field.key, key));
        let names: Option<Vec<&str>> = written.iter().map(read_as).collect();
        let shifted =
            || self.ambiguous("fields go by position, and it writes others than it reads");
        if written.iter().zip(terms).any(|(field, term)| field.was_skipped && is_none::<M>(term)) {
            return self.by_name(&names.ok_or_else(shifted)?, &written, terms, visitor);
        }
        let mut parts = self.parts(terms);
        let value = parts.visit(name, visitor)?;
        let is_in_place = match names {
            Some(names) => !parts.has_ended || keys.starts_with(&names),
            None => !parts.has_ended && keys.is_empty(),
        };
        if is_in_place { Ok(value) } else { Err(shifted()) }
    }

    /// Gives the fields as a map, without those that were skipped.
    fn by_name<'de, V: Visitor<'de>>(
        self,
        names: &[&str],
        written: &[Field],
        terms: &[M::Term],
        visitor: V,
    ) -> Result<V::Value, M> {
        let mut entries = Vec::new();
        for ((&name, field), term) in names.iter().zip(written).zip(terms) {
            if !(field.was_skipped && is_none::<M>(term)) {
                entries.extend([M::string(name), term.clone()]);
            } else if field.was_none {
                return Err(self.ambiguous(&format!("`{name}` may be `none`, or may be skipped")));
            }
        }
        visitor.visit_map(self.parts(&entries))
    }

    /// Reads a compound for a visitor that has not said what it expects.
    fn any_record<'de, V: Visitor<'de>>(
        self,
        terms: &[M::Term],
        visitor: V,
    ) -> Result<V::Value, M> {
        // The visitor of an internally tagged enum gives a pair, and its tag leaves no doubt.
        let has_tag = type_name::<V::Value>().starts_with('(');
        match &self.forms::<V::Value>()[..] {
            [Form { is_variant: true, .. }] | [_, _, ..] if !has_tag => {
                Err(self.ambiguous(UNTAGGED))
            }
            [Form { fields, .. }]
                if !has_tag && fields.iter().all(|field| !field.key.is_empty()) =>
            {
                let names: Vec<&str> = fields.iter().map(|field| field.key).collect();
                self.by_name(&names, fields, terms, visitor)
            }
            _ => self.parts(terms).visit("compound", visitor),
        }
    }

    /// The arguments of the compound that stands for the Rust type or variant `name`.
    fn fields(self, name: &str, count: usize) -> Result<&'a [M::Term], M> {
        let name = snake_case(name);
        match as_compound::<M>(self.term) {
            Some((found, fields)) if found == name && fields.len() == count => Ok(fields),
            _ => Err(M::type_error(&name, self.term)),
        }
    }
}

/// The elements of a sequence, or the keys and values of a map in turn.
struct PartsReader<'a, M: Model, I> {
    whole: TermReader<'a, M>,
    rest: I,
    has_ended: bool,
}

impl<'a, M: Model, I: Iterator<Item = &'a M::Term>> PartsReader<'a, M, I> {
    /// `kind` is what the term is not, if it has too few parts or too many.
    fn visit<'de, V: Visitor<'de>>(&mut self, kind: &str, visitor: V) -> Result<V::Value, M> {
        match visitor.visit_seq(&mut *self) {
            Ok(value) if self.rest.next().is_none() => Ok(value),
            Err(error) if !self.has_ended => Err(error),
            _ => Err(M::type_error(&snake_case(kind), self.whole.term)),
        }
    }
}

/// Ignores case and underscores.
fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    one == other || plain(one) == plain(other)
}

impl<'de, 'a, M: Model, I: Iterator<Item = &'a M::Term>> de::SeqAccess<'de>
    for PartsReader<'a, M, I>
{
    type Error = M::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, M> {
        let term = self.rest.next();
        self.has_ended = term.is_none();
        term.map(|term| self.whole.part(term, seed)).transpose()
    }
}

impl<'de, 'a, M: Model, I: Iterator<Item = &'a M::Term>> de::MapAccess<'de>
    for PartsReader<'a, M, I>
{
    type Error = M::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, M> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, M> {
        self.next_key_seed(seed)?.ok_or_else(|| M::Error::custom("the map has no more values"))
    }
}

macro_rules! plain {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M> {
            visitor.$visit(M::read(self.term)?)
        }
    )*};
}

impl<'de, M: Model> de::Deserializer<'de> for TermReader<'_, M> {
    type Error = M::Error;

    plain!(deserialize_bool visit_bool, deserialize_char visit_char, deserialize_f32 visit_f32, deserialize_f64 visit_f64);
    plain!(deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32, deserialize_i64 visit_i64);
    plain!(deserialize_u8 visit_u8, deserialize_u16 visit_u16, deserialize_u32 visit_u32, deserialize_u64 visit_u64);
    plain!(deserialize_i128 visit_i128, deserialize_u128 visit_u128);
    plain!(deserialize_str visit_string, deserialize_string visit_string, deserialize_identifier visit_string);
    plain!(deserialize_bytes visit_byte_buf, deserialize_byte_buf visit_byte_buf);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M> {
        let is_entry = |item: &M::Term| matches!(as_compound::<M>(item), Some(("-", [key, _])) if as_str::<M>(key).is_some());
        match M::view(self.term) {
            View::Variable => visitor.visit_none(),
            View::Integer(value) => visitor.visit_i64(value),
            View::Float(value) => visitor.visit_f64(value),
            View::BigNumber(text) => match (text.parse(), text.starts_with('-')) {
                (Ok(value), _) => visitor.visit_u64(value),
                (_, true) => self.deserialize_i128(visitor),
                (_, false) => self.deserialize_u128(visitor),
            },
            View::String(_) => self.deserialize_string(visitor),
            View::Atom(name) => match name {
                _ if self.forms::<V::Value>().iter().any(|form| form.name != name) => {
                    Err(self.ambiguous(UNTAGGED))
                }
                "true" | "false" => self.deserialize_bool(visitor),
                "none" => visitor.visit_unit(),
                "{}" => self.deserialize_map(visitor),
                _ => self.deserialize_string(visitor),
            },
            View::List(items) if !items.is_empty() && items.iter().all(is_entry) => {
                self.deserialize_map(visitor)
            }
            View::List(_) => self.deserialize_seq(visitor),
            View::Compound("some", [_]) => self.deserialize_option(visitor),
            View::Compound(_, parts) => self.any_record(parts, visitor),
            View::Opaque => Err(M::type_error("data", self.term)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M> {
        match M::optional(self.term) {
            Some(inner) => visitor.visit_some(self.inner(inner)?),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M> {
        M::tuple_parts(self.term, 0).and_then(|_| visitor.visit_unit())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, M> {
        self.fields(name, 0).and_then(|_| visitor.visit_unit())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, M> {
        visitor.visit_newtype_struct(self.inner(self.term)?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M> {
        self.parts(M::elements(self.term)?).visit("list", visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, M> {
        self.parts(M::tuple_parts(self.term, count)?).visit("tuple", visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, M> {
        self.record(name, count, &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, M> {
        self.record(name, fields.len(), fields, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M> {
        let is_empty = as_str::<M>(self.term) == Some("{}");
        let pairs = if is_empty { &[] } else { M::elements(self.term)? };
        let pairs = pairs.iter().map(|pair| M::tuple_parts(pair, 2));
        visitor.visit_map(self.parts(pairs.collect::<Result<Vec<_>, M>>()?.into_iter().flatten()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, M> {
        let wrong = || M::type_error(&snake_case(name), self.term);
        let (found, _) = as_compound::<M>(self.term).ok_or_else(wrong)?;
        // `variants` has the aliases too, so two that suit the term may be one variant.
        let written = match &self.forms::<V::Value>()[..] {
            [one, other, ..] => {
                let cause = format!("{} and {} are both `{found}`", one.name, other.name);
                return Err(self.ambiguous(&cause));
            }
            forms => forms.first().map(|form| form.name),
        };
        let suitable = variants.iter().filter(|variant| snake_case(variant) == found);
        match suitable.min_by_key(|variant| Some(**variant) != written) {
            Some(variant) => visitor.visit_enum(Variant(self, variant)),
            // No variant has this name, so only one marked `other` takes it.
            None => visitor.visit_enum("?".into_deserializer()).map_err(|_: M::Error| wrong()),
        }
    }
}

struct Variant<'a, M: Model>(TermReader<'a, M>, &'static str);

impl<'de, M: Model> de::EnumAccess<'de> for Variant<'_, M> {
    type Error = M::Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), M> {
        Ok((seed.deserialize(IntoDeserializer::<M::Error>::into_deserializer(self.1))?, self))
    }
}

impl<'de, M: Model> de::VariantAccess<'de> for Variant<'_, M> {
    type Error = M::Error;

    fn unit_variant(self) -> Result<(), M> {
        self.0.fields(self.1, 0).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, M> {
        self.0.part(&self.0.fields(self.1, 1)?[0], seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, M> {
        self.0.record(self.1, count, &[], visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, M> {
        self.0.record(self.1, fields.len(), fields, visitor)
    }
}

/// A key, and the name and value of its variable.
type MapEntry<'a, T> = (&'a str, &'a str, &'a T);

struct Entries<'a, M: Model>(&'a [MapEntry<'a, M::Term>]);

impl<'de, M: Model> de::MapAccess<'de> for Entries<'_, M> {
    type Error = M::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, M> {
        self.0.first().map(|entry| seed.deserialize(entry.0.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, M> {
        let entry = self.0.split_off_first();
        let (_, name, value) =
            entry.ok_or_else(|| M::Error::custom("the answer has no more values"))?;
        seed.deserialize(TermReader::<M>::new::<S::Value>(value))
            .map_err(|error| M::of_variable(error, name))
    }
}

struct AnswerReader<'a, M: Model>(Vec<(&'a str, &'a M::Term)>);

impl<'de, M: Model> de::Deserializer<'de> for AnswerReader<'_, M> {
    type Error = M::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M> {
        let entries: Vec<MapEntry<M::Term>> =
            self.0.iter().map(|&(name, value)| (name, name, value)).collect();
        visitor.visit_map(Entries::<M>(&entries))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, M> {
        let mut entries: Vec<MapEntry<M::Term>> = Vec::new();
        for &field in fields {
            let namesakes = self.0.iter().copied().filter(|(name, _)| is_same_name(name, field));
            // A field and its alias may both suit one variable.
            if let Some((name, value)) = namesakes.min_by_key(|(name, _)| name.starts_with('_'))
                && entries.iter().all(|entry| entry.1 != name)
            {
                entries.push((field, name, value));
            }
        }
        visitor.visit_map(Entries::<M>(&entries))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
