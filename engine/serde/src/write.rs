//! A serde serializer that makes a term.

use std::any::type_name;
use std::marker::PhantomData;

use serde::ser::{self, Serialize};

use crate::model::{Model, Result, View, is_none};
use crate::snake_case;
use crate::written::{self, Field, Form};

pub fn to_term<M: Model, T: Serialize + ?Sized>(value: &T) -> Result<M::Term, M> {
    TermWriter::<M>::write(value, false)
}

fn atom<M: Model>(name: &str) -> M::Term {
    M::compound(name, Vec::new())
}

#[derive(Clone, Copy)]
struct TermWriter<M> {
    /// The type of this field or element, and the type within any newtypes around it.
    owner: &'static str,
    inner: &'static str,
    is_in_untyped: bool,
    model: PhantomData<M>,
}

impl<M: Model> TermWriter<M> {
    fn write<T: Serialize + ?Sized>(value: &T, is_in_untyped: bool) -> Result<M::Term, M> {
        value.serialize(Self {
            model: PhantomData,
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

    fn parts(self, shape: Shape) -> PartsWriter<M> {
        let is_untyped = !matches!(shape, Shape::Named(_)) && self.is_untyped();
        PartsWriter { shape, owner: self.owner, is_untyped, terms: Vec::new() }
    }

    fn named(self, name: &'static str, is_variant: bool) -> PartsWriter<M> {
        self.parts(Shape::Named(Form { name, is_variant, fields: Vec::new() }))
    }
}

enum Shape {
    List,
    Map,
    Tuple,
    Named(Form),
}

struct PartsWriter<M: Model> {
    shape: Shape,
    owner: &'static str,
    is_untyped: bool,
    terms: Vec<M::Term>,
}

impl<M: Model> PartsWriter<M> {
    /// With no value, the field is skipped. Fields go by position, so `none` keeps its place.
    fn add<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: Option<&T>,
    ) -> Result<(), M> {
        let term = value.map(|value| TermWriter::<M>::write(value, self.is_untyped)).transpose()?;
        if let Shape::Named(form) = &mut self.shape {
            let was_none = term.as_ref().is_some_and(is_none::<M>);
            form.fields.push(Field { key, was_skipped: term.is_none(), was_none });
        }
        self.terms.push(term.unwrap_or_else(|| atom::<M>("none")));
        Ok(())
    }

    fn finish(self) -> Result<M::Term, M> {
        Ok(match (self.shape, &self.terms[..]) {
            (Shape::Map, []) if self.is_untyped => atom::<M>("{}"),
            // Alone, this list would be read as the tuple itself.
            (Shape::Tuple, [only]) if matches!(M::view(only), View::List([_])) => {
                M::list(self.terms)
            }
            (Shape::List | Shape::Map, _) => M::list(self.terms),
            (Shape::Tuple, _) => M::tuple(self.terms),
            (Shape::Named(form), _) => {
                let functor = snake_case(form.name);
                written::note(self.owner, &functor, form);
                M::compound(&functor, self.terms)
            }
        })
    }
}

macro_rules! plain {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<M::Term, M> {
            Ok(value.into())
        }
    )*};
}

impl<M: Model> ser::Serializer for TermWriter<M> {
    type Ok = M::Term;
    type Error = M::Error;
    type SerializeSeq = PartsWriter<M>;
    type SerializeTuple = PartsWriter<M>;
    type SerializeTupleStruct = PartsWriter<M>;
    type SerializeTupleVariant = PartsWriter<M>;
    type SerializeMap = PartsWriter<M>;
    type SerializeStruct = PartsWriter<M>;
    type SerializeStructVariant = PartsWriter<M>;

    plain!(serialize_bool bool, serialize_char char);
    plain!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    plain!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128);
    plain!(serialize_f32 f32, serialize_f64 f64);

    fn serialize_bytes(self, bytes: &[u8]) -> Result<M::Term, M> {
        Ok(bytes.to_vec().into())
    }

    fn serialize_str(self, text: &str) -> Result<M::Term, M> {
        let is_reserved = matches!(text, "true" | "false" | "none" | "[]" | "{}");
        Ok(if is_reserved && self.is_untyped() { M::string(text) } else { atom::<M>(text) })
    }

    fn serialize_none(self) -> Result<M::Term, M> {
        Ok(atom::<M>("none"))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<M::Term, M> {
        Ok(M::compound("some", vec![value.serialize(self)?]))
    }

    fn serialize_unit(self) -> Result<M::Term, M> {
        Ok(atom::<M>(if self.is_untyped() { "none" } else { "[]" }))
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<M::Term, M> {
        self.named(name, false).finish()
    }

    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
    ) -> Result<M::Term, M> {
        self.named(name, true).finish()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<M::Term, M> {
        value.serialize(TermWriter { inner: type_name::<T>(), ..self })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<M::Term, M> {
        let mut parts = self.named(name, true);
        parts.add("", Some(value))?;
        parts.finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<PartsWriter<M>, M> {
        Ok(self.parts(Shape::List))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<PartsWriter<M>, M> {
        Ok(self.parts(Shape::Map))
    }

    fn serialize_tuple(self, _: usize) -> Result<PartsWriter<M>, M> {
        Ok(self.parts(Shape::Tuple))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<PartsWriter<M>, M> {
        Ok(self.named(name, false))
    }

    fn serialize_tuple_struct(
        self,
        name: &'static str,
        length: usize,
    ) -> Result<PartsWriter<M>, M> {
        self.serialize_struct(name, length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<PartsWriter<M>, M> {
        Ok(self.named(name, true))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<PartsWriter<M>, M> {
        Ok(self.named(name, true))
    }
}

macro_rules! collects {
    ($($trait:ident $method:ident $($key:ident)?),*) => {$(
        impl<M: Model> ser::$trait for PartsWriter<M> {
            type Ok = M::Term;
            type Error = M::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), M> {
                self.add([$($key,)? ""][0], Some(value))
            }

            $(
                fn skip_field(&mut self, $key: &'static str) -> Result<(), M> {
                    self.add::<()>($key, None)
                }
            )?

            fn end(self) -> Result<M::Term, M> {
                self.finish()
            }
        }
    )*};
}

collects!(SerializeSeq serialize_element, SerializeTuple serialize_element);
collects!(SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field);
collects!(SerializeStruct serialize_field key, SerializeStructVariant serialize_field key);

impl<M: Model> ser::SerializeMap for PartsWriter<M> {
    type Ok = M::Term;
    type Error = M::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), M> {
        self.add("", Some(key))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), M> {
        self.add("", Some(value))?;
        let pair = self.terms.split_off(self.terms.len().saturating_sub(2));
        self.terms.push(M::tuple(pair));
        Ok(())
    }

    fn end(self) -> Result<M::Term, M> {
        self.finish()
    }
}
