//! Reading cases from a file, a line at a time.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;
use indexmap::IndexSet;

use super::{Plugin, Setting, Settings, find_setting};

const MAX_LINE_BYTES: u64 = 64 << 20;
/// Quoted input is cut to this many characters.
const QUOTED_CHARS: usize = 40;

const NOT_UTF8: &str = "the line has bytes that are not UTF-8; save the file in that encoding";

/// Input that could not be read, with its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}, line {line}, case {case}: {cause}")]
pub struct InputError {
    /// The name of the input.
    pub file: String,
    /// The line, from 1.
    pub line: u64,
    /// The case, from 1.
    pub case: u64,
    /// What is wrong.
    pub cause: String,
}

/// Text for [`Plugin::parse`] to read by words or by lines.
///
/// It decodes UTF-8, or UTF-16 with a byte-order mark, passes over blank lines, and takes any Unicode
/// space for a space. It holds one case at a time; a line may have up to 64 MiB.
///
/// Bytes that are not UTF-8 are an error in whatever is taken as data, and harmless in what is passed
/// over by the `skip_` methods and [`line_before`](Self::line_before).
pub struct Input<'a> {
    name: String,
    reader: BufReader<Box<dyn Read + Send + 'a>>,
    /// The source up to the next line feed, and how much of that has been taken.
    bytes: Vec<u8>,
    bytes_used: usize,
    /// The text from `case_start` to the end of the current line, and the unread part of that line.
    text: String,
    case_start: usize,
    unread: Range<usize>,
    lines_read: u64,
    /// The last line that was not blank.
    line: u64,
    case: u64,
    /// Whether the current line is not UTF-8, and the first line where such bytes were taken as data.
    is_lossy: bool,
    lossy_data_line: Option<u64>,
    /// A job holds a whole case on one line, so lines of JSON may have any length.
    holds_records: bool,
    keeps_tabs: bool,
    declared: &'static [Setting],
    settings: Settings,
    /// Those from outside the input, and what to say of the first line that overrules one.
    given: Settings,
    overruled: Option<String>,
    /// What the parser has noted, and how much of that has been passed on.
    notes: IndexSet<String>,
    #[cfg(feature = "cli")]
    notes_taken: usize,
    /// Whether some of the case has been taken, so that no setting can follow.
    is_in_case: bool,
    is_blank: bool,
    drained: bool,
    ended: bool,
}

/// The decoder waits for three bytes to look for a byte-order mark. This pads a shorter first line
/// with spaces, so that someone who types `8` and Enter gets an answer.
struct Prompt<R> {
    source: R,
    bytes_read: usize,
    padding: usize,
}

impl<R: Read> Read for Prompt<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.padding > 0 {
            return (&b"  "[..std::mem::take(&mut self.padding)]).read(buffer);
        }
        let len = self.source.read(buffer)?;
        self.bytes_read = self.bytes_read.saturating_add(len);
        if buffer[..len].ends_with(b"\n") {
            self.padding = 3usize.saturating_sub(self.bytes_read);
        }
        Ok(len)
    }
}

#[inline]
fn trim(text: &str, keeps_tabs: bool) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() && !(keeps_tabs && c == '\t'))
}

impl<'a> Input<'a> {
    /// Reads from `source`, which errors call `name`.
    pub fn new(name: impl Into<String>, source: impl Read + Send + 'a) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .utf8_passthru(true)
            .build(Prompt { source, bytes_read: 0, padding: 0 });
        Self {
            name: name.into(),
            reader: BufReader::with_capacity(1 << 16, Box::new(decoded)),
            bytes: Vec::new(),
            bytes_used: 0,
            text: String::new(),
            case_start: 0,
            unread: 0..0,
            lines_read: 0,
            line: 1,
            case: 0,
            is_lossy: false,
            lossy_data_line: None,
            holds_records: false,
            keeps_tabs: false,
            declared: &[],
            settings: Settings::new(),
            given: Settings::new(),
            overruled: None,
            notes: IndexSet::new(),
            #[cfg(feature = "cli")]
            notes_taken: 0,
            is_in_case: false,
            is_blank: true,
            drained: false,
            ended: false,
        }
    }

    /// Gives one of `P`'s settings a value, which holds until a line of the input gives it another.
    pub fn set<P: Plugin>(&mut self, name: &str, value: &str) -> Result<(), InputError> {
        let setting = find_setting(P::SETTINGS, name).map_err(|cause| self.error(cause))?;
        let value = setting.canonical(value).map_err(|cause| self.error(cause))?;
        self.settings.insert(setting.name.into(), value);
        Ok(())
    }

    pub(crate) fn with_settings(self, settings: Settings) -> Self {
        Self { given: settings.clone(), settings, ..self }
    }

    /// The value that a [`Setting`] has for the case being read.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name).map(String::as_str)
    }

    /// The next case, or `None` from the end of the file, a terminator or an error on.
    pub fn next_case<P: Plugin>(&mut self) -> Result<Option<P>, InputError> {
        if !self.begin_case(P::SETTINGS, P::KEEPS_TABS)? {
            return Ok(None);
        }
        let case = P::parse(self);
        if self.is_lossy || self.lossy_data_line.is_some() {
            self.refuse_lossy_data(case.as_ref().err())?;
        }
        self.ended = !matches!(case, Ok(Some(_)));
        case
    }

    /// Says whether there is one to parse.
    fn begin_case(
        &mut self,
        declared: &'static [Setting],
        keeps_tabs: bool,
    ) -> Result<bool, InputError> {
        if std::mem::replace(&mut self.ended, true) {
            return Ok(false);
        }
        self.case += 1;
        self.case_start = self.unread.start;
        self.declared = declared;
        self.keeps_tabs = keeps_tabs;
        self.is_in_case = false;
        let found = self.find_case();
        if found != Ok(true) {
            self.refuse_lossy_data(found.as_ref().err())?;
        }
        found
    }

    /// Reads the settings above a case, and says whether anything follows them.
    #[inline]
    fn find_case(&mut self) -> Result<bool, InputError> {
        while !self.declared.is_empty() && self.read_setting()? {}
        self.fill()
    }

    /// Takes the next line if it sets a setting, and says whether it did.
    fn read_setting(&mut self) -> Result<bool, InputError> {
        let declared = if self.is_in_case { &[] } else { self.declared };
        let line = self.peek_line()?.unwrap_or_default();
        let opened = declared.iter().find_map(|setting| Some((setting, setting.opens(line)?)));
        let Some((setting, name_bytes)) = opened else { return Ok(false) };
        self.advance(name_bytes);
        let value = (setting.read)(self)?;
        if self.overruled.is_none()
            && self.given.get(setting.name).is_some_and(|given| *given != value)
        {
            let place = format!("{}, line {}", self.name, self.line);
            self.overruled = Some(format!(
                "{place}: from here on `{} {value}` holds, and not --set",
                setting.name
            ));
        }
        self.settings.insert(setting.name.into(), value);
        self.case_start = self.unread.start;
        self.is_in_case = false;
        Ok(true)
    }

    /// Fails if the parser took bytes that are not UTF-8, or if its own `error` is about them.
    #[cold]
    fn refuse_lossy_data(&self, error: Option<&InputError>) -> Result<(), InputError> {
        let quoted = error.filter(|error| error.cause.contains(char::REPLACEMENT_CHARACTER));
        match self.lossy_data_line.or(quoted.map(|error| error.line)) {
            Some(line) => Err(InputError { line, ..self.error(NOT_UTF8) }),
            None => Ok(()),
        }
    }

    /// The number of the case being read, from 1.
    pub fn case(&self) -> u64 {
        self.case
    }

    /// The text of the case just read.
    pub fn case_text(&self) -> &str {
        trim(&self.text[self.case_start..self.unread.start], self.keeps_tabs)
    }

    /// The number, from 1, of the line that was peeked at or taken last.
    pub fn line_number(&self) -> u64 {
        self.line
    }

    /// That text below a line for each setting, so that it means the same anywhere.
    pub(crate) fn text_with_settings(&self) -> String {
        let lines = self.settings.iter().map(|(name, value)| format!("{name} {value}\n"));
        lines.collect::<String>() + self.case_text()
    }

    /// Whether reading on might have to wait for the source.
    pub(crate) fn may_block(&self) -> bool {
        self.unread.is_empty() && self.reader.buffer().iter().all(u8::is_ascii_whitespace)
    }

    /// Tells the user something about the input that is no error, such as that a part of it is ignored.
    /// The command line prints each text once, on standard error.
    pub fn note(&mut self, text: &str) {
        if !self.notes.contains(text) {
            self.notes.insert(text.into());
        }
    }

    /// The notes since the last call.
    #[cfg(feature = "cli")]
    pub(crate) fn take_notes(&mut self) -> impl Iterator<Item = String> {
        let taken = std::mem::replace(&mut self.notes_taken, self.notes.len());
        self.notes[taken..].iter().map(|note| format!("{}: {note}", self.name))
    }

    /// Once there is no further case, what a user might not expect about the input.
    #[cfg(feature = "cli")]
    pub(crate) fn closing_notes(&self) -> impl Iterator<Item = String> {
        let has_more = !self.may_block() || !self.bytes[self.bytes_used..].trim_ascii().is_empty();
        let ending = if self.drained && self.case == 1 && self.is_blank {
            Some(format!("{} is empty", self.name))
        } else if self.ended && has_more {
            let place = format!("{}, line {}", self.name, self.line);
            Some(format!("{place}: this ends the input, so the text after it was not read"))
        } else {
            None
        };
        self.overruled.clone().into_iter().chain(ending)
    }

    /// Makes sure of some unread text, and says whether there is any.
    #[inline]
    fn fill(&mut self) -> Result<bool, InputError> {
        while self.unread.is_empty() && !self.drained {
            self.read_line()?;
        }
        Ok(!self.unread.is_empty())
    }

    fn read_line(&mut self) -> Result<(), InputError> {
        if self.case_start > 0 {
            self.text.drain(..std::mem::take(&mut self.case_start));
        }
        self.unread = self.text.len()..self.text.len();
        self.lines_read += 1;
        if self.bytes_used == self.bytes.len() {
            if self.take_plain_line() {
                return Ok(());
            }
            self.read_bytes()
                .map_err(|cause| InputError { line: self.lines_read, ..self.error(cause) })?;
        }
        // A line ends with LF, CRLF or a lone CR.
        let rest = &self.bytes[self.bytes_used..];
        let end = rest
            .iter()
            .position(|&byte| byte == b'\r')
            .filter(|&at| rest.get(at + 1) != Some(&b'\n'));
        let line = &rest[..end.map_or(rest.len(), |at| at + 1)];
        self.bytes_used += line.len();
        // The strict check is five times as fast on valid text.
        let line = str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
        self.is_lossy = matches!(line, Cow::Owned(_));
        let line = trim(&line, self.keeps_tabs);
        if !line.is_empty() {
            self.text.push_str(line);
            self.end_line();
        }
        Ok(())
    }

    /// Takes the next line straight from the buffer if it is short, printable ASCII, and has nothing
    /// to trim. A batch of tiny cases would otherwise spend a fifth of its time on its lines.
    #[inline]
    fn take_plain_line(&mut self) -> bool {
        const LONGEST: usize = 24;
        let buffer = self.reader.buffer();
        let printable = buffer.iter().take(LONGEST).take_while(|byte| matches!(byte, b' '..=b'~'));
        let (line, rest) = buffer.split_at(printable.count());
        let line_end = match rest {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return false,
        };
        if matches!(line, [] | [b' ', ..] | [.., b' ']) {
            return false;
        }
        // The mask tells the compiler that each is one byte of UTF-8.
        self.text.extend(line.iter().map(|&byte| char::from(byte & 0x7f)));
        self.reader.consume(line.len() + line_end);
        self.is_lossy = false;
        self.end_line();
        true
    }

    /// Makes the text that was just added the current line.
    #[inline]
    fn end_line(&mut self) {
        self.unread.end = self.text.len();
        self.text.push('\n');
        self.line = self.lines_read;
        self.is_blank = false;
    }

    fn read_bytes(&mut self) -> Result<(), String> {
        self.bytes.clear();
        self.bytes_used = 0;
        let read = (&mut self.reader).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut self.bytes);
        let len = read.map_err(|error| error.to_string())?;
        self.drained = len == 0;
        if len as u64 <= MAX_LINE_BYTES {
            Ok(())
        } else if self.holds_records && self.bytes.trim_ascii_start().starts_with(b"{") {
            let is_whole = self.bytes.ends_with(b"\n");
            let rest =
                if is_whole { Ok(0) } else { self.reader.read_until(b'\n', &mut self.bytes) };
            rest.map(drop).map_err(|error| error.to_string())
        } else {
            Err("the line is longer than 64 MiB".into())
        }
    }

    /// The rest of the current line, or else the next line that is not blank, without taking it. It
    /// has no spaces at its ends.
    #[inline]
    pub fn peek_line(&mut self) -> Result<Option<&str>, InputError> {
        Ok(self.fill()?.then(|| &self.text[self.unread.clone()]))
    }

    /// Takes the first `bytes` of what [`peek_line`](Self::peek_line) gave, and the spaces after them.
    #[inline]
    pub fn advance(&mut self, bytes: usize) -> &str {
        let (taken, rest) = self.text[self.unread.clone()].split_at(bytes);
        self.unread.start = self.unread.end - rest.trim_start().len();
        self.is_in_case = true;
        if self.is_lossy && taken.contains(char::REPLACEMENT_CHARACTER) {
            self.lossy_data_line.get_or_insert(self.line);
        }
        taken
    }

    /// Passes over the rest of the current line, as a comment.
    #[inline]
    pub fn skip_line(&mut self) {
        self.unread.start = self.unread.end;
    }

    /// Passes over lines for as long as `is_comment` holds. Above a case, it reads the settings
    /// among them.
    pub fn skip_comments(&mut self, is_comment: impl Fn(&str) -> bool) -> Result<(), InputError> {
        while self.find_case()? && is_comment(&self.text[self.unread.clone()]) {
            self.skip_line();
        }
        Ok(())
    }

    /// Takes a [`line`](Self::line), and gives what stands before any comment that `marker` opens.
    pub fn line_before(&mut self, marker: &str) -> Result<Option<&str>, InputError> {
        let Some(line) = self.peek_line()? else { return Ok(None) };
        let len = line.split(marker).next().unwrap_or(line).trim_end().len();
        let start = self.unread.start;
        self.advance(len);
        self.skip_line();
        Ok(Some(&self.text[start..start + len]))
    }

    /// Takes what [`peek_line`](Self::peek_line) would give.
    #[inline]
    pub fn line(&mut self) -> Result<Option<&str>, InputError> {
        Ok(self.fill()?.then(|| self.advance(self.unread.len())))
    }

    /// The next line of a file that has no cases.
    #[cfg(feature = "cli")]
    pub(crate) fn lone_line(&mut self) -> Result<Option<&str>, InputError> {
        self.case_start = self.unread.start;
        self.holds_records = true;
        self.line()
    }

    /// Whether the current line has been taken to its end.
    #[inline]
    pub fn at_line_end(&self) -> bool {
        self.unread.is_empty()
    }

    /// Takes the next word, from this line or a later one.
    #[inline]
    pub fn word(&mut self) -> Result<Option<&str>, InputError> {
        let len =
            self.peek_line()?.map(|line| line.find(char::is_whitespace).unwrap_or(line.len()));
        Ok(len.map(|len| self.advance(len)))
    }

    /// Takes the next word as a whole number in `range`. Errors call it `what`, as in "the width".
    #[inline]
    pub fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError> {
        let cause = match self.word()? {
            None => format!("the input ends where {what} should be"),
            Some(word) => match word.parse() {
                Ok(number) if range.contains(&number) => return Ok(number),
                _ => format!(
                    "{what} must be a whole number from {} to {}, not {}",
                    range.start(),
                    range.end(),
                    Self::quote(word)
                ),
            },
        };
        Err(self.error(cause))
    }

    /// Before the first case, passes over lines for which `is_title` holds. Titles with nothing
    /// below them are an error, as the file is then most likely of another kind.
    pub fn skip_titles(&mut self, is_title: impl Fn(&str) -> bool) -> Result<(), InputError> {
        while self.case == 1 && self.find_case()? && is_title(&self.text[self.unread.clone()]) {
            let title = Self::quote(&self.text[self.unread.clone()]);
            self.skip_line();
            self.case_start = self.unread.start;
            if !self.fill()? {
                return Err(
                    self.error(format!("expected a case, but found only text such as {title}"))
                );
            }
        }
        Ok(())
    }

    /// An error at the line read last.
    #[cold]
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError {
            file: self.name.clone(),
            line: self.line,
            case: self.case,
            cause: cause.into(),
        }
    }

    /// A piece of input for an error message: in backquotes, short, with control characters escaped.
    pub fn quote(text: &str) -> String {
        let shown: String = text.chars().take(QUOTED_CHARS).collect();
        format!("`{}{}`", shown.escape_debug(), if shown.len() < text.len() { "…" } else { "" })
    }
}
