//! The judges' grids of characters, as people save, paste and type them.

use tremaux::{Input, InputError};

/// Passes over title lines above the first case. `alphabet` holds the cells, in upper case.
pub(crate) fn skip_titles(input: &mut Input<'_>, alphabet: &[u8]) -> Result<(), InputError> {
    let is_cells = |word: &str| word.chars().all(|c| c == '…' || cell(c, alphabet).is_some());
    input.skip_titles(|line| {
        let mut words = line.split_whitespace();
        let opens_with_number =
            line.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit());
        let is_prose = |word: &str| {
            // Words in another encoding read as symbols. One or two may be only a `…`.
            let is_letter =
                |c: char| c.is_alphabetic() || (!c.is_ascii() && word.chars().count() > 2);
            word.len() > 2 && word.chars().all(is_letter) && !is_cells(word)
        };
        // A line that holds part of a case is never a title: skipping it would lose the case.
        (!opens_with_number || words.clone().nth(1).is_some_and(is_prose))
            && !is_cells(&line.replace(char::is_whitespace, ""))
            && !words.any(|word| word.contains(['.', '…']) && is_cells(word))
    })
}

/// A bit for each of up to eight cells, set for those that are `marked`.
#[inline(always)]
pub(crate) fn bits_of(cells: &[u8], marked: u8) -> u8 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    /// Multiplying by this brings the lowest bits of eight bytes together in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    // The first four cells and the last four overlap where there are fewer than eight.
    let word = match (cells.first_chunk(), cells.last_chunk()) {
        (Some(&first), Some(&last)) => {
            let [first, last] = [first, last].map(|four| u64::from(u32::from_le_bytes(four)));
            first | last << (8 * (cells.len() - 4))
        }
        _ => cells.iter().rfold(0, |word, &cell| word << 8 | u64::from(cell)),
    };
    // Adding 127 to the low seven bits of a byte carries into the eighth, unless they are all 0.
    let differences = word ^ (ONES * u64::from(marked));
    let differs = (((differences & (127 * ONES)) + 127 * ONES) | differences) >> 7;
    ((!differs & ONES).wrapping_mul(GATHER) >> 56) as u8
}

#[inline]
fn cell(c: char, alphabet: &[u8]) -> Option<u8> {
    u8::try_from(c.to_ascii_uppercase()).ok().filter(|byte| alphabet.contains(byte))
}

/// Reads a grid and gives `take` each row in turn, in upper case. An `Err` from `take` is reported
/// at that row's line.
///
/// Rows may share a line and cells may have spaces between them, but a row may not go on to the
/// next line or end inside a word: that is how a row of the wrong width is noticed.
#[inline(always)]
pub(crate) fn read(
    input: &mut Input<'_>,
    rows: usize,
    width: usize,
    alphabet: &[u8],
    mut take: impl FnMut(&[u8]) -> Result<(), String>,
) -> Result<(), InputError> {
    let mut rows_read = 0;
    while rows_read < rows {
        let line = input.peek_line()?.unwrap_or_default();
        let read = if line.len() == width && is_all_cells(line.as_bytes(), alphabet) {
            take(line.as_bytes()).map(|()| (width, 1))
        } else {
            read_line(line, rows_read, rows, width, alphabet, &mut take)
        };
        match read {
            Ok((bytes, new_rows)) => {
                input.advance(bytes);
                rows_read += new_rows;
            }
            Err(cause) => return Err(input.error(cause)),
        }
    }
    Ok(())
}

/// It has no branch for each byte, which a random board would mispredict.
#[inline(always)]
fn is_all_cells(bytes: &[u8], alphabet: &[u8]) -> bool {
    if bytes.len() <= 8 {
        let cells = alphabet.iter().fold(0, |cells, &cell| cells | bits_of(bytes, cell));
        return cells.trailing_ones() as usize == bytes.len();
    }
    let is_cell = |byte| alphabet.iter().fold(false, |any, &cell| any | (cell == byte));
    bytes.iter().fold(true, |all, &byte| all & is_cell(byte))
}

/// Reads the rows on a line that is not just one row, and gives the bytes and the rows that they took.
#[inline(never)]
fn read_line(
    line: &str,
    rows_read: usize,
    rows: usize,
    width: usize,
    alphabet: &[u8],
    take: &mut impl FnMut(&[u8]) -> Result<(), String>,
) -> Result<(usize, usize), String> {
    let wrong_width = |row: usize, cells: usize| {
        format!("row {} has {cells} cells, but the width is {width}", rows_read + row + 1)
    };
    let wanted = (rows - rows_read) * width;
    let (mut cells, mut bytes) = (Vec::new(), 0);
    let mut first_word = None;
    for piece in line.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        // The next case may start on this line.
        let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        if is_number && cells.len() % width == 0 {
            break;
        }
        let before = cells.len();
        for c in word.chars() {
            match cell(c, alphabet) {
                Some(byte) => cells.push(byte),
                None if c == '…' => cells.extend(b"..."),
                None => return Err(unknown_cell(c, rows_read + cells.len() / width, alphabet)),
            }
        }
        let (len, in_row) = (cells.len() - before, before % width);
        let first_len = *first_word.get_or_insert(len);
        let is_whole_grid = before == 0 && len == rows * width && rows_read == 0;
        if in_row + len > width && !is_whole_grid {
            let is_row_per_word = in_row > 0 && first_len.max(len) == width;
            return Err(wrong_width(
                before / width,
                if is_row_per_word { in_row } else { in_row + len },
            ));
        }
        bytes += piece.len();
    }
    match cells.len() {
        0 => Err(format!("the case is cut off after {rows_read} of its {rows} rows")),
        len if first_word == Some(width) && len % width != 0 => {
            Err(wrong_width(len / width, len % width))
        }
        // Rows share a line only if all of them do.
        len if len != width && (len != wanted || rows_read > 0) && first_word != Some(width) => {
            Err(wrong_width(0, len))
        }
        len if len > wanted => {
            Err(format!("there are {} rows, but the height is {rows}", rows_read + len / width))
        }
        len => cells.chunks(width).try_for_each(take).map(|()| (bytes, len / width)),
    }
}

#[cold]
fn unknown_cell(c: char, row: usize, alphabet: &[u8]) -> String {
    let known: Vec<_> = alphabet.iter().map(|&byte| format!("`{}`", char::from(byte))).collect();
    format!(
        "unknown cell {} in row {}; cells are {}",
        Input::quote(&c.to_string()),
        row + 1,
        known.join(", ")
    )
}
