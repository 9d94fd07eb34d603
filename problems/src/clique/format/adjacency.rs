//! A vertex and its neighbours on each line, as in `1 2 3`, `1: [2, 3]` or `a;b,c`.

use tremaux::InputError;

use super::builder::Builder;
use super::cells::{self, Cells};
use super::table::{Row, Table};
use crate::clique::Clique;

pub(super) fn read(table: &Table<'_>) -> Result<Clique, InputError> {
    let mut graph = Builder::new();
    for row in table.body() {
        graph.vertex(split(row).0).map_err(|cause| table.error(row, cause))?;
    }
    for row in table.body() {
        let (owner, mut neighbours) = split(row);
        neighbours.retain(|cell| !cell.is_empty());
        // One cell holds the whole list, unless it is a name with a line of its own.
        if let [list] = neighbours[..]
            && graph.find(list).is_none()
            && !list.starts_with('(')
        {
            neighbours = cells::split(list.trim_matches(['[', ']', '{', '}']));
        }
        for neighbour in neighbours.into_iter().map(bare).filter(|name| !name.is_empty()) {
            graph.join(owner, neighbour).map_err(|cause| table.error(row, cause))?;
        }
    }
    let first = table.body().next().ok_or_else(|| table.error_at_end("the input has no vertex"))?;
    if table.header.is_none() && may_be_header(table, first, &graph) {
        let cause = format!(
            "{} may be a vertex or a header; give `--set header=1` or `--set header=0`",
            first.quoted()
        );
        return Err(table.error(first, cause));
    }
    Ok(graph.finish())
}

/// A row's vertex, and its other cells.
fn split(row: Row<'_>) -> (&str, Cells<'_>) {
    let marked = [": ", ":\t", ":[", "->"].iter().find_map(|mark| row.text.split_once(mark));
    let marked = marked.or_else(|| {
        row.text.split_once(':').filter(|(owner, _)| cells::whole_number(owner).is_some())
    });
    if let Some((owner, rest)) = marked.or_else(|| Some((row.text.strip_suffix(':')?, ""))) {
        let list = rest.trim().trim_end_matches(',').trim_matches(['[', ']', '{', '}']);
        return (bare(owner.trim_start_matches('{')), cells::split(list));
    }
    let mut cells = row.cells();
    let owner = if cells.is_empty() { "" } else { cells.remove(0) };
    // In `1 2,3` a space ends the vertex, and commas part its neighbours.
    match owner.split_once(' ').filter(|(number, _)| cells::whole_number(number).is_some()) {
        Some((number, _)) => (number, cells::split(row.text[number.len()..].trim())),
        None => (bare(owner), cells),
    }
}

fn bare(name: &str) -> &str {
    name.trim().trim_matches(['\'', '"'])
}

/// Whether the first row's vertex has a second row, or the row is one edge that touches no other.
fn may_be_header(table: &Table<'_>, first: Row<'_>, graph: &Builder) -> bool {
    let owner = split(first).0;
    let is_lone_edge =
        graph.edges.first().is_some_and(|edge| edge.0 == 0) && !graph.is_first_edge_connected();
    table.body().skip(1).any(|row| split(row).0 == owner)
        || is_lone_edge && cells::number(owner).is_none()
}
