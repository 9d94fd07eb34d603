//! Telling the formats of graph files apart, and what their readers share.

mod dimacs;
mod edge_list;
mod matrix_market;

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use tremaux::{Input, InputError};

use super::{Clique, MAX_EDGES};

/// Reads the next graph. Its first line below any titles and comments shows its format.
pub(super) fn read(input: &mut Input<'_>) -> Result<Clique, InputError> {
    let misplaced_header = OnceCell::new();
    input.skip_titles(|line| {
        if edge_list::is_misplaced_header(line) {
            misplaced_header.get_or_init(|| Input::quote(line));
        }
        let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
        let is_text = line.contains(is_letter) || !line.contains(char::is_numeric);
        let is_data = dimacs::is_data(line) || edge_list::is_edge(line);
        (is_comment(line) || is_text && !is_data) && !matrix_market::is_banner(line)
    })?;
    let line = input.peek_line()?.unwrap_or_default();
    if matrix_market::is_banner(line) {
        matrix_market::read(input)
    } else if let Some(header) = misplaced_header.get().filter(|_| !dimacs::is_data(line)) {
        Err(input.error(format!(
            "by the header {header}, the vertices are not in the first two columns; \
             remove the columns before them"
        )))
    } else if edge_list::is_edge(line) {
        edge_list::read(input)
    } else if line.parse::<u64>().is_ok() {
        Err(lone_number(input)?)
    } else {
        dimacs::read(input)
    }
}

/// The binary form opens with the length of its text part, which holds the `c` and `p` lines.
fn lone_number(input: &mut Input<'_>) -> Result<InputError, InputError> {
    let mut error =
        input.error("the number on this line is no edge; if it is a count, put `#` before it");
    input.skip_line();
    if input.peek_line()?.is_some_and(|line| line.starts_with(['c', 'p'])) {
        error.cause = "a number above the `c` and `p` lines marks the binary DIMACS form (`.b`), \
                       which is not read; convert it to text with DIMACS's `bin2asc`"
            .into();
    }
    Ok(error)
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['c', 'C', '#', '%', '`']) || line.starts_with("//")
}

/// Takes a number that must be on the current line.
#[inline]
fn field(
    input: &mut Input<'_>,
    what: &str,
    range: RangeInclusive<usize>,
) -> Result<usize, InputError> {
    if input.at_line_end() {
        return Err(input.error(format!("the line ends where {what} should be")));
    }
    input.number(what, range)
}

/// Takes two vertices that are numbered from 1.
#[inline]
fn edge(input: &mut Input<'_>, vertices: usize) -> Result<(u32, u32), InputError> {
    let mut end = || field(input, "a vertex", 1..=vertices).map(|vertex| vertex as u32 - 1);
    Ok((end()?, end()?))
}

#[cold]
fn too_many_edges(input: &Input<'_>) -> InputError {
    input.error(format!("a graph may have {MAX_EDGES} edges at most"))
}

#[cold]
fn unexpected(input: &mut Input<'_>, expected: &str) -> InputError {
    match input.peek_line().map(|line| line.map(Input::quote)) {
        Ok(Some(found)) => input.error(format!("expected {expected}, not {found}")),
        Ok(None) => input.error(format!("the input ends before {expected}")),
        Err(error) => error,
    }
}

fn graph(vertices: usize, edges: &[(u32, u32)]) -> Clique {
    Clique::new(vertices, edges).expect("the readers keep to the limits")
}
