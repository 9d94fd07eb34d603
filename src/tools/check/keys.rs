//! Tests that states with one key have one future, and that better resources give no worse a future.

use std::cell::OnceCell;

use indexmap::IndexMap;

use super::dominance::{Rivals, false_dominance};
use super::fault::{Checked, Fault, FaultKind};
use super::oracle::{Horizon, Optimum, Oracle, Reach};
use super::report::Report;
use crate::model::key::Key;
use crate::model::problem::ANY_VALUE;
use crate::tools::erased::{AnyNode, Snapshot};
use crate::tools::figures::plural;

/// The first state seen with a key.
struct First<'a> {
    node: Snapshot<'a>,
    /// Once it is known, unless it depends on the state that it is compared with.
    optimum: OnceCell<Optimum>,
}

#[derive(Default)]
pub(super) struct KeyTest<'a> {
    firsts: IndexMap<Key, First<'a>>,
    /// By their places in `firsts`.
    rivals: Rivals,
}

impl<'a> KeyTest<'a> {
    /// Compares `node` with the first state that had its key, or else with its rivals.
    pub fn test(
        &mut self,
        plain: Oracle<'_>,
        node: &dyn AnyNode<'a>,
        report: &mut Report,
    ) -> Checked {
        let Some(key) = node.key() else { return Ok(()) };
        let key_pairs = report.key_pairs.get_or_insert(0);
        if let Some(first) = self.firsts.get(&key) {
            let pair = Pair::new(plain, [&*first.node, node]);
            if let Some(optima) = pair.optima([&first.optimum, &OnceCell::new()]) {
                *key_pairs += 1;
                pair.test_equal(optima)?;
            }
            return Ok(());
        }
        if self.firsts.len() >= plain.budget.copies {
            plain.budget.cut_short.set(true);
            return Ok(());
        }
        if !key.resources.is_empty() {
            report.dominance_pairs.get_or_insert(0);
        }
        let rivals = self.rivals.add(self.firsts.len(), &key);
        self.firsts.insert(key, First { node: node.snapshot(), optimum: OnceCell::new() });
        for places in rivals {
            let [better, worse] = places.map(|place| &self.firsts[place]);
            let pair = Pair::new(plain, [&*better.node, &*worse.node]);
            if let Some(optima) = pair.optima([&better.optimum, &worse.optimum]) {
                *report.dominance_pairs.get_or_insert(0) += 1;
                pair.test_no_worse(optima)?;
            }
        }
        Ok(())
    }
}

/// The best gain below a state, and how many solutions have it.
type Future = Option<(i128, u64)>;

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

    /// `None` if a search was cut short.
    fn optima(&self, known: [&OnceCell<Optimum>; 2]) -> Option<[Optimum; 2]> {
        let optimum = |side: usize| {
            if let Some(&known) = known[side].get() {
                return Some(known);
            }
            let (optimum, reach) = self.oracle(side).optimum(self.nodes[side], ANY_VALUE);
            if reach == Reach::CutShort {
                return None;
            }
            if self.moves_left.is_none() {
                known[side].get_or_init(|| optimum);
            }
            Some(optimum)
        };
        Some([optimum(0)?, optimum(1)?])
    }

    fn futures(&self, optima: [Optimum; 2]) -> [Future; 2] {
        let values = self.nodes.map(|node| i128::from(self.plain.value(node)));
        let least_gain = i128::from(self.plain.horizon.target) - values[0].min(values[1]);
        [0, 1].map(|side| {
            let future = optima[side].map(|(best, count)| (i128::from(best) - values[side], count));
            future.filter(|&(gain, _)| gain >= least_gain)
        })
    }

    fn test_equal(&self, optima: [Optimum; 2]) -> Checked {
        let futures = self.futures(optima);
        if futures[0] == futures[1] {
            return Ok(());
        }
        let mut fault = shared_key(self.nodes, &self.in_words(futures));
        fault.solution = self.best_solution(usize::from(futures[1] > futures[0]), optima);
        Err(fault)
    }

    fn test_no_worse(&self, optima: [Optimum; 2]) -> Checked {
        let futures = self.futures(optima);
        let [first_gain, second_gain] = futures.map(|future| future.map(|(gain, _)| gain));
        if first_gain >= second_gain {
            return Ok(());
        }
        let mut fault = false_dominance(self.nodes, &self.in_words(futures));
        fault.solution = self.best_solution(1, optima);
        Err(fault)
    }

    fn best_solution(&self, side: usize, optima: [Optimum; 2]) -> Option<String> {
        let (best, _) = optima[side]?;
        Some(self.oracle(side).any(self.nodes[side], best)??.text)
    }

    fn in_words(&self, futures: [Future; 2]) -> String {
        let objective = self.plain.catalog.objective;
        let [first, second] = futures.map(|future| match future {
            None => "no solution".into(),
            Some((gain, count)) if objective.is_scored() => {
                format!("{count} best, each adding {} to the score", objective.orient(gain as i64))
            }
            Some((_, count)) => plural(count, "solution"),
        });
        let within =
            self.moves_left.map(|left| format!(", within {}", plural(left as u64, "move")));
        let within = within.unwrap_or_default();
        format!("Below the first of these states{within}: {first}. Below the second: {second}.")
    }
}

pub(super) fn shared_key<'a>(nodes: [&dyn AnyNode<'a>; 2], futures: &str) -> Box<Fault> {
    let mut detail =
        format!("{futures} The key leaves out something that `moves`, `goal` or `score` reads.");
    if nodes[0].score() != nodes[1].score() {
        detail += " If that is a limit on the score, take it out and use `Search::within`.";
    }
    Fault::new(FaultKind::SharedKey, detail).at(nodes[0]).at(nodes[1])
}
