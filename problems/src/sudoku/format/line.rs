//! What one line of a file is.

use tremaux::Input;

use super::pencil_marks;

/// A title may hold a number or a date. A line with more cells than this is a damaged puzzle.
const MOST_CELLS_IN_TITLE: usize = 20;
/// What a spreadsheet writes in place of a value. They start like comments.
const SPREADSHEET_ERRORS: [&str; 5] = ["#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];
/// Stands for an empty cell of a spreadsheet among the marks for a blank.
const EMPTY: char = ',';

/// Nine cells on a line.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub cells: [u8; 9],
    /// How its first blank is written.
    pub blank: Option<char>,
    /// Whether an empty tenth column follows.
    pub is_padded: bool,
}

impl Row {
    /// Nine dashes, stars or empty cells may also be a border.
    pub fn may_be_border(&self) -> bool {
        self.cells == [0; 9] && matches!(self.blank, Some('-' | '*' | EMPTY))
    }
}

pub(super) enum Line {
    /// A comment or a border, which may stand anywhere.
    Ignored,
    Title,
    Row(Row),
    /// A whole puzzle, and where the next one starts if the line has another.
    Puzzle([u8; 81], Option<usize>),
    /// What is wrong, and the number of cells if it is that.
    Bad(String, Option<usize>),
}

impl Line {
    pub fn is_comment(line: &str) -> bool {
        let line = line.trim_start();
        let is_failed_cell = || SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error));
        line.starts_with(['#', '`']) && !is_failed_cell()
    }

    pub fn of(line: &str) -> Self {
        if let Some(givens) = plain_puzzle(line) {
            return Self::Puzzle(givens, None);
        }
        if Self::is_comment(line) {
            return Self::Ignored;
        }
        let cells = columns(line).unwrap_or_else(|| groups(line));
        match cells {
            Self::Row(row) if !row.may_be_border() && is_border(line) => Self::Ignored,
            Self::Row(_) => cells,
            Self::Puzzle(givens, _) if givens == [0; 81] && is_border(line) => {
                let cause =
                    "81 dashes or stars may be a border or an empty grid; write its blanks as `.`";
                Self::Bad(cause.into(), None)
            }
            Self::Puzzle(marks, _) if pencil_marks::fill_a_line(&marks) => {
                Self::Bad(pencil_marks::REFUSAL.into(), None)
            }
            Self::Puzzle(..) => cells,
            _ if is_border(line) => Self::Ignored,
            _ if is_title(line) => Self::Title,
            _ => cells,
        }
    }
}

/// The cells that text seldom holds.
#[inline]
fn is_plain_cell(c: char) -> bool {
    matches!(c, '0'..='9' | '.' | '_')
}

#[inline]
pub(super) fn cell(c: char) -> Option<u8> {
    match c {
        '0'..='9' => Some(c as u8 - b'0'),
        '.' | '_' | '?' | '*' | '-' | 'x' | 'X' => Some(0),
        _ => None,
    }
}

/// The usual line, 81 cells and nothing else, without a branch for each.
#[inline]
pub(super) fn plain_puzzle(line: &str) -> Option<[u8; 81]> {
    let bytes: &[u8; 81] = line.as_bytes().try_into().ok()?;
    let is_plain = |all, &byte: &u8| all & (byte.is_ascii_digit() | (byte == b'.'));
    let givens = bytes.map(|byte| byte.saturating_sub(b'0'));
    (bytes.iter().fold(true, is_plain) && !pencil_marks::fill_a_line(&givens)).then_some(givens)
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || ('─'..='╿').contains(&c) || "|!,;\"[]".contains(c)
}

pub(super) fn is_border(line: &str) -> bool {
    let is_stroke = |c| matches!(c, '-' | '=' | '*' | '–' | '—' | '─' | '━' | '═');
    // Some borders have a dot at each corner, but never as many as a row has cells.
    line.contains(is_stroke)
        && !line.contains(char::is_alphanumeric)
        && line.matches(is_plain_cell).count() < 9
}

/// Skipping a line that holds part of a puzzle would lose a case, so a title must be plainly text.
fn is_title(line: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
    let is_text = |word: &str| {
        // Some people write `x` or `o` for a blank.
        word.starts_with(is_letter)
            && word.chars().count() > 1
            && word.contains(|c| is_letter(c) && !"xXoO".contains(c))
    };
    // In Windows' encoding, `…` and the space that does not break are not UTF-8 either.
    let is_misencoded_row = line.contains(is_plain_cell)
        && line.contains(char::REPLACEMENT_CHARACTER)
        && ["…", " "].iter().any(|meant| {
            matches!(groups(&line.replace(char::REPLACEMENT_CHARACTER, meant)), Line::Row(_))
        });
    let words = line.split(|c: char| !c.is_numeric() && !is_letter(c));
    words.filter(|word| !word.is_empty()).take(2).any(is_text)
        && line.matches(is_plain_cell).count() <= MOST_CELLS_IN_TITLE
        && line.split(|c| !is_plain_cell(c)).all(|run| run.len() < 9)
        && line.split(|c| cell(c).is_none()).all(|run| run.len() < 60 || is_border(run))
        && !is_misencoded_row
}

/// A spreadsheet's row, which may have empty cells.
fn columns(line: &str) -> Option<Line> {
    let separator = [',', ';', '\t'].into_iter().find(|&separator| line.contains(separator))?;
    let (mut cells, mut len, mut filled, mut blank) = ([0; 81], 0, 0, None);
    for column in line.trim_matches(['[', ']']).split(separator) {
        let text = column.trim_matches(|c: char| c.is_whitespace() || c == '"');
        // A data frame with empty cells writes the others as decimals.
        let mut chars =
            text.strip_suffix(".0").filter(|digit| !digit.is_empty()).unwrap_or(text).chars();
        let first = chars.next();
        if let Some(first) = first {
            *cells.get_mut(len)? = cell(first).filter(|_| chars.next().is_none())?;
            filled += 1;
        }
        blank = blank.or((len < 9 && cells[len] == 0).then_some(first.unwrap_or(EMPTY)));
        len += 1;
    }
    let is_padded = len == 10 && line.ends_with(separator);
    match (len, filled) {
        (_, 81) => None,
        _ if len == 9 || is_padded => {
            Some(Line::Row(Row { cells: *cells.first_chunk()?, blank, is_padded }))
        }
        (81, 1..) => Some(Line::Puzzle(cells, None)),
        (_, 0 | 9) => None,
        _ if filled == len => None,
        _ => Some(Line::Bad(format!("the line has {len} columns, but a row has 9"), None)),
    }
}

/// Cells in groups between separators: a row, or a puzzle with any note after it.
fn groups(line: &str) -> Line {
    let (mut givens, mut cells, mut blank) = ([0; 81], 0, None);
    let (mut first_group, mut even, mut all_plain) = (None, true, true);
    let mut rest = line.trim_start_matches(is_separator);
    while !rest.is_empty() && !rest.starts_with('#') {
        let (before, mut chars) = (cells, rest.chars());
        // After a puzzle of plain cells, a dash or an `x` starts a note.
        while let Some(c) = chars.next().filter(|&c| is_plain_cell(c) || cells < 81 || !all_plain) {
            // HoDoKu marks the digits that the player has placed.
            if c == '+' && chars.as_str().starts_with(|c| matches!(c, '1'..='9')) {
                continue;
            }
            // Word processors turn three dots into one character.
            let (c, len) = if c == '…' { ('.', 3) } else { (c, 1) };
            let Some(given) = cell(c) else { break };
            if let Some(slot) = givens.get_mut(cells) {
                *slot = given;
            }
            blank = blank.or((given == 0).then_some(c));
            (cells, all_plain, rest) = (cells + len, all_plain && is_plain_cell(c), chars.as_str());
        }
        if cells == before {
            return Line::Bad(unknown_cell(rest, cells), None);
        }
        let group = *first_group.get_or_insert(cells - before);
        even &= group == cells - before;
        rest = rest.trim_start_matches(is_separator);

        // Only even groups tell the last cell from a note that begins with a number.
        let next = &rest[..rest.find(|c| cell(c).is_none()).unwrap_or(rest.len())];
        let goes_on = next.len() == group && (!all_plain || next.chars().all(is_plain_cell));
        if cells == 81 && even && (group == 81 || !goes_on) {
            let is_next_puzzle = next.len() == 81 && has_blank(next);
            return Line::Puzzle(givens, is_next_puzzle.then(|| line.len() - rest.len()));
        }
    }
    match cells {
        0 => Line::Ignored,
        9 => Line::Row(Row {
            cells: std::array::from_fn(|column| givens[column]),
            blank,
            is_padded: false,
        }),
        _ if pencil_marks::are_listed(line, cells) => Line::Bad(pencil_marks::REFUSAL.into(), None),
        81 => Line::Bad(
            "the line's 81 cells are in uneven groups, so the last may be a note".into(),
            None,
        ),
        _ => {
            let cause = format!("the line has {cells} cells, but a puzzle has 81 and a row has 9");
            Line::Bad(cause, Some(cells))
        }
    }
}

pub(super) fn has_blank(cells: &str) -> bool {
    cells.chars().any(|c| cell(c) == Some(0))
}

fn unknown_cell(text: &str, cells_before: usize) -> String {
    let shown = Input::quote(&text[..text.ceil_char_boundary(1)]);
    format!(
        "unknown cell {shown} after {cells_before} cells; \
         cells are 1 to 9, and one of `. 0 _ ? * x -` for a blank"
    )
}
