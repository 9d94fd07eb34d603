//! Lines on which the puzzle is one field among others, such as an id and its solution.
//!
//! The puzzles' column is decided once, so that no solution stands in for a puzzle that is lost. It is
//! kept as the setting `column`, which goes with each case into a job.

use std::fmt;

use smallvec::SmallVec;
use tremaux::{Input, InputError, Setting};

use super::line::{Line, cell, has_blank, is_border, is_separator, plain_puzzle};

pub(in crate::sudoku) const COLUMN: Setting =
    Setting::new("column", "in a table, the puzzles' column, from 1").read_with(read_column);

/// What a header may call the puzzles, with or without a plural ending.
const PUZZLE_NAMES: [&str; 5] = ["puzzle", "quiz", "question", "problem", "mission"];
const DELIMITERS: [char; 5] = ['\t', ',', ';', '|', ':'];

type Fields<'a> = SmallVec<[&'a str; 8]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Column {
    index: usize,
    /// The number of columns, if the file has shown it.
    width: Option<usize>,
}

impl Column {
    pub fn parse(text: &str) -> Option<Self> {
        let (place, width) = match text.split_once(" of ") {
            Some((place, width)) => (place, Some(width.parse().ok()?)),
            None => (text, None),
        };
        Some(Self { index: place.parse::<usize>().ok()?.checked_sub(1)?, width })
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.index + 1)?;
        self.width.map_or(Ok(()), |width| write!(f, " of {width}"))
    }
}

fn read_column(input: &mut Input<'_>) -> Result<String, InputError> {
    let rest = if input.at_line_end() { None } else { input.line()? };
    let column = rest.and_then(Column::parse).map(|column| column.to_string());
    column.ok_or_else(|| input.error("the setting `column` must be a number from 1"))
}

/// What a line is. It decides the `column` if it is a header, or the first row of a table without one.
pub(super) fn read_line(line: &str, column: &mut Option<Column>) -> Line {
    if let Some(givens) = column.and_then(|column| plain_row(line, column)) {
        return Line::Puzzle(givens, None);
    }
    let Some(grid) = words(line).find(|word| is_grid(word)).filter(|_| !Line::is_comment(line))
    else {
        return without_grid(line, column);
    };
    let delimiter = delimiter_beside(line, grid);
    let fields = fields(line, delimiter);
    let mut puzzles = words(line).filter(|word| is_grid(word) && has_blank(word));
    let puzzles = [puzzles.next(), puzzles.next()];
    match (*column, puzzles) {
        // Names with any number of words may stand before a puzzle.
        (Some(Column { width: Some(_), .. }), [Some(puzzle), None]) if delimiter.is_none() => {
            Line::of(puzzle)
        }
        (Some(column), _) => in_column(&fields, column),
        (None, [Some(puzzle), None]) => {
            let index = fields.iter().position(|field| field.contains(puzzle));
            *column = index
                .filter(|_| fields.len() > 1)
                .map(|index| Column { index, width: Some(fields.len()) });
            Line::of(puzzle)
        }
        // Several puzzles may follow each other on a line.
        (None, [Some(first), Some(_)]) if line.starts_with(first) => Line::of(line),
        (None, [Some(_), Some(_)]) => ask_for_column("two fields of the line could be its puzzle"),
        (None, [None, _]) if fields.len() == 1 => Line::of(line),
        (None, [None, _]) => ask_for_column(
            "the line's only whole grid has no blank, so it may be the solution of a puzzle that is lost",
        ),
    }
}

/// The usual row, quickly: plain words up to a puzzle in its column.
fn plain_row(line: &str, column: Column) -> Option<[u8; 81]> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'.';
    let delimiter = char::from(line.bytes().find(|byte| !is_plain(byte))?);
    let is_delimiter = delimiter == ' ' || DELIMITERS.contains(&delimiter);
    let field = line.split(delimiter).nth(column.index).filter(|_| is_delimiter)?;
    plain_puzzle(field).filter(|givens| givens.contains(&0))
}

fn ask_for_column(doubt: &str) -> Line {
    Line::Bad(format!("{doubt}; say which column holds the puzzles, as in `--set column=2`"), None)
}

/// A header, a row whose puzzle is lost, or a line that is no part of a table.
fn without_grid(line: &str, column: &mut Option<Column>) -> Line {
    let plain = Line::of(line);
    if !matches!(plain, Line::Title | Line::Bad(..)) {
        return plain;
    }
    let Some(delimiter) = DELIMITERS[..4].iter().find(|&&delimiter| line.contains(delimiter))
    else {
        return plain;
    };
    let fields = fields(line, Some(*delimiter));
    let width = Some(fields.len());
    let is_given = column.is_some_and(|column| column.width.is_none());
    match fields.iter().position(|field| names_puzzles(field)) {
        Some(index) if matches!(plain, Line::Title) && !is_given => {
            *column = Some(Column { index, width })
        }
        Some(_) => {}
        None => {
            if let Some(column) = column.filter(|column| column.width == width) {
                return in_column(&fields, column);
            }
        }
    }
    plain
}

fn names_puzzles(field: &str) -> bool {
    let name = field.trim().trim_matches('"').to_ascii_lowercase();
    let is_ending = |ending| matches!(ending, "" | "s" | "zes");
    PUZZLE_NAMES.iter().any(|known| name.strip_prefix(known).is_some_and(is_ending))
}

fn in_column(fields: &[&str], column: Column) -> Line {
    let field = fields.get(column.index).map_or("", |field| field.trim().trim_matches('"'));
    let is_short = column.width.is_some_and(|width| fields.len() < width);
    let fault = match words(field).find(|word| is_grid(word)) {
        Some(grid) if is_short && !has_blank(grid) => {
            "has a full grid, on a line that lacks a field".into()
        }
        Some(grid) => return Line::of(grid),
        None if field.is_empty() => "is empty".into(),
        None if field.contains(['E', 'e']) && field.replace(',', ".").parse::<f64>().is_ok() => {
            format!("has {}: a spreadsheet has rounded the cells as a number", Input::quote(field))
        }
        None => match Line::of(field) {
            Line::Bad(_, Some(cells)) => format!("has {cells} cells, not 81"),
            // Its cells are in groups.
            puzzle @ Line::Puzzle(_, None) => return puzzle,
            _ => format!("has {}, which is no puzzle", Input::quote(field)),
        },
    };
    Line::Bad(format!("the puzzles are in column {}, which {fault}", column.index + 1), None)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| {
        !c.is_ascii_digit() && c != '.' && (is_separator(c) || "':=&(){}<>".contains(c))
    })
}

/// HoDoKu writes `+` before a digit that the player has placed.
fn is_grid(word: &str) -> bool {
    let cells = || word.bytes().filter(|&byte| byte != b'+');
    word.len() >= 81
        && cells().count() == 81
        && cells().all(|byte| cell(byte.into()).is_some())
        && !is_border(word)
}

/// What parts a grid from the field before it, or else from the one after it. `None` for spaces.
fn delimiter_beside(line: &str, grid: &str) -> Option<char> {
    let (before, after) = line.split_once(grid)?;
    let is_padding = |c: &char| matches!(c, ' ' | '"' | '\'');
    let before = before.chars().rev().find(|c| !is_padding(c));
    before.or_else(|| after.chars().find(|c| !is_padding(c))).filter(|c| DELIMITERS.contains(c))
}

fn fields(line: &str, delimiter: Option<char>) -> Fields<'_> {
    let Some(delimiter) = delimiter else { return line.split_whitespace().collect() };
    let mut is_quoted = false;
    let ends_field = |c| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    };
    line.split(ends_field).collect()
}
