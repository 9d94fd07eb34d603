//! JSON that survives tools that read every number as a double: a whole number beyond 2⁵³ is
//! written as a string. [`wide`](crate::run::stored::wide) reads either form.

use std::io::{self, Write};

use serde::Serialize;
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
