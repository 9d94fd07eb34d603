//! JSON that survives tools that read every number as a double: a whole number beyond 2⁵³ is
//! written as a string, and read in either form.

use std::fmt::Display;
use std::io::{self, Write};
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::ser::{CompactFormatter, Formatter};

const FIRST_INEXACT: u64 = 1 << 53;

struct QuoteWide;

impl Formatter for QuoteWide {
    fn write_u64<W: Write + ?Sized>(&mut self, out: &mut W, number: u64) -> io::Result<()> {
        match number {
            ..FIRST_INEXACT => CompactFormatter.write_u64(out, number),
            _ => write!(out, "\"{number}\""),
        }
    }

    fn write_i64<W: Write + ?Sized>(&mut self, out: &mut W, number: i64) -> io::Result<()> {
        match number.unsigned_abs() {
            ..FIRST_INEXACT => CompactFormatter.write_i64(out, number),
            _ => write!(out, "\"{number}\""),
        }
    }
}

/// One line, without its newline.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    let mut writer = serde_json::Serializer::with_formatter(Vec::with_capacity(128), QuoteWide);
    value.serialize(&mut writer).expect("records hold only strings, numbers and lists");
    String::from_utf8(writer.into_inner()).expect("JSON is UTF-8")
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number")]
enum Wide<T> {
    Number(T),
    Quoted(String),
}

pub(super) fn wide_or_null<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + FromStr<Err: Display>,
{
    match Option::deserialize(from)? {
        Some(Wide::Number(number)) => Ok(Some(number)),
        Some(Wide::Quoted(digits)) => digits.parse().map(Some).map_err(Error::custom),
        None => Ok(None),
    }
}

pub(super) fn wide<'de, D, T>(from: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + FromStr<Err: Display>,
{
    wide_or_null(from)?.ok_or_else(|| Error::custom("expected a whole number, not null"))
}
