//! Reads a value as the type that its key has, where it can mean only one thing: `"80"`, `8.0`, `Yes`, `JA`.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::{Error, Value};

use super::typed;

pub struct Lenient(pub Value);

impl Lenient {
    /// What `read` makes of a scalar's text. Failing that it stays as it is, for serde to refuse.
    fn reread<T: Into<Value>>(self, read: impl FnOnce(&str) -> Option<T>) -> Value {
        let reread = match &self.0 {
            Value::String(text) => read(text),
            Value::Number(number) => read(&number.to_string()),
            _ => None,
        };
        reread.map_or(self.0, Into::into)
    }
}

impl IntoDeserializer<'_, Error> for Lenient {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Lenient {
    type Error = Error;

    /// A key with nothing after it means the default, and a dash with nothing after it is no item.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let given = |value: Value| (!value.is_null()).then_some(Self(value));
        match self.0 {
            Value::Array(items) => {
                SeqDeserializer::new(items.into_iter().filter_map(given)).deserialize_any(visitor)
            }
            Value::Object(fields) => {
                let fields = fields.into_iter();
                MapDeserializer::new(fields.filter_map(|(key, value)| Some((key, given(value)?))))
                    .deserialize_any(visitor)
            }
            scalar => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.reread(typed::flag).deserialize_bool(visitor)
    }

    fn deserialize_u8<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let whole = |text: &str| typed::number(text, &[])?.to_string().parse::<u64>().ok();
        self.reread(whole).deserialize_u64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.reread(|text| typed::number(text, &["%"]))
            .deserialize_f64(visitor)
    }

    /// A fraction is not taken for text: YAML has already made `1.1` of `1.10`.
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.0 {
            Value::Number(number) if !number.is_f64() => visitor.visit_string(number.to_string()),
            Value::Bool(flag) => visitor.visit_string(flag.to_string()),
            _ => self.0.deserialize_string(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.reread(|text| Some(typed::keyword(text)))
            .deserialize_enum(name, variants, visitor)
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u16 f32 char str bytes byte_buf unit unit_struct newtype_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
