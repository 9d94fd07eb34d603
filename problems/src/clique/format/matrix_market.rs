//! An adjacency matrix in Matrix Market's coordinate format.

use tremaux::{Input, InputError};

use super::{dimacs, edge, field, graph, is_comment};
use crate::clique::{Clique, MAX_EDGES, MAX_VERTICES};

/// The standard has two `%`, and some collections write one.
pub(super) fn is_banner(line: &str) -> bool {
    let name = line.trim_start_matches('%').get(..12);
    line.starts_with('%') && name.is_some_and(|name| name.eq_ignore_ascii_case("MatrixMarket"))
}

/// Passes over comments, and says whether more of this matrix follows.
#[inline]
fn has_more(input: &mut Input<'_>) -> Result<bool, InputError> {
    input.skip_comments(|line| is_comment(line) && !is_banner(line))?;
    Ok(input.peek_line()?.is_some_and(|line| !is_banner(line)))
}

/// Whether the rest of an entry is zero: a number, or the two parts of a complex one.
fn is_zero(value: &str) -> bool {
    !value.is_empty() && value.split_whitespace().all(|part| part.parse() == Ok(0.0))
}

pub(super) fn read(input: &mut Input<'_>) -> Result<Clique, InputError> {
    let banner = input.line()?.unwrap_or_default().to_ascii_lowercase();
    let says = |word| banner.split_whitespace().any(|other| other == word);
    if !says("coordinate") {
        return Err(input.error(
            "only Matrix Market's `coordinate` format is read, which lists the edges, and not `array`",
        ));
    }
    if !has_more(input)? {
        return Err(input.error("the matrix has no line `ROWS COLUMNS ENTRIES`"));
    }
    // A converter may leave the banner as a comment.
    if input.peek_line()?.is_some_and(dimacs::is_header) {
        return dimacs::read(input);
    }
    let rows = field(input, "the number of rows", 0..=MAX_VERTICES)?;
    let columns = field(input, "the number of columns", 0..=MAX_VERTICES)?;
    if rows != columns {
        let cause = format!("the matrix is {rows} by {columns}, but that of a graph is square");
        return Err(input.error(cause));
    }
    let promised = field(input, "the number of entries", 0..=MAX_EDGES)?;
    let may_lack_edges = !says("pattern") && input.setting("zeros") != Some("edge");
    let mut edges = Vec::new();
    let mut listed = 0;
    while has_more(input)? {
        if listed == promised {
            let cause = format!("the matrix has more entries than the {promised} in its size line");
            return Err(input.error(cause));
        }
        listed += 1;
        let (row, column) = edge(input, rows)?;
        let has_value = may_lack_edges && row != column && !input.at_line_end();
        if !has_value || !input.peek_line()?.is_some_and(is_zero) {
            edges.push((row, column));
        } else if input.setting("zeros").is_none() {
            return Err(input.error(
                "an entry of 0 may or may not be an edge; give `--set zeros=edge` or \
                 `--set zeros=ignored`",
            ));
        }
        input.skip_line();
    }
    if listed < promised {
        return Err(input.error(format!(
            "the matrix is cut off after {listed} of the {promised} entries in its size line"
        )));
    }
    Ok(graph(rows, &edges))
}
