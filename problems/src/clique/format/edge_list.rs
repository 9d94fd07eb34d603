//! An edge on each line, between vertices with any numbers.
//!
//! No header marks this format, so the reader must refuse the other files that are lines of numbers.

use std::collections::HashMap;

use tremaux::{Input, InputError};

use super::{graph, is_comment, too_many_edges, unexpected};
use crate::clique::{Clique, MAX_EDGES, MAX_VERTICES};

/// Two vertices, a weight and a time.
const MOST_COLUMNS: usize = 4;
/// Names below this are looked up in a table, whose pages cost nothing until they are written.
const SMALL_NAMES: usize = 1 << 24;

#[inline]
fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|' | '(' | ')' | '[' | ']')
}

/// The number that `text` starts with, and the rest from the separator after it.
#[inline]
fn split_number(text: &str) -> Option<(i128, &str)> {
    let text = text.trim_start_matches(is_separator);
    let len = text.bytes().take_while(|&byte| byte.is_ascii_digit() || byte == b'-').count();
    let (digits, rest) = text.split_at(len);
    let rest = rest.strip_prefix(".0").unwrap_or(rest);
    let number = digits.parse::<u64>().map(i128::from).or_else(|_| digits.parse()).ok()?;
    rest.chars().next().is_none_or(is_separator).then_some((number, rest))
}

/// The two vertices on a line, and how many columns it has if it has nothing but numbers.
#[inline]
fn split_edge(line: &str) -> Option<([i128; 2], Option<usize>)> {
    let (one, between) = split_number(line)?;
    let (other, rest) = split_number(between)?;
    if rest.is_empty() {
        return Some(([one, other], Some(2)));
    }
    // Unless commas part the vertices, a comma in a weight is a decimal one.
    let has_commas = between.trim_start_matches('"').starts_with(',');
    let rest = rest.split(['#', '%']).next().unwrap_or_default();
    let words = rest.split(|c| is_separator(c) && (has_commas || c != ','));
    let is_number = |word: &str| word.starts_with(|c| matches!(c, '0'..='9' | '-' | '+' | '.'));
    let mut words = words.filter(|word| !word.is_empty());
    let columns = words.try_fold(2, |columns, word| is_number(word).then_some(columns + 1));
    Some(([one, other], columns.filter(|_| !rest.ends_with([',', ';']))))
}

pub(super) fn is_edge(line: &str) -> bool {
    split_edge(line).is_some()
}

/// Whether a line names columns, and has others before those of the vertices. A data frame's index
/// is such a column, without a name.
pub(super) fn is_misplaced_header(line: &str) -> bool {
    let line = line.to_ascii_lowercase().replace('"', "");
    let names: Vec<_> = line.split([',', ';', '\t']).map(str::trim).collect();
    let is_source = |name: &&str| ["source", "src", "from"].contains(name);
    names.len() > 2
        && (names[0].is_empty() && !names[2].is_empty()
            || names[1..names.len() - 1].iter().any(is_source))
}

/// Numbers the vertices from 0, in the order met.
struct Numbering {
    names: Vec<i128>,
    /// For each name, 1 more than its vertex, or 0.
    small: Vec<u32>,
    large: HashMap<i128, u32>,
}

impl Numbering {
    #[inline]
    fn vertex(&mut self, name: i128) -> u32 {
        let small = usize::try_from(name).ok().and_then(|name| self.small.get_mut(name));
        let known = small.unwrap_or_else(|| self.large.entry(name).or_default());
        if *known == 0 {
            self.names.push(name);
            *known = self.names.len() as u32;
        }
        *known - 1
    }
}

pub(super) fn read(input: &mut Input<'_>) -> Result<Clique, InputError> {
    let mut numbering =
        Numbering { names: Vec::new(), small: vec![0; SMALL_NAMES], large: HashMap::new() };
    let mut edges = Vec::new();
    let first_line = input.peek_line()?.unwrap_or_default().to_owned();
    let (place, mut usual_columns) = (input.error(""), None);
    while let Some(line) = input.peek_line()? {
        if let Some(([one, other], columns)) = split_edge(line) {
            // The first line may hold the sizes.
            if let Some(columns) = columns
                && (columns > MOST_COLUMNS
                    || !edges.is_empty() && *usual_columns.get_or_insert(columns) != columns)
            {
                return Err(input.error(
                    "each line of an edge list has the same two to four columns of numbers; \
                     adjacency lists, as in METIS files, and matrices are not read",
                ));
            }
            if edges.len() == MAX_EDGES {
                return Err(too_many_edges(input));
            }
            edges.push((numbering.vertex(one), numbering.vertex(other)));
            if numbering.names.len() > MAX_VERTICES {
                return Err(
                    input.error(format!("a graph may have {MAX_VERTICES} vertices at most"))
                );
            }
        } else if !line.chars().all(is_separator) && !is_comment(line) {
            return Err(unexpected(input, "an edge `U V` of two whole numbers"));
        }
        input.skip_line();
    }
    let names = numbering.names;
    if let Some(cause) = other_reading(&first_line, usual_columns, &edges, &names) {
        return Err(InputError { cause, ..place });
    }
    let graph = graph(names.len(), &edges);
    Ok(Clique { names, ..graph })
}

/// What else the file could be, if anything. `columns` is that of the lines after the first.
fn other_reading(
    first_line: &str,
    columns: Option<usize>,
    edges: &[(u32, u32)],
    names: &[i128],
) -> Option<String> {
    let ([one, other], first_columns) = split_edge(first_line)?;
    let (&first, rest) = edges.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let (first_columns, lines) = (first_columns?, rest.len() as i128);
    let columns = columns.unwrap_or(first_columns);
    if columns > 2 && columns == edges.len() && names.iter().all(|name| (0..=1).contains(name)) {
        return Some("this may be an edge list or an adjacency matrix, which is not read".into());
    }
    let counts_edges = |count: i128| count == lines || count.saturating_mul(2) == lines;
    let is_within =
        |most| rest.iter().all(|&(a, b)| names[a as usize].max(names[b as usize]) <= most);
    let is_size = if first_columns == 2 {
        // METIS has a line for each vertex below its counts.
        let counts_lists = one == lines && lines * columns as i128 == other.saturating_mul(2);
        (counts_edges(other) || counts_lists) && is_within(one)
    } else if one == other {
        // The size of a square matrix is harmless, as it reads as a loop.
        return None;
    } else {
        let third = first_line.split(is_separator).filter(|word| !word.is_empty()).nth(2);
        third.and_then(|word| word.parse().ok()).is_some_and(counts_edges)
            && is_within(one.max(other))
    };
    // Either way the graph is the same if the line is an edge that is listed again.
    let is_repeated =
        || one != other && (rest.contains(&first) || rest.contains(&(first.1, first.0)));
    (columns != first_columns || is_size && !is_repeated()).then(|| {
        format!(
            "{} may be an edge or the size of the graph; put `#` before a size, and move an edge \
             below the others",
            Input::quote(first_line)
        )
    })
}
