//! Reading puzzles: 81 cells on a line, or nine rows of nine.

mod line;
mod pencil_marks;
mod table;

use line::{Line, Row};
pub(super) use table::COLUMN;
use table::Column;
use tremaux::{Input, InputError};

use super::Sudoku;

const DOUBTFUL_ROW: &str = "a line of nine dashes, stars or empty cells in this grid may be a \
    border or a row of blanks; remove a border, and write a row of blanks with `.`";

/// The next puzzle's cells, or `None` if only comments, a footer or `end` are left.
#[inline]
pub(super) fn read(input: &mut Input<'_>) -> Result<Option<[u8; 81]>, InputError> {
    input.skip_titles(Line::is_comment)?;
    // In a table, a full grid by itself may be all that is left of a row.
    let is_table = input.setting(COLUMN.name).is_some();
    match input.peek_line()?.and_then(line::plain_puzzle).filter(|_| !is_table) {
        Some(givens) => {
            input.skip_line();
            Ok(Some(givens))
        }
        None => read_sections(input),
    }
}

/// An `.sdk` file goes on after its puzzle with what a player has made of it.
fn read_sections(input: &mut Input<'_>) -> Result<Option<[u8; 81]>, InputError> {
    let (mut state, mut title) = (None, None::<String>);
    loop {
        let Some(givens) = read_puzzle(input, &mut title)? else {
            return match title {
                Some(title) if input.case() == 1 && state.is_none() || is_numbered(&title) => {
                    Err(input.error(format!("no puzzle follows {}", Input::quote(&title))))
                }
                _ => Ok(state.filter(|_| input.case() == 1)),
            };
        };
        if !title.take().is_some_and(|title| title.eq_ignore_ascii_case("[state]")) {
            return Ok(Some(givens));
        }
        state = Some(givens);
    }
}

/// A file that ends in a title such as `Grid 02` is cut off. Any other text there is a footer.
fn is_numbered(title: &str) -> bool {
    let name = title.trim_end_matches(|c: char| !c.is_alphabetic());
    title.contains(char::is_numeric)
        && ["grid", "puzzle", "sudoku"].iter().any(|word| name.eq_ignore_ascii_case(word))
}

/// Judges' files open with the number of puzzles. A row has more digits than that.
fn is_case_count(line: &str) -> bool {
    (1..=7).contains(&line.len())
        && !line.starts_with('0')
        && line.bytes().all(|byte| byte.is_ascii_digit())
}

/// Passes over a section of an `.sdk` file that has a line of notes for each row, if one starts here.
fn skip_notes(input: &mut Input<'_>) -> Result<bool, InputError> {
    let is_heading = |line: &str| {
        ["[pencilmarks]", "[colours]", "[colors]"]
            .iter()
            .any(|name| line.eq_ignore_ascii_case(name))
    };
    let found = input.peek_line()?.is_some_and(is_heading);
    for _ in 0..if found { 10 } else { 0 } {
        input.skip_line();
        if input.peek_line()?.is_none_or(|line| line.starts_with(['[', '#'])) {
            break;
        }
    }
    Ok(found)
}

/// Reads a puzzle, and notes the last title above it.
fn read_puzzle(
    input: &mut Input<'_>,
    title: &mut Option<String>,
) -> Result<Option<[u8; 81]>, InputError> {
    // The lines above the first row that may be rows too.
    let mut above = Vec::new();
    let is_first_case = input.case() == 1;
    loop {
        while skip_notes(input)? {}
        let known_column = input.setting(COLUMN.name).and_then(Column::parse);
        let line = input.peek_line()?.map(|line| (line, line.trim()));
        let Some((line, text)) = line.filter(|(_, text)| !text.eq_ignore_ascii_case("end")) else {
            return Ok((is_first_case && above.len() == 9).then_some([0; 81]));
        };
        let mut column = known_column;
        let is_count = is_first_case && is_case_count(text);
        let kind = if is_count { Line::Title } else { table::read_line(line, &mut column) };
        if matches!(kind, Line::Title) {
            *title = Some(text.into());
        }
        if let Some(decided) = column.filter(|_| column != known_column) {
            input.set::<Sudoku>(COLUMN.name, &decided.to_string())?;
        }
        match kind {
            Line::Ignored => {}
            Line::Row(row) if row.may_be_border() => above.push(row),
            _ if above.len() >= 9 => return Err(input.error(DOUBTFUL_ROW)),
            Line::Row(_) => return read_rows(input, &above).map(Some),
            Line::Title => above.clear(),
            Line::Puzzle(givens, next) => {
                match next {
                    Some(start) => _ = input.advance(start),
                    None => input.skip_line(),
                }
                return Ok(Some(givens));
            }
            Line::Bad(cause, _) => return Err(input.error(cause)),
        }
        input.skip_line();
    }
}

/// The next line that is not a comment or a border, without taking it.
fn peek(input: &mut Input<'_>) -> Result<Option<Line>, InputError> {
    loop {
        match input.peek_line()?.map(Line::of) {
            Some(Line::Ignored) => input.skip_line(),
            other => return Ok(other),
        }
    }
}

/// Reads a grid from its first row that is not blank. A line that may be a border is a row if the
/// other rows write their blanks in the same way.
fn read_rows(input: &mut Input<'_>, above: &[Row]) -> Result<[u8; 81], InputError> {
    let (mut lines, mut blank) = (Vec::<Row>::new(), None);
    let rows = |lines: &[Row], blank: Option<char>| -> Vec<Row> {
        lines.iter().copied().filter(|row| !row.may_be_border() || row.blank == blank).collect()
    };
    let mut fault = None;
    while rows(&lines, blank).len() < 9 && lines.len() < 100 {
        match peek(input)? {
            Some(Line::Row(row)) => {
                blank = blank.or(row.blank.filter(|_| !row.may_be_border()));
                lines.push(row);
                input.skip_line();
                continue;
            }
            Some(Line::Bad(cause, cells)) => fault = Some((cause, cells)),
            _ => {}
        }
        break;
    }
    if blank.is_none() && above.len() + lines.len() == 9 {
        blank = above.iter().chain(&lines).find_map(|row| row.blank);
    }
    let (above, rows) = (rows(above, blank), rows(&lines, blank));
    let len = above.len() + rows.len();
    if len < 9 || fault.is_some() {
        return Err(input.error(match fault {
            Some((_, Some(cells))) => format!("row {} has {cells} cells, not 9", len + 1),
            Some((cause, None)) => cause,
            None => format!("the grid is cut off after {len} of its 9 rows"),
        }));
    }
    let is_doubtful = |row: usize| rows.get(row).is_some_and(Row::may_be_border);
    let may_go_on = len > 9 || is_doubtful(3) && is_doubtful(7);
    if rows.len() > 9
        || len > 9 && is_doubtful(rows.len() - 1)
        || may_go_on && matches!(peek(input)?, Some(Line::Row(row)) if !row.may_be_border())
    {
        return Err(input.error(DOUBTFUL_ROW));
    }
    // The first of ten columns may be empty or hold the rows' numbers, and the last be the grid's.
    if rows.iter().all(|row| row.is_padded) && rows.is_sorted_by_key(|row| row.cells[0]) {
        return Err(input.error(
            "the grid may be the first nine of its ten columns or the last nine; remove the other",
        ));
    }
    let mut givens = [0; 81];
    for (cells, row) in givens.rchunks_mut(9).zip(rows.iter().rev()) {
        cells.copy_from_slice(&row.cells);
    }
    Ok(givens)
}
