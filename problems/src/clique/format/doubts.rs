//! The other ways to read what has been read as an edge list. Each is an error that names the
//! settings that choose between the two.

use fixedbitset::FixedBitSet;
use tremaux::{Input, InputError};

use super::builder::Builder;
use super::cells::{Cells, number, whole_number};
use super::header::Header;
use super::table::{Row, Table};
use super::{matrix, metis};
use crate::clique::name::Name;

/// Two vertices, a weight and a time.
const MOST_NUMBERS: usize = 4;

const OR_EDGES: &str = "or `--set format=edges` if each line is one edge";

/// A table, and its graph with an edge for each row below the header. There is at least one.
pub(super) struct Reading<'a, 't> {
    pub table: &'a Table<'t>,
    pub header: &'a Header<'t>,
    pub graph: &'a Builder,
    pub columns: [usize; 2],
    /// The fewest and the most cells in a row.
    pub least_width: usize,
    pub most_width: usize,
}

impl<'t> Reading<'_, 't> {
    fn rows(&self) -> impl Iterator<Item = Row<'t>> {
        self.table.rows().skip(self.header.rows.len())
    }

    fn first_row(&self) -> Row<'t> {
        self.rows().next().expect("the graph has an edge")
    }

    fn name(&self, vertex: u32) -> &Name {
        &self.graph.names[vertex as usize]
    }

    /// The first row that has an edge at a vertex with such a name, and that name.
    fn row_with(&self, test: impl Fn(&Name) -> bool) -> Option<(Row<'t>, String)> {
        let vertex = self.graph.names.iter().position(test)? as u32;
        let edge = self.graph.edges.iter().position(|edge| edge.0 == vertex || edge.1 == vertex)?;
        Some((self.rows().nth(edge)?, Input::quote(&self.name(vertex).bare())))
    }

    /// Fails if a column after the first two may hold vertices too.
    pub fn refuse_other_columns(&self) -> Result<(), InputError> {
        self.refuse_metis()?;
        if matrix::is_likely(self.table) {
            let cause = "this may be an adjacency matrix; give `--set format=matrix`, or say which two \
                         columns hold an edge's vertices, as in `--set columns=1,2`";
            return Err(self.table.error(self.first_row(), cause));
        }
        let doubt =
            self.name_in_later_column().or_else(|| self.uneven_row()).or_else(|| self.index());
        let Some((row, doubt)) = doubt else { return Ok(()) };
        Err(self.table.error(
            row,
            format!(
                "{doubt}; say which two columns hold the vertices, as in `--set columns=1,2` or \
                 `--set columns=2,3`, or give `--set format=adjacency` for lists of neighbours"
            ),
        ))
    }

    fn name_in_later_column(&self) -> Option<(Row<'t>, String)> {
        let is_name = |cell: &&str| number(cell).is_none() && self.graph.find(cell).is_some();
        self.rows().take_while(|_| self.graph.has_texts()).find_map(|row| {
            let name = row.cells().into_iter().skip(2).find(is_name)?;
            Some((row, format!("the vertex {} is in a later column too", Input::quote(name))))
        })
    }

    /// Any text may follow an edge between two numbers, as it cannot be a vertex.
    fn uneven_row(&self) -> Option<(Row<'t>, String)> {
        if self.least_width == self.most_width && self.most_width <= MOST_NUMBERS {
            return None;
        }
        let is_numbered = !self.graph.has_texts();
        let mut usual_width = None;
        // A first line that stands out may hold the sizes, which is another doubt.
        self.rows()
            .skip(usize::from(self.table.header.is_none() && self.graph.edges.len() > 1))
            .find_map(|row| {
                let cells = row.cells();
                let width = cells.len();
                if is_numbered && !cells[2..].iter().all(|cell| number(cell).is_some()) {
                    return None;
                }
                let usual = *usual_width.get_or_insert(width);
                if width != usual {
                    Some((row, format!("the line has {width} columns, and an earlier one {usual}")))
                } else if is_numbered && width > MOST_NUMBERS {
                    Some((row, format!("the line has {width} numbers")))
                } else {
                    None
                }
            })
    }

    /// Whether the third column holds whole numbers, and the first may be something other than vertices.
    fn index(&self) -> Option<(Row<'t>, String)> {
        let doubt = self.doubt_of_first_column()?;
        let is_whole =
            |row: Row<'_>| row.cells().get(2).is_some_and(|cell| whole_number(cell).is_some());
        let is_numbered = |edge: &(u32, u32)| matches!(self.name(edge.1), Name::Number(_));
        let could_be_vertices =
            self.rows().all(is_whole) && self.graph.edges.iter().all(is_numbered);
        could_be_vertices.then(|| (self.first_row(), doubt.into()))
    }

    fn doubt_of_first_column(&self) -> Option<&'static str> {
        let edges = &self.graph.edges;
        if let Some(names) = self.header.rows.last().map(|row| row.cells())
            && (names.len() + 1 == self.first_row().cells().len() || names[0].is_empty())
        {
            return Some("a column has no name in the header, and may be an index");
        }
        let firsts: FixedBitSet = edges.iter().map(|edge| edge.0 as usize).collect();
        let seconds: FixedBitSet = edges.iter().map(|edge| edge.1 as usize).collect();
        let third = |row: Row<'_>| self.graph.find(row.cells().get(2)?);
        let is_second = |vertex: u32| seconds.contains(vertex as usize);
        let shares_with_third = || self.rows().filter_map(third).any(is_second);
        if firsts.is_disjoint(&seconds) && shares_with_third() {
            return Some("the second column shares values with the third, and none with the first");
        }
        if edges.len() < 2 || firsts.count_ones(..) < edges.len() {
            return None;
        }
        // A weighted cycle or path is mostly written in order, so its first column does not repeat.
        let is_path = edges.windows(2).all(|pair| pair[0].1 == pair[1].0);
        if is_path && (edges[0].0 == edges[edges.len() - 1].1 || !shares_with_third()) {
            return None;
        }
        let rises = edges.is_sorted_by_key(|edge| self.name(edge.0));
        let has_all = seconds.is_subset(&firsts) && self.rows().all(|row| third(row).is_some());
        (rises || has_all).then_some("the first column never repeats, so it may be an index")
    }

    fn refuse_metis(&self) -> Result<(), InputError> {
        if metis::read(self.table).is_err() {
            return Ok(());
        }
        let cause = format!("this may be a METIS file; give `--set format=metis`, {OR_EDGES}");
        Err(self.table.error(self.first_row(), cause))
    }

    /// Fails if the vertices' own cells may be something else.
    pub fn refuse_other_formats(&self, has_named_columns: bool) -> Result<(), InputError> {
        self.refuse_metis()?;
        if !self.graph.has_texts() || self.may_have_unknown_header() {
            return Ok(());
        }
        let is_text = |name: &Name| matches!(name, Name::Text(_));
        let is_fraction = |name: &Name| is_text(name) && number(&name.bare()).is_some();
        let is_list = |name: &Name| {
            let text = name.bare();
            let mut parts = text.split(|c: char| c.is_whitespace() || ",;:|[]{}'\"".contains(c));
            text.ends_with(':')
                || parts.any(|part| part.len() < text.len() && self.graph.find(part).is_some())
        };
        let (row, doubt) =
            if let Some((row, name)) = self.row_with(is_list).filter(|_| !has_named_columns) {
                (row, format!("{name} may be a name or a list of vertices"))
            } else if let Some((row, name)) = self.row_with(is_fraction) {
                (row, format!("the vertex {name} is a number, but no whole one"))
            } else if let Some((row, name)) =
                self.row_with(is_text).filter(|_| !self.graph.names.iter().all(is_text))
            {
                (row, format!("the vertex {name} has a name, and others have numbers"))
            } else {
                return Ok(());
            };
        Err(self.table.error(
            row,
            format!(
                "{doubt}; give `--set header=LINES` for lines above the edges, `--set comments=MARK` for \
                 comments, `--set format=adjacency` for lists of neighbours, {OR_EDGES}"
            ),
        ))
    }

    /// Whether the first row has two names that occur nowhere else.
    fn may_have_unknown_header(&self) -> bool {
        let (one, other) = self.graph.edges[0];
        self.table.header.is_none()
            && self.header.rows.is_empty()
            && [one, other].iter().all(|&vertex| matches!(self.name(vertex), Name::Text(_)))
            && !self.graph.is_first_edge_connected()
    }

    /// Fails if a line of the header may be an edge, or if the first edge may be none.
    pub fn refuse_other_headers(&self) -> Result<(), InputError> {
        let has_vertex = |row: &&Row<'_>| {
            let cells = row.cells();
            self.columns
                .iter()
                .filter_map(|&column| cells.get(column))
                .any(|cell| self.graph.find(cell).is_some())
        };
        let lines = self.header.rows.len();
        let (row, above, other) = if let Some(row) = self.header.rows.iter().find(has_vertex) {
            (*row, 0..lines, "a header")
        } else if self.may_have_unknown_header() {
            (self.first_row(), 0..1, "a header")
        } else if self.columns == [0, 1] && self.may_start_with_sizes() {
            (self.first_row(), lines..lines + 1, "the size of the graph")
        } else {
            return Ok(());
        };
        Err(self.table.error(
            row,
            format!(
                "{} may be an edge or {other}; say how many lines stand above the edges, as in \
                 `--set header={}` or `--set header={}`, or give `--set format=adjacency` for lists of \
                 neighbours",
                row.quoted(),
                above.end,
                above.start
            ),
        ))
    }

    /// Whether the first row fits as `VERTICES EDGES` or `ROWS COLUMNS ENTRIES`, or is unlike the second.
    fn may_start_with_sizes(&self) -> bool {
        let numbers =
            |cells: Cells<'_>| -> Option<Vec<f64>> { cells.into_iter().map(number).collect() };
        let mut rows = self.rows().map(|row| numbers(row.cells()));
        let (Some(Some(first)), Some(second)) = (rows.next(), rows.next()) else { return false };
        let (&(one, other), rest) = self.graph.edges.split_first().expect("the graph has an edge");
        let counts_edges = |count: f64| [count, 2.0 * count].contains(&(rest.len() as f64));
        let is_within = |most: f64| {
            let limit = Name::Number(most as i128);
            rest.iter().all(|edge| self.name(edge.0).max(self.name(edge.1)) <= &limit)
        };
        let fits = match first[..] {
            [vertices, edges] => counts_edges(edges) && is_within(vertices),
            // The size of a square matrix is harmless, as it reads as a loop.
            [_, _, entries] if one == other && counts_edges(entries) => return false,
            [rows, columns, entries] => counts_edges(entries) && is_within(rows.max(columns)),
            _ => false,
        };
        // Either way the graph is the same if the line is an edge that is listed again.
        let is_repeated =
            || one != other && (rest.contains(&(one, other)) || rest.contains(&(other, one)));
        second.is_some_and(|second| second.len() != first.len()) || fits && !is_repeated()
    }

    /// Fails if a comment may be an edge from a vertex with a name such as `#rust`.
    pub fn refuse_edges_in_comments(&self) -> Result<(), InputError> {
        let is_edge = |&(row, text): &(Row<'_>, &str)| {
            let cells = row.cells();
            let has_name = |cell: &&str| number(cell).is_none() && self.graph.find(cell).is_some();
            text.starts_with(char::is_alphanumeric) && cells.iter().take(2).any(has_name)
        };
        let mut comments = self.table.comments().take_while(|_| self.graph.has_texts());
        let Some((row, _)) = comments.find(is_edge) else { return Ok(()) };
        Err(self.table.error(
            row,
            format!(
                "{} may be a comment or an edge; give `--set comments=MARK` or `--set comments=none`",
                row.quoted()
            ),
        ))
    }
}
