//! Reading boards and goals: all numbers on a line, or a row on each.

use smallvec::SmallVec;
use tremaux::{Input, InputError, Setting};

use super::layout::Shape;
use super::puzzle::{BoardError, Tiles, missing};

pub(super) const SETTINGS: &[Setting] = &[
    Setting::new("goal", "`blank-last` (1 2 … 0), `blank-first` (0 1 2 …) or any board")
        .read_with(read_goal)
        .in_version_1("blank-first"),
    Setting::new(
        "extra",
        "where one more number could be either: an `index` first, or a `length` last",
    )
    .read_with(read_extra)
    .in_version_1("index"),
];

const NO_GOAL: &str = "a board does not say which goal is meant; write a line `goal blank-last` \
    (1 2 … 0) or `goal blank-first` (0 1 2 …) above it, or pass `--set goal=blank-last` or \
    `--set goal=blank-first`";

/// A board's numbers, an index before them and a length after them.
const MOST_NUMBERS: usize = 18;

/// Numbers too large for a tile are all `u8::MAX`.
type Numbers = SmallVec<[u8; MOST_NUMBERS]>;

/// A board, with its width if the text shows that.
type Written = (Numbers, Option<usize>);

fn is_comment(line: &str) -> bool {
    content(line).chars().all(is_separator) || line.starts_with("```")
}

fn content(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;:|/\"'[](){}".contains(c)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    content(line).split(is_separator).filter(|word| !word.is_empty())
}

/// Skipping a line that holds a board would lose a case, so a title has text and few numbers.
fn is_title(line: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
    let is_text = |word: &str| word.matches(is_letter).count() > 1;
    let is_misencoded_row = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
    };
    words(line).take(2).any(|word| is_text(word) && !is_misencoded_row(word))
        && words(line).filter_map(number).count() < 8
        && !words(line).any(|word| digits(word, 9).is_some_and(|board| is_board(&board)))
}

/// An index may end in a full stop.
fn number(word: &str) -> Option<u8> {
    if matches!(word, "x" | "X" | "_" | ".") {
        return Some(0);
    }
    let number: u64 = word.strip_suffix('.').unwrap_or(word).parse().ok()?;
    Some(number.try_into().unwrap_or(u8::MAX))
}

/// The cells of a word that has `len` of them, one character each.
fn digits(word: &str, len: usize) -> Option<Numbers> {
    (word.len() == len).then(|| (0..len).map(|at| number(word.get(at..=at)?)).collect())?
}

/// The numbers in some text. Past the most that are allowed, it reads just one.
fn numbers(text: &str) -> Result<Numbers, String> {
    let is_one_word = words(text).nth(1).is_none();
    let mut numbers = Numbers::new();
    for word in words(text).take(MOST_NUMBERS + 1) {
        // An 8-puzzle, or a row of it, needs no spaces.
        match digits(word, 9).or_else(|| digits(word, 3).filter(|_| is_one_word)) {
            Some(cells) => numbers.extend(cells),
            None => numbers.push(number(word).ok_or_else(|| {
                format!("{} is not a tile's number; the blank is 0, `x` or `_`", Input::quote(word))
            })?),
        }
    }
    Ok(numbers)
}

fn is_board(numbers: &[u8]) -> bool {
    (4..=16).contains(&numbers.len()) && missing(numbers).is_none()
}

/// The board on a line whose rows are set apart, as in `1 2 3 / 4 5 0` or `[[1, 2, 3], [4, 5, 0]]`.
fn rows_on_line(line: &str) -> Option<Written> {
    let is_row_end = |c| matches!(c, '/' | '|' | ';' | '[' | ']' | '(' | ')' | '{' | '}');
    let parts = line.contains(is_row_end).then(|| content(line).split(is_row_end))?;
    let mut rows = parts.map(|part| numbers(part).unwrap_or_default()).filter(|row| row.len() > 1);
    let mut board = rows.next()?;
    let width = board.len();
    for row in rows.take(8) {
        (row.len() == width).then(|| board.extend(row))?;
    }
    (Shape::new(width, board.len()).is_some() && is_board(&board)).then_some((board, Some(width)))
}

/// Reads the rest of a board whose first row has just been taken. The first rows of a board may be
/// a smaller one, so it goes on for as long as the next row fits.
fn read_rows(input: &mut Input<'_>, mut board: Numbers) -> Result<Written, InputError> {
    let (width, mut last_line, mut is_spaced) = (board.len(), input.line_number(), false);
    while board.len() < 16 {
        let is_whole = is_board(&board);
        while input.peek_line()?.is_some_and(is_comment) {
            input.skip_line();
        }
        let next = input.peek_line()?.map(numbers);
        let has_gap = input.line_number() > last_line + 1;
        let is_new = |row: &Numbers| row.iter().all(|number| !board.contains(number));
        let fault = match next {
            _ if is_whole && has_gap && !is_spaced && board.len() > width => break,
            Some(Ok(row)) if row.len() == width && board.len() + width > 16 && is_new(&row) => {
                "the board has more than 16 cells".into()
            }
            Some(Ok(row)) if row.len() == width && (!is_whole || is_new(&row)) => {
                board.extend(row);
                (last_line, is_spaced) = (input.line_number(), is_spaced || has_gap);
                input.skip_line();
                if board.iter().enumerate().any(|(at, number)| board[..at].contains(number)) {
                    return Err(input.error("the board has a number twice, or has lost a row"));
                }
                continue;
            }
            _ if is_whole => break,
            Some(Ok(_)) => {
                format!(
                    "row {} does not have {width} numbers, as the first has",
                    board.len() / width + 1
                )
            }
            Some(Err(cause)) => cause,
            None if board.len() == width && width > 4 => wrong_count(width),
            None => format!("the board is cut off after {} rows", board.len() / width),
        };
        return Err(input.error(fault));
    }
    let width = (board.len() > width).then_some(width);
    Ok((board, width))
}

fn wrong_count(count: usize) -> String {
    let count =
        if count > MOST_NUMBERS { format!("over {MOST_NUMBERS}") } else { count.to_string() };
    format!("a line has a board of 9 or 16 numbers, or one of its rows, but this one has {count}")
}

/// Whether a line's first number is set off as an index, as in `12.`, `12:` or `12 [`.
fn has_marked_index(line: &str) -> bool {
    let rest = content(line).trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with(|c: char| c.is_ascii_digit())
        && (rest.starts_with('.') || rest.trim_start().starts_with([':', ')', '[']))
        && rest.matches(':').count() < 3
}

/// Drops the one number that is not part of the board. Where it could be either the first or the
/// last, earlier lines decide.
fn drop_extra(input: &mut Input<'_>, numbers: &mut Numbers) -> Result<(), InputError> {
    let (after_index, before_length) =
        (is_board(&numbers[1..]), is_board(&numbers[..numbers.len() - 1]));
    let has_index = match input.setting("extra") {
        Some(extra) if after_index == before_length => extra == "index",
        Some(_) => after_index,
        None if after_index && before_length || is_board(numbers) => {
            return Err(input.error(
                "the line may be an index and a board, a board and a length, or an oblong board; \
                 write a line `extra index` or `extra length` above it, or `/` between its rows",
            ));
        }
        None => {
            input.set::<Tiles>("extra", if before_length { "length" } else { "index" })?;
            !before_length
        }
    };
    numbers.remove(if has_index { 0 } else { numbers.len() - 1 });
    Ok(())
}

/// Reads a board, with any index and length. `cells` is the size of the goal, if that has one.
fn read_board(input: &mut Input<'_>, cells: Option<usize>) -> Result<Written, InputError> {
    let line = input.peek_line()?.unwrap_or_default();
    let (found, in_rows, is_indexed) = (numbers(line), rows_on_line(line), has_marked_index(line));
    input.skip_line();
    let mut found = found.map_err(|cause| input.error(cause))?;
    if let Some(board) = in_rows.filter(|(board, _)| found.len() <= board.len() + 2) {
        return Ok(board);
    }
    let size = cells.unwrap_or(if found.len() < 16 { 9 } else { 16 });
    match found.len().checked_sub(size) {
        Some(0) => {}
        Some(1) if is_indexed => _ = found.remove(0),
        Some(1) => drop_extra(input, &mut found)?,
        Some(2) if is_board(&found[1..=size]) => found = found[1..=size].into(),
        _ if (2..=8).contains(&found.len()) => return read_rows(input, found),
        _ if is_board(&found) => {}
        _ => return Err(input.error(wrong_count(found.len()))),
    }
    Ok((found, None))
}

/// The shape of a board, which needs no `width` if it is square.
fn shape(board: &[u8], width: Option<usize>) -> Result<Shape, String> {
    if let Some(tile) = missing(board) {
        return Err(BoardError::Missing(tile).to_string());
    }
    let square = Some(board.len().isqrt()).filter(|side| side * side == board.len());
    width.or(square).and_then(|width| Shape::new(width, board.len())).ok_or_else(|| {
        format!(
            "{} numbers on a line do not show the shape of a board; write each row on a line, or \
             `/` between rows",
            board.len()
        )
    })
}

fn read_extra(input: &mut Input<'_>) -> Result<String, InputError> {
    let value = input.line_before("#")?.unwrap_or_default().to_ascii_lowercase();
    match value.as_str() {
        "index" | "length" => Ok(value),
        _ => {
            Err(input
                .error(format!("`extra` is `index` or `length`, not {}", Input::quote(&value))))
        }
    }
}

fn read_goal(input: &mut Input<'_>) -> Result<String, InputError> {
    while input.peek_line()?.is_some_and(is_comment) {
        input.skip_line();
    }
    let line = input.peek_line()?.unwrap_or_default();
    let name = words(line)
        .take(3)
        .collect::<Vec<_>>()
        .join("-")
        .replace(['_', '–'], "-")
        .to_ascii_lowercase();
    if matches!(name.as_str(), "blank-first" | "blank-last") {
        input.skip_line();
        return Ok(name);
    }
    if line.is_empty() || numbers(line).is_err() {
        let cause = format!(
            "the goal is `blank-last`, `blank-first` or a board, not {}",
            Input::quote(line)
        );
        return Err(input.error(cause));
    }
    let (board, width) = read_board(input, None)?;
    let shape =
        shape(&board, width).map_err(|cause| input.error(format!("in the goal, {cause}")))?;
    let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
    Ok(board.chunks(shape.columns).map(row).collect::<Vec<_>>().join(" / "))
}

/// A lone small number above a board is its size or the number of boards, which it does not need.
fn is_count(line: &str) -> bool {
    numbers(line).is_ok_and(|numbers| numbers.len() == 1) && content(line).trim().len() < 8
}

pub(super) fn read(input: &mut Input<'_>) -> Result<Option<Tiles>, InputError> {
    input.skip_titles(|line| is_comment(line) || is_title(line) || is_count(line))?;
    input.skip_comments(is_comment)?;
    match input.peek_line()? {
        None => return Ok(None),
        Some(line) if is_count(line) => input.skip_line(),
        Some(_) => {}
    }
    let goal = input.setting("goal").ok_or_else(|| input.error(NO_GOAL))?;
    let (first_tile, given) = (u8::from(goal == "blank-last"), rows_on_line(goal));
    let (start, width) = read_board(input, given.as_ref().map(|(goal, _)| goal.len()))?;
    let (goal, goal_width) = given.unwrap_or_else(|| {
        let cells = start.len() as u8;
        ((0..cells).map(|cell| (cell + first_tile) % cells).collect(), width)
    });
    if goal.len() != start.len() || width.is_some() && width != goal_width {
        return Err(input.error("the board does not have the shape of its goal"));
    }
    let shape = shape(&start, goal_width).map_err(|cause| input.error(cause))?;
    Tiles::with_goal(shape.columns, &start, &goal)
        .map(Some)
        .map_err(|error| input.error(error.to_string()))
}
