//! Tests that states with one key have one future.

use std::collections::HashMap;

use super::fault::{Checked, Fault, FaultKind};
use super::oracle::{Horizon, Optimum, Oracle, Reach};
use crate::model::key::Key;
use crate::model::problem::ANY_VALUE;
use crate::tools::erased::{AnyNode, Snapshot};
use crate::tools::figures::plural;

/// The first state seen with each key, and its optimum once that is known.
#[derive(Default)]
pub(super) struct KeyTest<'a>(HashMap<Key, (Snapshot<'a>, Option<Optimum>)>);

impl<'a> KeyTest<'a> {
    /// Compares `node` with the first state that had its key, and counts that in `pairs`.
    pub fn test(
        &mut self,
        plain: Oracle<'_>,
        node: &dyn AnyNode<'a>,
        pairs: &mut Option<u64>,
    ) -> Checked {
        let Some(key) = node.key() else { return Ok(()) };
        let pairs = pairs.get_or_insert(0);
        let Some((first, known)) = self.0.get_mut(&key) else {
            if self.0.len() < plain.budget.copies {
                self.0.insert(key, (node.snapshot(), None));
            } else {
                plain.budget.cut_short.set(true);
            }
            return Ok(());
        };
        let pair = Pair::new(plain, [&**first, node]);
        // Under a limit on depth, what lies below the first depends on the depth of the second.
        if known.is_none() || pair.moves_left.is_some() {
            *known = pair.optimum(0);
        }
        let Some(first_optimum) = *known else { return Ok(()) };
        let Some(second_optimum) = pair.optimum(1) else { return Ok(()) };
        *pairs += 1;
        pair.compare([first_optimum, second_optimum])
    }
}

/// Two states whose futures are compared, as far as the horizon lets both be seen.
struct Pair<'p, 'a> {
    plain: Oracle<'p>,
    nodes: [&'p dyn AnyNode<'a>; 2],
    moves_left: Option<usize>,
}

impl<'p, 'a> Pair<'p, 'a> {
    fn new(plain: Oracle<'p>, nodes: [&'p dyn AnyNode<'a>; 2]) -> Self {
        let deeper = nodes[0].depth().max(nodes[1].depth());
        let moves_left = plain.horizon.depth.map(|depth| depth.saturating_sub(deeper));
        Self { plain, nodes, moves_left }
    }

    fn oracle(&self, side: usize) -> Oracle<'p> {
        let depth = self.moves_left.map(|left| self.nodes[side].depth() + left);
        Oracle { horizon: Horizon { depth, ..self.plain.horizon }, ..self.plain }
    }

    fn optimum(&self, side: usize) -> Option<Optimum> {
        let (optimum, reach) = self.oracle(side).optimum(self.nodes[side], ANY_VALUE);
        (reach != Reach::CutShort).then_some(optimum)
    }

    fn compare(&self, optima: [Optimum; 2]) -> Checked {
        let values = self.nodes.map(|node| i128::from(self.plain.value(node)));
        let least_gain = i128::from(self.plain.horizon.target) - values[0].min(values[1]);
        let futures = [0, 1].map(|side| {
            let future = optima[side].map(|(best, count)| (i128::from(best) - values[side], count));
            future.filter(|&(gain, _)| gain >= least_gain)
        });
        if futures[0] == futures[1] {
            return Ok(());
        }
        let objective = self.plain.catalog.objective;
        let texts = futures.map(|future| match future {
            None => "no solution".into(),
            Some((gain, count)) if objective.is_scored() => {
                format!("{count} best, each adding {} to the score", objective.orient(gain as i64))
            }
            Some((_, count)) => plural(count, "solution"),
        });
        let within =
            self.moves_left.map(|left| format!(", within {}", plural(left as u64, "move")));
        let mut fault = shared_key(self.nodes, &within.unwrap_or_default(), texts);
        let richer = usize::from(futures[1] > futures[0]);
        let found = optima[richer]
            .and_then(|(best, _)| self.oracle(richer).any(self.nodes[richer], best)?);
        fault.solution = found.map(|found| found.text);
        Err(fault)
    }
}

pub(super) fn shared_key<'a>(
    nodes: [&dyn AnyNode<'a>; 2],
    within: &str,
    [first, second]: [String; 2],
) -> Box<Fault> {
    let mut detail = format!(
        "Below the first of these states{within}: {first}. Below the second: {second}. The key leaves out something that `moves`, `goal` or `score` reads."
    );
    if nodes[0].score() != nodes[1].score() {
        detail += " If that is a limit on the score, take it out and use `Search::within`.";
    }
    Fault::new(FaultKind::SharedKey, detail).at(nodes[0]).at(nodes[1])
}
