//! An adjacency matrix that is written out in full, perhaps with names for its rows or columns.

use tremaux::InputError;

use super::builder::Builder;
use super::cells::number;
use super::table::{Row, Table};
use crate::clique::Clique;

struct Shape<'t> {
    /// The line that names the columns.
    header: Option<Row<'t>>,
    vertices: usize,
    /// Whether each row starts with its name.
    has_row_names: bool,
}

impl<'t> Shape<'t> {
    fn of(table: &Table<'t>) -> Option<Self> {
        let first = table.body().next()?;
        let names = first.cells();
        let width = table.last_row()?.cells().len();
        let lines = table.body().take(width + 2).count();
        let has_header = lines > width
            || names.len() < width
            || names[0].is_empty()
            || names.iter().all(|name| number(name).is_none());
        let vertices = lines - usize::from(has_header);
        let has_row_names = width == vertices + 1;
        (width == vertices || has_row_names).then_some(Self {
            header: has_header.then_some(first),
            vertices,
            has_row_names,
        })
    }

    fn rows(&self, table: &Table<'t>) -> impl Iterator<Item = Row<'t>> {
        table.body().skip(usize::from(self.header.is_some()))
    }

    /// A row's entries. An empty cell is 0.
    fn entries(&self, row: Row<'_>) -> Option<Vec<f64>> {
        let cells = row.cells().into_iter().skip(usize::from(self.has_row_names));
        let entries: Vec<_> = cells
            .map(|cell| if cell.is_empty() { Some(0.0) } else { number(cell) })
            .collect::<Option<_>>()?;
        (entries.len() == self.vertices).then_some(entries)
    }

    fn names(&self, table: &Table<'t>) -> Vec<String> {
        if self.has_row_names {
            self.rows(table).map(|row| row.cells()[0].into()).collect()
        } else if let Some(header) = self.header {
            header.cells().into_iter().map(String::from).collect()
        } else {
            (1..=self.vertices).map(|vertex| vertex.to_string()).collect()
        }
    }
}

/// Whether the table is square, and either symmetric or all 0 and 1.
pub(super) fn is_likely(table: &Table<'_>) -> bool {
    let Some(shape) = Shape::of(table).filter(|shape| shape.vertices > 2) else { return false };
    let rows: Option<Vec<_>> = shape.rows(table).map(|row| shape.entries(row)).collect();
    let Some(rows) = rows else { return false };
    let is_symmetric = (0..rows.len()).all(|y| (0..y).all(|x| rows[y][x] == rows[x][y]));
    is_symmetric || rows.iter().flatten().all(|entry| [0.0, 1.0].contains(entry))
}

/// Each entry other than 0 is an edge.
pub(super) fn read(table: &Table<'_>) -> Result<Clique, InputError> {
    let shape = Shape::of(table).ok_or_else(|| {
        table
            .error_at_end("the matrix is not square; for titles above it give `--set header=LINES`")
    })?;
    let names = shape.names(table);
    let mut graph = Builder::new();
    for name in &names {
        graph.vertex(name).map_err(|cause| table.error_at_end(cause))?;
    }
    if graph.names.len() != shape.vertices || names.len() != shape.vertices {
        return Err(
            table.error_at_end("the matrix does not have a name of its own for each vertex")
        );
    }
    for (row, name) in shape.rows(table).zip(&names) {
        let entries = shape.entries(row).ok_or_else(|| {
            table.error(row, format!("expected {} numbers, not {}", shape.vertices, row.quoted()))
        })?;
        for (other, _) in names.iter().zip(entries).filter(|&(_, entry)| entry != 0.0) {
            graph.join(name, other).map_err(|cause| table.error(row, cause))?;
        }
    }
    Ok(graph.finish())
}
