//! The lines at the top of an edge list that are plainly no edges: titles, and the names of columns.

use super::cells::{Cells, number, whole_number};
use super::table::{Row, Table};

/// No more lines than this are taken for titles.
const MOST_TITLES: usize = 100;

const SOURCES: [&str; 3] = ["source", "src", "from"];
const TARGETS: [&str; 5] = ["target", "destination", "dest", "dst", "to"];
const OTHER_WORDS: [&str; 10] =
    ["node", "vertex", "id", "name", "numeric", "user", "start", "end", "head", "tail"];

pub(super) struct Header<'t> {
    /// The titles, and then any line that names the columns.
    pub rows: Vec<Row<'t>>,
    /// The columns that it calls source and target.
    pub columns: Option<[usize; 2]>,
}

impl<'t> Header<'t> {
    /// `columns` hold the vertices, unless the header says otherwise.
    pub fn find(table: &Table<'t>, columns: [usize; 2]) -> Self {
        let last = table.last_row().map(Row::cells).unwrap_or_default();
        let lines = table.header.unwrap_or_else(|| count_lines(table, &last, columns));
        let rows: Vec<_> = table.rows().take(lines).collect();
        let names = rows.last().map(|row| row.cells());
        // A header that is too short does not say which column lacks a name.
        let names = names.filter(|names| names.len() >= last.len());
        Self { columns: names.and_then(|names| source_and_target(&names)), rows }
    }
}

/// The `last` row shows what an edge looks like.
fn count_lines(table: &Table<'_>, last: &Cells<'_>, columns: [usize; 2]) -> usize {
    let vertices = |cells: &Cells<'_>, test: fn(&str) -> bool| {
        columns.iter().filter(|&&column| cells.get(column).is_some_and(|cell| test(cell))).count()
    };
    let is_numbered = vertices(last, |cell| whole_number(cell).is_some()) == 2;
    let filled = |cells: &Cells<'_>| cells.iter().filter(|cell| !cell.is_empty()).count();
    let mut titles = 0;
    for row in table.rows().take(MOST_TITLES) {
        let cells = row.cells();
        if vertices(&cells, |cell| number(cell).is_some()) > 0 {
            break;
        }
        let has_width = filled(&cells) == filled(last);
        if source_and_target(&cells).is_some()
            || is_numbered && has_width && vertices(&cells, is_column_name) == 2
            || has_width && names_a_weight(&cells, last)
        {
            return titles + 1;
        }
        if has_width {
            break;
        }
        titles += 1;
    }
    // Among names, a line of another width may be a list of neighbours.
    if is_numbered { titles } else { 0 }
}

/// Whether there is a word above a later column of numbers.
fn names_a_weight(cells: &Cells<'_>, last: &Cells<'_>) -> bool {
    let is_word = |cell: &str| cell.len() > 3 && cell.starts_with(char::is_alphabetic);
    cells.iter().zip(last).skip(2).any(|(name, value)| is_word(name) && number(value).is_some())
}

fn source_and_target(names: &Cells<'_>) -> Option<[usize; 2]> {
    let find = |starts: &[&str]| {
        names.iter().position(|name| {
            let name = letters(name);
            starts.iter().any(|start| name.strip_prefix(start).is_some_and(is_made_of_known_words))
        })
    };
    Some([find(&SOURCES)?, find(&TARGETS)?])
}

/// Such as `u`, `V1`, `node_2` or `FromNodeId`.
fn is_column_name(cell: &str) -> bool {
    let name = letters(cell);
    name.len() == 1 || is_made_of_known_words(&name)
}

fn is_made_of_known_words(mut name: &str) -> bool {
    let words = || SOURCES.iter().chain(&TARGETS).chain(&OTHER_WORDS);
    while let Some(rest) = words().find_map(|word| name.strip_prefix(word)) {
        name = rest;
    }
    name.is_empty()
}

fn letters(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
