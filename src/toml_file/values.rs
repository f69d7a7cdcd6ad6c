//! Kinds of value that specs and settings share.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, Range};
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};

use crate::limits::{LimitSettings, parse_size_limit, parse_time_limit};
use crate::units::ByteSize;

/// A value and its place in the file.
#[derive(Debug, Clone, Deserialize)]
#[serde(transparent)]
pub struct At<T>(toml::Spanned<T>);

impl<T> At<T> {
    pub fn span(&self) -> Range<usize> {
        self.0.span()
    }

    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_ref()
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("At<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// A time limit: "1s", "250ms", or a number of seconds.
#[derive(Debug, Clone, Copy, JsonSchema)]
pub struct Time(#[schemars(schema_with = "text_or_number")] pub Duration);

/// A size limit: "32MiB", "32768K", or a number of MiB. Every unit is binary.
#[derive(Debug, Clone, Copy, JsonSchema)]
pub struct Size(#[schemars(schema_with = "text_or_number")] pub ByteSize);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = TextOrNumber("a duration such as \"2s\"", parse_time_limit);
        deserializer.deserialize_any(visitor).map(Self)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = TextOrNumber("a size such as \"256MiB\"", parse_size_limit);
        deserializer.deserialize_any(visitor).map(Self)
    }
}

pub fn text_or_number(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": ["string", "number"] })
}

/// Reads a string or a number with one parser. It holds what is expected, and the parser.
pub struct TextOrNumber<T>(pub &'static str, pub fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for TextOrNumber<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.1(text).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

/// Limits on each run.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct WrittenLimits {
    /// CPU time.
    pub time: Option<Time>,
    /// Resident memory.
    pub memory: Option<Size>,
    /// Bytes of standard output.
    pub output: Option<Size>,
    /// Time on the clock.
    pub wall: Option<Time>,
}

impl From<WrittenLimits> for LimitSettings {
    fn from(written: WrittenLimits) -> Self {
        Self {
            time: written.time.map(|time| time.0),
            wall: written.wall.map(|time| time.0),
            memory: written.memory.map(|size| size.0),
            output: written.output.map(|size| size.0),
        }
    }
}
