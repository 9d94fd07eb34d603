//! Named values that define an instance, beside the text of its case.

use std::collections::BTreeMap;

use super::{Input, InputError};

/// Values of settings, by name.
pub(crate) type Settings = BTreeMap<String, String>;

/// A named value that is part of the instance, such as a puzzle's goal.
///
/// `--set NAME=VALUE` gives it, and so does a line `NAME VALUE` in the file, for the cases below
/// that line. [`Plugin::parse`](super::Plugin::parse) gets it from [`Input::setting`].
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// One word.
    pub name: &'static str,
    /// One line on what it means and which values it takes.
    pub about: &'static str,
    pub(super) read: fn(&mut Input<'_>) -> Result<String, InputError>,
    in_version_1: Option<&'static str>,
}

impl Setting {
    /// A setting whose value is the rest of its line.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self { name, about, read: rest_of_line, in_version_1: None }
    }

    /// Has `read` take the value, from just after the name. It may take several lines, and returns
    /// the value as one line that it can read again.
    pub const fn read_with(self, read: fn(&mut Input<'_>) -> Result<String, InputError>) -> Self {
        Self { read, ..self }
    }

    /// Its value in searches stored in format version 1, which had no settings.
    pub const fn in_version_1(self, value: &'static str) -> Self {
        Self { in_version_1: Some(value), ..self }
    }

    /// If `line` sets this, the number of bytes before the value.
    pub(super) fn opens(&self, line: &str) -> Option<usize> {
        let (name, rest) = line.split_at_checked(self.name.len())?;
        let value = rest.trim_start();
        let value = value.strip_prefix([':', '=']).unwrap_or(value);
        let is_whole_word = rest.is_empty() || value.len() < rest.len();
        (is_whole_word && name.eq_ignore_ascii_case(self.name)).then(|| line.len() - value.len())
    }

    /// `value` as [`Input::setting`] gives it, or what is wrong with it.
    pub(crate) fn canonical(&self, value: &str) -> Result<String, String> {
        let mut input = Input::new("", value.as_bytes());
        if input.peek_line().map_err(|error| error.cause)?.is_none() {
            return Err(NO_VALUE.into());
        }
        let read = (self.read)(&mut input).map_err(|error| error.cause)?;
        match input.peek_line() {
            Ok(Some(rest)) => Err(format!("unexpected {} after the value", Input::quote(rest))),
            _ => Ok(read),
        }
    }
}

const NO_VALUE: &str = "the setting has no value";

fn rest_of_line(input: &mut Input<'_>) -> Result<String, InputError> {
    if input.at_line_end() {
        return Err(input.error(NO_VALUE));
    }
    Ok(input.line()?.unwrap_or_default().into())
}

/// What searches that were stored in format version 1 mean.
pub(crate) fn version_1_settings(declared: &[Setting]) -> Settings {
    let value = |setting: &Setting| setting.canonical(setting.in_version_1?).ok();
    declared.iter().filter_map(|setting| Some((setting.name.into(), value(setting)?))).collect()
}

/// The one of `declared` that is called `name`, or a message that lists them.
pub(crate) fn find_setting<'a>(declared: &'a [Setting], name: &str) -> Result<&'a Setting, String> {
    declared.iter().find(|setting| setting.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = declared.iter().map(|setting| setting.name).collect();
        match &names[..] {
            [] => "this problem has no settings".into(),
            _ => {
                format!("unknown setting {}; valid names: {}", Input::quote(name), names.join(", "))
            }
        }
    })
}
