//! A `json!` that never changes a value. serde_json's own turns NaN and the infinities into
//! `null`; this one panics, which counts as a crash. Copy this file unchanged. It needs `serde`.

use serde::ser::{self, Error as _, Serialize};
use serde_json::{Error, Value};

/// Like `serde_json::json!`, but a key is one token: put a longer one in parentheses.
macro_rules! json {
    (@items [$($done:expr,)*]) => { serde_json::Value::Array(vec![$($done),*]) };
    (@items [$($done:expr,)*] $item:tt $(, $($rest:tt)*)?) => {
        json!(@items [$($done,)* json!($item),] $($($rest)*)?)
    };
    (@items [$($done:expr,)*] $item:expr $(, $($rest:tt)*)?) => {
        json!(@items [$($done,)* json!($item),] $($($rest)*)?)
    };
    (@members [$($done:expr,)*]) => { serde_json::Value::Object([$($done),*].into_iter().collect()) };
    (@members [$($done:expr,)*] $key:tt: $value:tt $(, $($rest:tt)*)?) => {
        json!(@members [$($done,)* ($key.into(), json!($value)),] $($($rest)*)?)
    };
    (@members [$($done:expr,)*] $key:tt: $value:expr $(, $($rest:tt)*)?) => {
        json!(@members [$($done,)* ($key.into(), json!($value)),] $($($rest)*)?)
    };
    (null) => { serde_json::Value::Null };
    ([$($items:tt)*]) => { json!(@items [] $($items)*) };
    ({$($members:tt)*}) => { json!(@members [] $($members)*) };
    ($value:expr) => { $crate::exact::to_value(&$value).unwrap_or_else(|error| panic!("{error}")) };
}
pub(crate) use json;

/// Like `serde_json::to_value`, but a number that a `Value` cannot hold is an error that names it.
pub fn to_value(value: &(impl Serialize + ?Sized)) -> Result<Value, Error> {
    value.serialize(Check)?;
    serde_json::to_value(value)
}

/// Visits every part of a value, and writes nothing.
struct Check;

fn require(holds: bool, number: impl std::fmt::Display) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::custom(format!("a JSON value cannot hold {number}"))) }
}

/// Methods that accept their arguments, and give back what follows the arrow.
macro_rules! accept {
    ($($method:ident($($argument:ty),*))* -> $ok:ty = $value:expr) => {
        $(fn $method(self $(, _: $argument)*) -> Result<$ok, Error> { Ok($value) })*
    };
}

/// Methods whose last argument is a value to visit.
macro_rules! visit {
    ($this:ty: $($method:ident($($argument:ty),*))*) => {
        $(fn $method<T: Serialize + ?Sized>(self: $this, $(_: $argument,)* value: &T) -> Result<(), Error> {
            value.serialize(Check)
        })*
    };
}

macro_rules! compounds {
    ($($kind:ident: $($method:ident $arguments:tt)*;)*) => {
        $(impl ser::$kind for Check {
            type Ok = ();
            type Error = Error;
            visit!(&mut Self: $($method $arguments)*);
            accept!(end() -> () = ());
        })*
    };
}

compounds! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key() serialize_value();
    SerializeStruct: serialize_field(&str);
    SerializeStructVariant: serialize_field(&str);
}

impl ser::Serializer for Check {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, number: f32) -> Result<(), Error> {
        require(number.is_finite(), number)
    }

    fn serialize_f64(self, number: f64) -> Result<(), Error> {
        require(number.is_finite(), number)
    }

    fn serialize_i128(self, number: i128) -> Result<(), Error> {
        require(serde_json::to_value(number).is_ok(), number)
    }

    fn serialize_u128(self, number: u128) -> Result<(), Error> {
        require(serde_json::to_value(number).is_ok(), number)
    }

    accept! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_none() serialize_unit() serialize_unit_struct(&str)
        serialize_unit_variant(&str, u32, &str)
        -> () = ()
    }
    accept! {
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(&str, usize) serialize_tuple_variant(&str, u32, &str, usize)
        serialize_struct(&str, usize) serialize_struct_variant(&str, u32, &str, usize)
        -> Self = Self
    }
    visit! {
        Self: serialize_some() serialize_newtype_struct(&str) serialize_newtype_variant(&str, u32, &str)
    }
}
