//! A serde serializer that makes a term.

use serde::ser::{self, Serialize};

use super::snake_case;
use crate::api::{Error, Result, Term, convert};

pub struct Writer;

enum Shape {
    List,
    Tuple,
    Named(&'static str),
}

pub struct Parts(Shape, Vec<Term>);

impl Parts {
    fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.1.push(value.serialize(Writer)?);
        Ok(())
    }

    fn finish(self) -> Result<Term> {
        Ok(match self.0 {
            Shape::List => Term::list(self.1),
            Shape::Tuple => convert::tuple(self.1),
            Shape::Named(name) => Term::compound(snake_case(name), self.1),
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

impl ser::Serializer for Writer {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    plain!(serialize_bool bool, serialize_char char, serialize_str &str, serialize_bytes &[u8]);
    plain!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    plain!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128);
    plain!(serialize_f32 f32, serialize_f64 f64);

    fn serialize_none(self) -> Result<Term> {
        Ok(None::<Term>.into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Term> {
        Ok(Some(value.serialize(self)?).into())
    }

    fn serialize_unit(self) -> Result<Term> {
        Ok(Term::atom("[]"))
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<Term> {
        Ok(Term::atom(snake_case(name)))
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result<Term> {
        self.serialize_unit_struct(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<Term> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<Term> {
        Parts(Shape::Named(name), vec![value.serialize(self)?]).finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        Ok(Parts(Shape::List, Vec::new()))
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Parts> {
        self.serialize_seq(length)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        Ok(Parts(Shape::Tuple, Vec::new()))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Parts> {
        Ok(Parts(Shape::Named(name), Vec::new()))
    }

    fn serialize_tuple_struct(self, name: &'static str, length: usize) -> Result<Parts> {
        self.serialize_struct(name, length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        length: usize,
    ) -> Result<Parts> {
        self.serialize_struct(name, length)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        length: usize,
    ) -> Result<Parts> {
        self.serialize_struct(name, length)
    }
}

macro_rules! collects {
    ($($trait:ident $method:ident $($key:ty)?),*) => {$(
        impl ser::$trait for Parts {
            type Ok = Term;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<()> {
                self.add(value)
            }

            $(
                /// Fields go by position, so a skipped one keeps its place.
                fn skip_field(&mut self, _: $key) -> Result<()> {
                    self.add(&None::<()>)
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
collects!(SerializeStruct serialize_field &'static str, SerializeStructVariant serialize_field &'static str);

impl ser::SerializeMap for Parts {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.add(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.add(value)?;
        let pair = self.1.split_off(self.1.len().saturating_sub(2));
        self.1.push(convert::tuple(pair));
        Ok(())
    }

    fn end(self) -> Result<Term> {
        self.finish()
    }
}
