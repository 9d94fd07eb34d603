//! Collecting the edges of a graph whose vertices have any names.

use foldhash::{HashMap, HashMapExt};
use tremaux::Input;

use super::cells::whole_number;
use super::{graph, too_many_edges};
use crate::clique::name::Name;
use crate::clique::{Clique, MAX_EDGES, MAX_VERTICES};

/// Numbers below this are looked up in a table, whose pages cost nothing until they are written.
const SMALL_NUMBERS: usize = 1 << 24;

/// Vertices are numbered from 0, in the order met. Errors are causes without a place.
pub(super) struct Builder {
    pub names: Vec<Name>,
    pub edges: Vec<(u32, u32)>,
    /// For each name, 1 more than its vertex, or 0.
    by_small_number: Vec<u32>,
    by_large_number: HashMap<i128, u32>,
    by_text: HashMap<Box<str>, u32>,
}

impl Builder {
    pub fn new() -> Self {
        Self {
            names: Vec::new(),
            edges: Vec::new(),
            by_small_number: vec![0; SMALL_NUMBERS],
            by_large_number: HashMap::new(),
            by_text: HashMap::new(),
        }
    }

    /// The vertex that a cell names, if that has been met.
    #[inline]
    pub fn find(&self, cell: &str) -> Option<u32> {
        let known = match whole_number(cell) {
            Some(number) => match small(number) {
                Some(index) => self.by_small_number.get(index),
                None => self.by_large_number.get(&number),
            },
            None => self.by_text.get(cell),
        };
        known?.checked_sub(1)
    }

    /// The vertex that a cell names.
    #[inline]
    pub fn vertex(&mut self, cell: &str) -> Result<u32, String> {
        self.find(cell).map_or_else(|| self.add_vertex(cell), Ok)
    }

    fn add_vertex(&mut self, cell: &str) -> Result<u32, String> {
        if self.names.len() == MAX_VERTICES {
            return Err(format!("a graph may have {MAX_VERTICES} vertices at most"));
        }
        // Two such names could not be told apart.
        if cell.contains(char::REPLACEMENT_CHARACTER) {
            let name = Input::quote(cell);
            return Err(format!("the name {name} is not UTF-8; save the file in that encoding"));
        }
        let count = self.names.len() as u32 + 1;
        if let Some(number) = whole_number(cell) {
            match small(number) {
                Some(index) => self.by_small_number[index] = count,
                None => _ = self.by_large_number.insert(number, count),
            }
            self.names.push(Name::Number(number));
        } else {
            self.by_text.insert(cell.into(), count);
            self.names.push(Name::Text(cell.into()));
        }
        Ok(count - 1)
    }

    #[inline]
    pub fn join(&mut self, one: &str, other: &str) -> Result<(), String> {
        if self.edges.len() == MAX_EDGES {
            return Err(too_many_edges());
        }
        let edge = (self.vertex(one)?, self.vertex(other)?);
        self.edges.push(edge);
        Ok(())
    }

    /// Whether any vertex is named by something other than a whole number.
    pub fn has_texts(&self) -> bool {
        !self.by_text.is_empty()
    }

    /// Whether the first edge shares a vertex with any other.
    pub fn is_first_edge_connected(&self) -> bool {
        let Some((&(one, other), rest)) = self.edges.split_first() else { return false };
        rest.iter().any(|edge| [edge.0, edge.1].iter().any(|&end| end == one || end == other))
    }

    pub fn finish(self) -> Clique {
        let graph = graph(self.names.len(), &self.edges);
        Clique { names: self.names, ..graph }
    }
}

#[inline]
fn small(number: i128) -> Option<usize> {
    usize::try_from(number).ok().filter(|&index| index < SMALL_NUMBERS)
}
