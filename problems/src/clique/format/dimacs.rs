//! The text format of the Second DIMACS Challenge.

use tremaux::{Input, InputError};

use super::{WEIGHTS_IGNORED, edge, field, graph, is_comment, too_many_edges, unexpected};
use crate::clique::{Clique, MAX_EDGES, MAX_VERTICES};

const HEADER: &str = "a line `p edge VERTICES EDGES`";

/// The line's first word in lower case, if that is one letter.
#[inline]
fn descriptor(line: &str) -> Option<char> {
    let mut chars = line.chars();
    let first = chars.next()?.to_ascii_lowercase();
    chars.next().is_none_or(char::is_whitespace).then_some(first)
}

/// Whether a line is a `p` line, of a graph or of any other problem, and no edge from a vertex `p`.
#[inline]
pub(super) fn is_header(line: &str) -> bool {
    if descriptor(line) != Some('p') {
        return false;
    }
    let mut words = line.split_whitespace().skip(1);
    let kind = words.next().unwrap_or_default();
    is_graph(kind) || words.take(2).filter(|word| word.parse::<u64>().is_ok()).count() == 2
}

pub(super) fn is_edge(line: &str) -> bool {
    descriptor(line) == Some('e')
}

fn is_graph(kind: &str) -> bool {
    ["edge", "edges", "col", "clq"].iter().any(|known| kind.eq_ignore_ascii_case(known))
}

/// Reads the `p` line, and gives its numbers of vertices and edges.
fn read_header(input: &mut Input<'_>) -> Result<(usize, usize), InputError> {
    input.word()?;
    let kind = input.word()?.unwrap_or_default().to_owned();
    if !is_graph(&kind) {
        return Err(input.error(format!(
            "expected {HEADER}, not `p` {}; if a list of edges follows, read it with \
             `--set format=edges --set header=1 --set comments=c`",
            Input::quote(&kind)
        )));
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
            Some('e') if edges.len() == MAX_EDGES => return Err(input.error(too_many_edges())),
            Some('e') => {
                input.advance(1);
                edges.push(edge(input, vertices)?);
            }
            Some('n') => {
                input.note(WEIGHTS_IGNORED);
                input.skip_line();
            }
            // The geometry and parameters that the graph was made from.
            Some('d' | 'v' | 'x') => input.skip_line(),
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
