//! Cutting a line of a table into cells.

use std::cmp::Ordering;

use smallvec::SmallVec;

pub(super) type Cells<'t> = SmallVec<[&'t str; 6]>;

/// Of these, the first that a line has parts its cells. A line with none is cut at its spaces.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

/// The cells of a line, without their quotes. What stands in brackets or quotes is one cell.
#[inline]
pub(super) fn split(line: &str) -> Cells<'_> {
    split_plain(line).unwrap_or_else(|| split_any(line))
}

/// The usual line, in one pass: plain words, with the same one character between each two.
#[inline]
fn split_plain(line: &str) -> Option<Cells<'_>> {
    let mut cells = Cells::new();
    let mut separator = None;
    let mut start = 0;
    for (at, byte) in line.bytes().enumerate() {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_') {
            continue;
        }
        let is_separator = matches!(byte, b' ' | b'\t' | b',' | b';');
        if !is_separator || at == start || *separator.get_or_insert(byte) != byte {
            return None;
        }
        cells.push(&line[start..at]);
        start = at + 1;
    }
    cells.push(&line[start..]);
    Some(cells)
}

fn split_any(line: &str) -> Cells<'_> {
    let line = unwrapped(line);
    let mut cells = Cells::new();
    let separator = separator(line);
    let mut start = 0;
    let ends = outermost(line).filter(|&(_, c)| match separator {
        Some(separator) => c == separator,
        None => c.is_whitespace(),
    });
    for (end, c) in ends.chain([(line.len(), ' ')]) {
        if end > start || separator.is_some() {
            cells.push(unquoted(line[start..end].trim()));
        }
        start = end + c.len_utf8();
    }
    cells
}

fn separator(line: &str) -> Option<char> {
    if opens_with_two_numbers(line.split('\t')) {
        return Some('\t');
    }
    // After two numbers with spaces between them, a comma is a decimal one.
    if opens_with_two_numbers(line.split_whitespace()) {
        return None;
    }
    let ranks =
        outermost(line).filter_map(|(_, c)| SEPARATORS.iter().position(|&other| other == c));
    ranks.min().map(|rank| SEPARATORS[rank])
}

fn opens_with_two_numbers<'t>(mut words: impl Iterator<Item = &'t str>) -> bool {
    (0..2).all(|_| words.next().and_then(whole_number).is_some())
}

/// The characters that stand outside all brackets and quotes. An opening one is left out, and so is
/// its match.
fn outermost(line: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0usize;
    let mut is_quoted = false;
    line.char_indices().filter(move |&(_, c)| {
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            _ => return depth == 0,
        }
        false
    })
}

/// What stands inside a line that is one item of a list, such as `(1, 2),` or `[[1, 2],`.
fn unwrapped(line: &str) -> &str {
    if !line.starts_with(['(', '[']) {
        return line;
    }
    let mut item = line.trim_end_matches(',');
    // The first and last items also have a bracket of the list.
    match item.matches('[').count().cmp(&item.matches(']').count()) {
        Ordering::Greater => item = &item[1..],
        Ordering::Less => item = item.strip_suffix(']').unwrap_or(item),
        Ordering::Equal => {}
    }
    let inside = item.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
    inside.filter(|_| outermost(item).next().is_none()).unwrap_or(line)
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// A data frame with empty cells writes whole numbers with `.0`.
#[inline]
pub(super) fn whole_number(cell: &str) -> Option<i128> {
    let digits = cell.strip_suffix(".0").unwrap_or(cell);
    digits.parse::<u64>().map(i128::from).or_else(|_| digits.parse()).ok()
}

/// The value of a cell that is any number, perhaps with a decimal comma.
pub(super) fn number(cell: &str) -> Option<f64> {
    // `inf` and `nan` are names.
    if !cell.starts_with(|c| matches!(c, '0'..='9' | '-' | '+' | '.')) {
        return None;
    }
    cell.parse().or_else(|_| cell.replacen(',', ".", 1).parse()).ok()
}
