//! The text format of the Second DIMACS Challenge.

use tremaux::{Input, InputError};

use super::{edge, field, graph, is_comment, too_many_edges, unexpected};
use crate::clique::{Clique, MAX_EDGES, MAX_VERTICES};

const HEADER: &str = "a line `p edge VERTICES EDGES`";

/// The line's first word in lower case, if that is one letter.
#[inline]
fn descriptor(line: &str) -> Option<char> {
    let mut chars = line.chars();
    let first = chars.next()?.to_ascii_lowercase();
    chars.next().is_none_or(char::is_whitespace).then_some(first)
}

pub(super) fn is_data(line: &str) -> bool {
    matches!(descriptor(line), Some('p' | 'e'))
}

/// Reads the `p` line, and gives its numbers of vertices and edges.
fn read_header(input: &mut Input<'_>) -> Result<(usize, usize), InputError> {
    if input.peek_line()?.and_then(descriptor) != Some('p') {
        return Err(unexpected(
            input,
            &format!("{HEADER}, a Matrix Market banner or an edge `U V`"),
        ));
    }
    input.word()?;
    let kind = input.word()?.unwrap_or_default().to_ascii_lowercase();
    if !["edge", "edges", "col", "clq"].contains(&kind.as_str()) {
        return Err(input.error(format!("expected {HEADER}, not `p` {}", Input::quote(&kind))));
    }
    let vertices = field(input, "the number of vertices", 0..=MAX_VERTICES)?;
    Ok((vertices, field(input, "the number of edges", 0..=MAX_EDGES)?))
}

pub(super) fn read(input: &mut Input<'_>) -> Result<Clique, InputError> {
    let (vertices, promised) = read_header(input)?;
    let mut edges = Vec::new();
    while let Some(line) = input.peek_line()? {
        match descriptor(line) {
            Some('p') => break,
            Some('e') if edges.len() == MAX_EDGES => return Err(too_many_edges(input)),
            Some('e') => {
                input.advance(1);
                edges.push(edge(input, vertices)?);
            }
            // A vertex's weight, and the geometry and parameters that the graph was made from.
            Some('n' | 'd' | 'v' | 'x') => input.skip_line(),
            _ if is_comment(line) => input.skip_line(),
            _ => return Err(unexpected(input, "an edge `e U V`")),
        }
    }
    // Some files list each edge once, but count it in both directions.
    if edges.len() < promised && 2 * edges.len() != promised {
        let listed = edges.len();
        return Err(input.error(format!(
            "the graph is cut off after {listed} of the {promised} edges in its `p` line"
        )));
    }
    Ok(graph(vertices, &edges))
}
