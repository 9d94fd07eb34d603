//! An edge on each line, between vertices with any names.

use tremaux::{Input, InputError};

use super::builder::Builder;
use super::doubts::Reading;
use super::header::Header;
use super::settings;
use super::table::Table;
use crate::clique::Clique;

const FIRST_TWO: [usize; 2] = [0, 1];

pub(super) fn read(input: &Input<'_>, table: &Table<'_>) -> Result<Clique, InputError> {
    let format = input.setting("format").or_else(|| konect_format(table));
    let given_columns = input.setting("columns").and_then(settings::columns);
    let header = Header::find(table, given_columns.unwrap_or(FIRST_TWO));
    let known_columns = given_columns.or(header.columns);
    let columns = known_columns.unwrap_or(FIRST_TWO);

    let mut graph = Builder::new();
    let mut least_width = usize::MAX;
    let mut most_width = 0;
    for row in table.rows().skip(header.rows.len()) {
        let cells = row.cells();
        least_width = least_width.min(cells.len());
        most_width = most_width.max(cells.len());
        let joined = match columns.map(|column| cells.get(column).filter(|cell| !cell.is_empty())) {
            // The two sides may use the same numbers.
            [Some(left), Some(right)] if format == Some("bipartite") => {
                graph.join(left, &format!("{right}'"))
            }
            [Some(one), Some(other)] => graph.join(one, other),
            _ => Err(format!(
                "expected an edge with its vertices in columns {} and {}, not {}; for lines above \
                 the edges give `--set header=LINES`, for other columns `--set columns=U,V`, and for \
                 another format `--set format=adjacency`, `--set format=metis` or `--set format=matrix`",
                columns[0] + 1,
                columns[1] + 1,
                row.quoted()
            )),
        };
        joined.map_err(|cause| table.error(row, cause))?;
    }
    if graph.edges.is_empty() {
        return Err(table.error_at_end(
            "the input has only titles and comments, and no edge; if those are edges, give \
             `--set header=0` or `--set comments=none`",
        ));
    }

    let reading =
        Reading { table, header: &header, graph: &graph, columns, least_width, most_width };
    if format.is_none() && given_columns.is_none() {
        if most_width > 2 && known_columns.is_none() {
            reading.refuse_other_columns()?;
        }
        reading.refuse_other_formats(known_columns.is_some())?;
    }
    if table.header.is_none() && format != Some("bipartite") {
        reading.refuse_other_headers()?;
    }
    if input.setting("comments").is_none() {
        reading.refuse_edges_in_comments()?;
    }
    Ok(graph.finish())
}

/// The files of the KONECT collection say what they are in their first comment.
fn konect_format(table: &Table<'_>) -> Option<&'static str> {
    match table
        .opening_comments()
        .next()?
        .split([' ', '\t', ',', ';'])
        .find(|word| !word.is_empty())?
    {
        "bip" => Some("bipartite"),
        "sym" | "asym" => Some("edges"),
        _ => None,
    }
}
