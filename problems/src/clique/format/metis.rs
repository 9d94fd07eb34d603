//! The format of METIS: the sizes, and then the neighbours of each vertex on a line.

use tremaux::InputError;

use super::cells::whole_number;
use super::graph;
use super::table::{Row, Table};
use crate::clique::{Clique, MAX_EDGES, MAX_VERTICES};

/// The first line, `VERTICES EDGES [FORMAT [WEIGHTS]]`.
struct Sizes {
    vertices: usize,
    edges: usize,
    /// How many numbers on a line are the vertex's own: its size and its weights.
    own_numbers: usize,
    has_edge_weights: bool,
}

impl Sizes {
    fn parse(row: Row<'_>) -> Option<Self> {
        let (vertices, edges, format, weights) = match numbers(row)?[..] {
            [vertices, edges] => (vertices, edges, 0, 1),
            [vertices, edges, format] => (vertices, edges, format, 1),
            [vertices, edges, format, weights] => (vertices, edges, format, weights),
            _ => return None,
        };
        let is_format = [0, 1, 10, 11, 100, 101, 110, 111].contains(&format);
        let [has_sizes, has_weights, has_edge_weights] =
            [100, 10, 1].map(|place| format / place % 10 == 1);
        let weights = if has_weights { weights.clamp(1, MAX_EDGES) } else { 0 };
        let own_numbers = usize::from(has_sizes) + weights;
        (is_format && vertices <= MAX_VERTICES && edges <= MAX_EDGES).then_some(Self {
            vertices,
            edges,
            own_numbers,
            has_edge_weights,
        })
    }

    /// The vertices, from 0, on a vertex's line.
    fn neighbours(&self, row: Row<'_>) -> Option<Vec<u32>> {
        let numbers = numbers(row)?;
        let entries =
            numbers.get(self.own_numbers..)?.chunks_exact(1 + usize::from(self.has_edge_weights));
        let is_whole = entries.remainder().is_empty();
        let vertex =
            |entry: &[usize]| (1..=self.vertices).contains(&entry[0]).then(|| entry[0] as u32 - 1);
        entries.map(vertex).collect::<Option<_>>().filter(|_| is_whole)
    }
}

fn numbers(row: Row<'_>) -> Option<Vec<usize>> {
    let cells = row.cells().into_iter().filter(|cell| !cell.is_empty());
    cells.map(|cell| whole_number(cell)?.try_into().ok()).collect()
}

/// The graph, and whether its vertices have weights.
pub(super) fn read(table: &Table<'_>) -> Result<(Clique, bool), InputError> {
    let mut rows = table.body();
    let first = rows.next().ok_or_else(|| table.error_at_end("the input has no METIS graph"))?;
    let sizes = Sizes::parse(first).ok_or_else(|| {
        let limits = format!("at most {MAX_VERTICES} and {MAX_EDGES}");
        table.error(first, format!("expected `VERTICES EDGES` ({limits}), not {}", first.quoted()))
    })?;

    // Each entry's line, counting only those with neighbours, and its neighbour.
    let mut entries = Vec::new();
    let mut lines = 0;
    for row in rows {
        let neighbours = sizes.neighbours(row).ok_or_else(|| {
            let vertices = sizes.vertices;
            table.error(
                row,
                format!("expected neighbours from 1 to {vertices}, not {}", row.quoted()),
            )
        })?;
        entries.extend(neighbours.iter().map(|&neighbour| (lines, neighbour)));
        lines += u32::from(!neighbours.is_empty());
        if entries.len() > 2 * sizes.edges || lines as usize > sizes.vertices {
            return Err(table.error(row, format!("the graph is larger than {}", first.quoted())));
        }
    }
    if entries.len() < 2 * sizes.edges {
        return Err(table.error_at_end(format!("the graph is smaller than {}", first.quoted())));
    }
    let edges = edges(entries, lines).ok_or_else(|| {
        table.error_at_end("a METIS file lists each edge at both its ends, and this does not")
    })?;
    Ok((graph(sizes.vertices, &edges), sizes.own_numbers > 0))
}

/// The blank line of a vertex without neighbours is not kept in a case's text. But as each edge is
/// listed at both ends, the other lines belong to just those vertices that are someone's neighbour.
fn edges(mut entries: Vec<(u32, u32)>, lines: u32) -> Option<Vec<(u32, u32)>> {
    let mut owners: Vec<_> = entries.iter().map(|&(_, neighbour)| neighbour).collect();
    owners.sort_unstable();
    owners.dedup();
    if owners.len() != lines as usize {
        return None;
    }
    for (line, _) in &mut entries {
        *line = owners[*line as usize];
    }
    let (mut upward, downward): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|(one, other)| one < other);
    let mut mirrored: Vec<_> = downward.into_iter().map(|(one, other)| (other, one)).collect();
    upward.sort_unstable();
    mirrored.sort_unstable();
    (upward == mirrored).then_some(upward)
}
