//! A YAML or JSON document as a value. Unlike serde_json's own reader, it refuses a repeated key
//! instead of keeping the last, and stops when aliases make it too large.

use std::cell::Cell;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Number, Value};

use crate::lang::tr;

/// What a value counts for, besides its text.
const VALUE_BYTES: usize = 16;

pub fn too_large() -> String {
    tr!(
        "its YAML aliases expand past the limit of 16 MiB; write the values out",
        "YAML のエイリアスを展開すると上限の 16 MiB を超えます。値を直接書いてください"
    )
}

const MAX_EXPANDED_BYTES: usize = 16 << 20;

/// A document in a format without aliases, which is no larger than its file.
pub struct Tree(pub Value);

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(document: D) -> Result<Self, D::Error> {
        Builder(&Cell::new(usize::MAX))
            .deserialize(document)
            .map(Self)
    }
}

pub fn from_yaml(text: &str) -> Result<Value, serde_yaml::Error> {
    Builder(&Cell::new(MAX_EXPANDED_BYTES)).deserialize(serde_yaml::Deserializer::from_str(text))
}

/// Holds the bytes that are left to spend.
#[derive(Clone, Copy)]
struct Builder<'b>(&'b Cell<usize>);

impl Builder<'_> {
    fn spend<E: Error>(self, bytes: usize) -> Result<(), E> {
        let left = self.0.get().checked_sub(bytes);
        self.0.set(left.ok_or_else(|| E::custom(too_large()))?);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, document: D) -> Result<Value, D::Error> {
        self.spend(VALUE_BYTES)?;
        document.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&tr!(
            "a plain value, with no `!tag`",
            "`!tag` のない通常の値"
        ))
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        let finite = Number::from_f64(number).map(Value::Number);
        finite.ok_or_else(|| {
            E::custom(tr!(
                "{number} is not a finite number",
                "{number} は有限の数ではありません"
            ))
        })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.spend(text.len())?;
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| source.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = source.next_key::<String>()? {
            self.spend(key.len())?;
            if fields.contains_key(&key) {
                return Err(Error::custom(tr!(
                    "duplicate key `{key}`",
                    "キー `{key}` が重複しています"
                )));
            }
            fields.insert(key, source.next_value_seed(self)?);
        }
        // YAML's merge key brings in the keys of other maps, and the first to have a key wins.
        let merged = match fields.shift_remove("<<") {
            None => Vec::new(),
            Some(Value::Array(maps)) => maps,
            Some(map) => vec![map],
        };
        for map in merged {
            let Value::Object(map) = map else {
                return Err(Error::custom(tr!(
                    "`<<` takes a map, or a list of maps",
                    "`<<` にはマップか、マップのリストを指定してください"
                )));
            };
            for (key, value) in map {
                fields.entry(key).or_insert(value);
            }
        }
        Ok(fields.into())
    }
}
