//! The pairs of states of which a key's resources say that one is no worse than the other.

use std::collections::HashMap;

use super::fault::{Fault, FaultKind};
use crate::model::key::Key;
use crate::tools::erased::AnyNode;

/// A state is paired with no more than this many of those before it.
const MOST_RIVALS: usize = 64;

/// For each key without its resources, the numbers of the states that have it, with their resources.
#[derive(Default)]
pub(super) struct Rivals(HashMap<Key, Vec<(usize, Vec<i64>)>>);

fn is_no_worse(own: &[i64], other: &[i64]) -> bool {
    own.len() == other.len() && own.iter().zip(other).all(|(own, other)| own <= other)
}

impl Rivals {
    /// Takes in the first state with this key. Gives the pairs that it is in, the better state first.
    pub fn add(&mut self, state: usize, key: &Key) -> Vec<[usize; 2]> {
        if key.resources.is_empty() {
            return Vec::new();
        }
        let mut rest = key.clone();
        let own = std::mem::take(&mut rest.resources);
        let rivals = self.0.entry(rest).or_default();
        let mut pairs = Vec::new();
        for (rival, resources) in rivals.iter().rev().take(MOST_RIVALS) {
            if is_no_worse(&own, resources) {
                pairs.push([state, *rival]);
            } else if is_no_worse(resources, &own) {
                pairs.push([*rival, state]);
            }
        }
        rivals.push((state, own));
        pairs
    }
}

/// The first of the `nodes` is said to be the better, and `futures` say that it is not.
pub(super) fn false_dominance<'a>(nodes: [&dyn AnyNode<'a>; 2], futures: &str) -> Box<Fault> {
    let detail = format!(
        "By `less_is_better` and `more_is_better`, the first of these states is no worse than the \
         second. {futures} Turn a resource round, or make it a plain part of the key with `add`."
    );
    Fault::new(FaultKind::FalseDominance, detail).at(nodes[0]).at(nodes[1])
}
