//! What searching part of a tree has shown.

use std::collections::BTreeMap;

use crate::model::count::Count;
use crate::model::out_of_line::{OutOfLine, drop_out_of_line};
use crate::model::problem::NO_VALUE;

pub(crate) type Classes = BTreeMap<i64, Count>;

drop_out_of_line!(Classes);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub nodes: u64,
    pub count: Count,
    /// The highest value that was passed over as not good enough.
    pub upper_bound: i64,
    /// Whether the pass's limit left anything out.
    pub cut_short: bool,
    /// The count for each value, where that was asked for.
    pub by_value: Option<OutOfLine<Classes>>,
}

impl Default for Tally {
    #[inline]
    fn default() -> Self {
        let count = Count::default();
        Self { nodes: 0, count, upper_bound: NO_VALUE, cut_short: false, by_value: None }
    }
}

impl Tally {
    #[inline]
    pub fn absorb(&mut self, other: &Self) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.count += &other.count;
        self.upper_bound = self.upper_bound.max(other.upper_bound);
        self.cut_short |= other.cut_short;
        if other.by_value.is_some() {
            other.classes().for_each(|(value, count)| self.add_class(value, count));
        }
    }

    pub fn add_class(&mut self, value: i64, count: &Count) {
        *self.by_value.get_or_insert_default().entry(value).or_default() += count;
    }

    /// Each value with its count, lowest first.
    pub fn classes(&self) -> impl Iterator<Item = (i64, &Count)> {
        self.by_value
            .iter()
            .flat_map(|classes| classes.iter().map(|(&value, count)| (value, count)))
    }
}
