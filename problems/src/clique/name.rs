//! What a file calls a vertex.

use std::borrow::Cow;
use std::fmt;

/// Numbers sort by their value, and before texts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    Number(i128),
    Text(Box<str>),
}

impl Name {
    /// The name without the quotes that keep it one word in a solution.
    pub fn bare(&self) -> Cow<'_, str> {
        match self {
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => Cow::Borrowed(text),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let needs_quotes = |c: char| c.is_whitespace() || c.is_control() || c == '"';
        match self {
            Self::Text(text) if text.contains(needs_quotes) => write!(f, "{text:?}"),
            _ => f.write_str(&self.bare()),
        }
    }
}
