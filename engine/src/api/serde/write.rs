//! A serde serializer that makes a term.

use std::any::type_name;

use serde::ser::{self, Serialize};

use super::snake_case;
use super::written::{self, Field, Form};
use crate::api::{Error, Result, Term, convert};

#[derive(Clone, Copy)]
pub struct TermWriter {
    /// The type of this field or element, and the type within any newtypes around it.
    owner: &'static str,
    inner: &'static str,
    is_in_untyped: bool,
}

impl TermWriter {
    pub fn write<T: Serialize + ?Sized>(value: &T, is_in_untyped: bool) -> Result<Term> {
        value.serialize(TermWriter {
            owner: type_name::<T>(),
            inner: type_name::<T>(),
            is_in_untyped,
        })
    }

    /// Whether the bare value that is being written may be read without a type to go by. It may if
    /// it comes from a type such as `serde_json::Value` or an untagged enum, and not from one of
    /// Rust's own types or a generic container.
    fn is_untyped(self) -> bool {
        let path = written::path(self.inner);
        let is_own = ["core::", "alloc::", "std::", "(", "["].iter().any(|it| path.starts_with(it));
        self.is_in_untyped || path.contains("::") && !is_own && !path.ends_with('<')
    }

    fn parts(self, shape: Shape) -> PartsWriter {
        let is_untyped = !matches!(shape, Shape::Named(_)) && self.is_untyped();
        PartsWriter { shape, owner: self.owner, is_untyped, terms: Vec::new() }
    }

    fn named(self, name: &'static str, is_variant: bool) -> PartsWriter {
        self.parts(Shape::Named(Form { name, is_variant, fields: Vec::new() }))
    }
}

enum Shape {
    List,
    Map,
    Tuple,
    Named(Form),
}

pub struct PartsWriter {
    shape: Shape,
    owner: &'static str,
    is_untyped: bool,
    terms: Vec<Term>,
}

impl PartsWriter {
    /// With no value, the field is skipped. Fields go by position, so `none` keeps its place.
    fn add<T: Serialize + ?Sized>(&mut self, key: &'static str, value: Option<&T>) -> Result<()> {
        let term = value.map(|value| TermWriter::write(value, self.is_untyped)).transpose()?;
        if let Shape::Named(form) = &mut self.shape {
            let was_none = term.as_ref().is_some_and(super::is_none);
            form.fields.push(Field { key, was_skipped: term.is_none(), was_none });
        }
        self.terms.push(term.unwrap_or_else(|| Term::atom("none")));
        Ok(())
    }

    fn finish(self) -> Result<Term> {
        Ok(match (self.shape, &self.terms[..]) {
            (Shape::Map, []) if self.is_untyped => Term::atom("{}"),
            // Alone, this list would be read as the tuple itself.
            (Shape::Tuple, [Term::List(items)]) if items.len() == 1 => Term::list(self.terms),
            (Shape::List | Shape::Map, _) => Term::list(self.terms),
            (Shape::Tuple, _) => convert::tuple(self.terms),
            (Shape::Named(form), _) => {
                let functor = snake_case(form.name);
                written::note(self.owner, &functor, form);
                Term::compound(functor, self.terms)
            }
        })
    }
}

macro_rules! plain {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<Term> {
            Ok(value.into())
        }
    )*};
}

impl ser::Serializer for TermWriter {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = PartsWriter;
    type SerializeTuple = PartsWriter;
    type SerializeTupleStruct = PartsWriter;
    type SerializeTupleVariant = PartsWriter;
    type SerializeMap = PartsWriter;
    type SerializeStruct = PartsWriter;
    type SerializeStructVariant = PartsWriter;

    plain!(serialize_bool bool, serialize_char char, serialize_bytes &[u8]);
    plain!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    plain!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128);
    plain!(serialize_f32 f32, serialize_f64 f64);

    fn serialize_str(self, text: &str) -> Result<Term> {
        let is_reserved = matches!(text, "true" | "false" | "none" | "[]" | "{}");
        Ok(if is_reserved && self.is_untyped() { Term::string(text) } else { Term::atom(text) })
    }

    fn serialize_none(self) -> Result<Term> {
        Ok(None::<Term>.into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Term> {
        Ok(Some(value.serialize(self)?).into())
    }

    fn serialize_unit(self) -> Result<Term> {
        Ok(Term::atom(if self.is_untyped() { "none" } else { "[]" }))
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<Term> {
        self.named(name, false).finish()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result<Term> {
        self.named(name, true).finish()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<Term> {
        value.serialize(TermWriter { inner: type_name::<T>(), ..self })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<Term> {
        let mut parts = self.named(name, true);
        parts.add("", Some(value))?;
        parts.finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<PartsWriter> {
        Ok(self.parts(Shape::List))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<PartsWriter> {
        Ok(self.parts(Shape::Map))
    }

    fn serialize_tuple(self, _: usize) -> Result<PartsWriter> {
        Ok(self.parts(Shape::Tuple))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<PartsWriter> {
        Ok(self.named(name, false))
    }

    fn serialize_tuple_struct(self, name: &'static str, length: usize) -> Result<PartsWriter> {
        self.serialize_struct(name, length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<PartsWriter> {
        Ok(self.named(name, true))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<PartsWriter> {
        Ok(self.named(name, true))
    }
}

macro_rules! collects {
    ($($trait:ident $method:ident $($key:ident)?),*) => {$(
        impl ser::$trait for PartsWriter {
            type Ok = Term;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<()> {
                self.add([$($key,)? ""][0], Some(value))
            }

            $(
                fn skip_field(&mut self, $key: &'static str) -> Result<()> {
                    self.add::<()>($key, None)
                }
            )?

            fn end(self) -> Result<Term> {
                self.finish()
            }
        }
    )*};
}

collects!(SerializeSeq serialize_element, SerializeTuple serialize_element);
collects!(SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field);
collects!(SerializeStruct serialize_field key, SerializeStructVariant serialize_field key);

impl ser::SerializeMap for PartsWriter {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.add("", Some(key))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.add("", Some(value))?;
        let pair = self.terms.split_off(self.terms.len().saturating_sub(2));
        self.terms.push(convert::tuple(pair));
        Ok(())
    }

    fn end(self) -> Result<Term> {
        self.finish()
    }
}
