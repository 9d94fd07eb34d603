//! Telling the formats of graph files apart, and what their readers share.

mod adjacency;
mod builder;
mod cells;
mod dimacs;
mod doubts;
mod edge_list;
mod header;
mod matrix;
mod matrix_market;
mod metis;
mod settings;
mod table;

use std::ops::RangeInclusive;

pub(super) use settings::SETTINGS;
use table::{LineNumbers, Table};
use tremaux::{Input, InputError};

use super::{Clique, MAX_EDGES};

const WEIGHTS_IGNORED: &str =
    "the vertices' weights are ignored: a clique's size is its number of vertices";

/// Reads the next graph. DIMACS and Matrix Market have a line that marks them, and any other file is
/// one table.
pub(super) fn read(input: &mut Input<'_>) -> Result<Clique, InputError> {
    let looks_for_mark = input.setting("format").is_none();
    let mut line_numbers = LineNumbers::default();
    // What to say of the first line that is no title, if a mark turns up below it.
    let mut stray_data = None;
    while let Some(line) = input.peek_line()? {
        let is_banner = matrix_market::is_banner(line);
        if looks_for_mark && (is_banner || dimacs::is_header(line)) {
            return match stray_data {
                Some(error) => Err(error),
                None if is_banner => matrix_market::read(input),
                None => dimacs::read(input),
            };
        }
        if stray_data.is_none() {
            stray_data = why_no_title(line).map(|cause| input.error(cause));
        }
        line_numbers.push(input.line_number());
        input.skip_line();
    }
    read_table(input, line_numbers)
}

fn why_no_title(line: &str) -> Option<String> {
    let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
    let is_numbers =
        !line.contains(is_letter) && line.contains(char::is_numeric) && !is_comment(line);
    if line.parse::<u64>().is_ok() {
        // That form opens with the length of its text part.
        let cause = "a number above the `c` and `p` lines marks the binary DIMACS form (`.b`), which \
                     is not read; convert it to text with DIMACS's `bin2asc`";
        Some(cause.into())
    } else if is_numbers || dimacs::is_edge(line) {
        Some(format!("{} stands above the line that starts the graph", Input::quote(line)))
    } else {
        None
    }
}

fn read_table(input: &mut Input<'_>, line_numbers: LineNumbers) -> Result<Clique, InputError> {
    let table = Table::new(input, line_numbers);
    match input.setting("format") {
        Some("adjacency") => adjacency::read(&table),
        Some("matrix") => matrix::read(&table),
        Some("metis") => {
            let (graph, has_weights) = metis::read(&table)?;
            if has_weights {
                input.note(WEIGHTS_IGNORED);
            }
            Ok(graph)
        }
        _ => edge_list::read(input, &table),
    }
}

/// In DIMACS and Matrix Market.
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
fn too_many_edges() -> String {
    format!("a graph may have {MAX_EDGES} edges at most")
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
