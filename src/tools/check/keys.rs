//! Tests that states with one key have one future.

use std::collections::HashMap;

use super::oracle::{Horizon, Optimum, Oracle};
use super::report::{Fault, FaultKind};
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
    ) -> Result<(), Box<Fault>> {
        let key = node.key();
        if key.words.is_empty() {
            return Ok(());
        }
        let pairs = pairs.get_or_insert(0);
        let Some((first, known)) = self.0.get_mut(&key) else {
            if self.0.len() < plain.budget.copies {
                self.0.insert(key, (node.snapshot(), None));
            } else {
                plain.budget.cut_short.set(true);
            }
            return Ok(());
        };
        let nodes = [&**first, node];
        // Only what is within the horizon of both states can be compared.
        let moves_left =
            plain.horizon.depth.map(|depth| depth.saturating_sub(first.depth().max(node.depth())));
        let oracles = nodes.map(|node| {
            let depth = moves_left.map(|left| node.depth() + left);
            Oracle { horizon: Horizon { depth, ..plain.horizon }, ..plain }
        });
        let optimum = |side: usize| Some(oracles[side].optimum(nodes[side], ANY_VALUE, None)?.0);
        *known = known.filter(|_| moves_left.is_none()).or_else(|| optimum(0));
        let Some(optima) = known.and_then(|known| Some([known, optimum(1)?])) else {
            return Ok(());
        };
        *pairs += 1;

        let values = nodes.map(|node| i128::from(plain.value(node)));
        let least_gain = i128::from(plain.horizon.target) - values[0].min(values[1]);
        let futures = [0, 1].map(|side| {
            optima[side]
                .map(|(best, count)| (i128::from(best) - values[side], count))
                .filter(|&(gain, _)| gain >= least_gain)
        });
        if futures[0] == futures[1] {
            return Ok(());
        }
        let objective = plain.catalog.objective;
        let [below_first, below_second] = futures.map(|future| match future {
            None => "no solution".into(),
            Some((gain, count)) if objective.is_scored() => {
                format!("{count} best, each adding {} to the score", objective.orient(gain as i64))
            }
            Some((_, count)) => plural(count, "solution"),
        });
        let within = moves_left
            .map(|left| format!(", within {}", plural(left as u64, "move")))
            .unwrap_or_default();
        let mut fault = shared_key(nodes, &within, [below_first, below_second]);
        let richer = usize::from(futures[1] > futures[0]);
        let found =
            optima[richer].and_then(|(best, _)| oracles[richer].any(nodes[richer], best)?);
        fault.solution = found.map(|found| found.text);
        Err(fault)
    }
}

pub(super) fn shared_key<'a>(
    nodes: [&dyn AnyNode<'a>; 2],
    within: &str,
    [first, second]: [String; 2],
) -> Box<Fault> {
    let detail = format!(
        "Below the first of these states{within}: {first}. Below the second: {second}. The key leaves out something that `moves`, `goal` or `score` reads."
    );
    Fault::new(FaultKind::SharedKey, detail).at(nodes[0]).at(nodes[1])
}
