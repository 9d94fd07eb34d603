//! A file of one graph that has no mark of its format, as lines that can be read more than once.

use tremaux::{Input, InputError};

use super::cells::{self, Cells};

/// The last opens and closes a block of Markdown.
const COMMENT_MARKS: &str = "# % // ```";

/// The line numbers of a case's text, which has no blank lines.
#[derive(Default)]
pub(super) struct LineNumbers {
    len: usize,
    /// The index and the number of each line that follows a gap.
    jumps: Vec<(usize, u64)>,
}

impl LineNumbers {
    #[inline]
    pub fn push(&mut self, number: u64) {
        let next = self.jumps.last().map(|&(index, first)| first + (self.len - index) as u64);
        if next != Some(number) {
            self.jumps.push((self.len, number));
        }
        self.len += 1;
    }

    fn get(&self, index: usize) -> u64 {
        let jump = self.jumps.iter().rev().find(|&&(start, _)| start <= index);
        jump.map_or(1, |&(start, first)| first + (index - start) as u64)
    }
}

/// A line without its comment.
#[derive(Clone, Copy)]
pub(super) struct Row<'t> {
    index: usize,
    pub text: &'t str,
}

impl<'t> Row<'t> {
    #[inline]
    pub fn cells(self) -> Cells<'t> {
        cells::split(self.text)
    }

    pub fn quoted(self) -> String {
        Input::quote(self.text)
    }
}

pub(super) struct Table<'t> {
    text: &'t str,
    line_numbers: LineNumbers,
    comment_marks: Vec<&'t str>,
    /// The file and the case, for errors.
    place: InputError,
    /// The setting of that name.
    pub header: Option<usize>,
}

impl<'t> Table<'t> {
    /// `input` has been read to its end.
    pub fn new(input: &'t Input<'_>, line_numbers: LineNumbers) -> Self {
        let marks = input.setting("comments").unwrap_or(COMMENT_MARKS);
        Self {
            text: input.case_text(),
            line_numbers,
            comment_marks: marks.split_whitespace().filter(|&mark| mark != "none").collect(),
            place: input.error(""),
            header: input.setting("header").and_then(|lines| lines.parse().ok()),
        }
    }

    /// The lines that hold anything but a comment and empty cells.
    pub fn rows(&self) -> impl Iterator<Item = Row<'t>> {
        self.lines().filter_map(|line| self.as_row(line))
    }

    pub fn last_row(&self) -> Option<Row<'t>> {
        let indices = (0..self.line_numbers.len).rev();
        let lines = indices.zip(self.text.lines().rev());
        lines.filter_map(|(index, text)| self.as_row(Row { index, text })).next()
    }

    /// The rows below those that the setting `header` passes over.
    pub fn body(&self) -> impl Iterator<Item = Row<'t>> {
        self.rows().skip(self.header.unwrap_or(0))
    }

    /// The lines that are comments, each with its text after the mark.
    pub fn comments(&self) -> impl Iterator<Item = (Row<'t>, &'t str)> {
        self.lines().filter_map(|line| Some((line, self.after_mark(line.text)?)))
    }

    /// The comments above the first row.
    pub fn opening_comments(&self) -> impl Iterator<Item = &'t str> {
        self.lines().map_while(|line| self.after_mark(line.text))
    }

    fn lines(&self) -> impl Iterator<Item = Row<'t>> + use<'t> {
        self.text.lines().enumerate().map(|(index, text)| Row { index, text })
    }

    /// A mark that is a letter must be a whole word.
    #[inline]
    fn after_mark(&self, text: &'t str) -> Option<&'t str> {
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let text = text.strip_prefix('"').unwrap_or(text);
        self.comment_marks.iter().find_map(|mark| {
            let rest = text.strip_prefix(mark)?;
            let is_in_word =
                mark.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphanumeric);
            (!is_in_word).then_some(rest)
        })
    }

    #[inline]
    fn as_row(&self, line: Row<'t>) -> Option<Row<'t>> {
        let is_blank = |c: char| c.is_whitespace() || ",;|\"[]".contains(c);
        if line.text.chars().all(is_blank) || self.after_mark(line.text).is_some() {
            return None;
        }
        // After data, a mark stands between spaces, so that `#` may be part of a name.
        let is_comment = |&at: &usize| {
            let rest = self.after_mark(&line.text[at..]);
            line.text[..at].ends_with([' ', '\t']) && rest.is_some_and(|rest| rest.starts_with(' '))
        };
        let marks = line.text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'#' | b'%'));
        let end = marks.map(|(at, _)| at).find(is_comment).unwrap_or(line.text.len());
        Some(Row { text: line.text[..end].trim_end(), ..line })
    }

    #[cold]
    pub fn error(&self, row: Row<'_>, cause: impl Into<String>) -> InputError {
        let line = self.line_numbers.get(row.index);
        InputError { line, cause: cause.into(), ..self.place.clone() }
    }

    /// An error about the file as a whole.
    #[cold]
    pub fn error_at_end(&self, cause: impl Into<String>) -> InputError {
        InputError { cause: cause.into(), ..self.place.clone() }
    }
}
