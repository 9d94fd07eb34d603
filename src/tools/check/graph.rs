//! Where states recur, no unpruned search ends, and the graph of the states takes its place.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::oracle::Oracle;
use super::report::{Fault, FaultKind};
use crate::model::key::Key;
use crate::model::problem::Objective;
use crate::tools::erased::{AnyNode, Snapshot};

/// How many moves in a row may lead to states that the graph does not know.
const KEYLESS_MOVES: usize = 4;

/// The least cost from each key to a goal: in score where that is minimised, and otherwise in moves.
///
/// It trusts the key, but only as a guide: a solution counts once its moves have really been made.
pub(super) struct StateGraph {
    vertices: HashMap<Key, usize>,
    costs: Vec<Option<i64>>,
}

/// The graph with one state for each vertex.
pub(super) type Reachable<'a> = (StateGraph, Vec<Snapshot<'a>>);

fn cost(plain: Oracle<'_>, parent: &dyn AnyNode<'_>, child: &dyn AnyNode<'_>) -> i64 {
    match plain.catalog.objective {
        Objective::Minimize => child.score().saturating_sub(parent.score()),
        _ => 1,
    }
}

impl StateGraph {
    /// `None` if there are too many states. Each state without a key is a vertex of its own.
    pub fn explore<'a>(
        plain: Oracle<'_>,
        root: &dyn AnyNode<'a>,
    ) -> Result<Option<Reachable<'a>>, Box<Fault>> {
        let most = plain.budget.copies.min(plain.budget.per_search.get() as usize);
        let mut vertices = HashMap::from([(root.key(), 0)]);
        let (mut states, mut parents) = (vec![root.snapshot()], vec![Vec::new()]);
        let (mut queue, mut next) = (BinaryHeap::new(), 0);
        while next < states.len() {
            if states.len() > most || plain.budget.is_spent() {
                return Ok(None);
            }
            queue.extend(states[next].is_goal().then_some(Reverse((0, next))));
            for child in plain.children(&*states[next]) {
                let (key, cost) = (child.key(), cost(plain, &*states[next], &*child));
                if cost <= 0 {
                    let detail = "With `UNBOUNDED` and `Minimize`, each move must raise the score, and this one does not.";
                    return Err(Fault::new(FaultKind::Endless, detail)
                        .at(&*states[next])
                        .at(&*child));
                }
                let vertex = if key.words.is_empty() {
                    states.len()
                } else {
                    *vertices.entry(key).or_insert(states.len())
                };
                if vertex == states.len() {
                    states.push(child);
                    parents.push(Vec::new());
                }
                parents[vertex].push((next, cost));
            }
            next += 1;
        }
        // Dijkstra's algorithm, backwards from the goals.
        let mut costs = vec![None; states.len()];
        while let Some(Reverse((cost, vertex))) = queue.pop() {
            if costs[vertex].is_none() {
                costs[vertex] = Some(cost);
                queue.extend(
                    parents[vertex]
                        .iter()
                        .map(|&(parent, more)| Reverse((more.saturating_add(cost), parent))),
                );
            }
        }
        vertices.retain(|key, _| !key.words.is_empty());
        Ok(Some((Self { vertices, costs }, states)))
    }

    /// The cost of the best solution below `node`, if there is one. `None` if its key is unknown.
    pub fn cost_below(&self, node: &dyn AnyNode<'_>) -> Option<Option<i64>> {
        self.vertices.get(&node.key()).map(|&vertex| self.costs[vertex])
    }

    /// The same by way of its children, with the best of them; or 0 and none at a goal. It looks
    /// past those that have no key, as far as `depth`.
    fn best_step<'a>(
        &self,
        plain: Oracle<'_>,
        node: &dyn AnyNode<'a>,
        depth: usize,
    ) -> Option<Option<(i64, Option<Snapshot<'a>>)>> {
        if node.is_goal() {
            return Some(Some((0, None)));
        }
        let mut best = None;
        for child in plain.children(node) {
            let below = match self.cost_below(&*child) {
                Some(below) => below,
                None => {
                    self.best_step(plain, &*child, depth.checked_sub(1)?)?.map(|(cost, _)| cost)
                }
            };
            let total = below.map(|below| below.saturating_add(cost(plain, node, &*child)));
            if let Some(total) =
                total.filter(|total| best.as_ref().is_none_or(|(least, _)| total < least))
            {
                best = Some((total, Some(child)));
            }
        }
        Some(best)
    }

    /// A best solution below `start`, if it is worth `target`. `None` if the graph cannot tell.
    pub fn solution<'a>(
        &self,
        plain: Oracle<'_>,
        start: &dyn AnyNode<'a>,
        target: i64,
    ) -> Option<Option<Snapshot<'a>>> {
        let Some((mut left, mut next)) = self.best_step(plain, start, KEYLESS_MOVES)? else {
            return Some(None);
        };
        if plain.catalog.objective == Objective::Minimize
            && plain.value(start).saturating_sub(left) < target
        {
            return Some(None);
        }
        let mut node = start.snapshot();
        while let Some(child) = next {
            (left, next) =
                self.best_step(plain, &*child, KEYLESS_MOVES)?.filter(|step| step.0 < left)?;
            node = child;
        }
        Some(Some(node).filter(|goal| plain.value(&**goal) >= target))
    }

    /// Each way to a key must leave the same cost to a goal as the first did. Gives the pairs compared.
    pub fn test_keys(&self, plain: Oracle<'_>, states: &[Snapshot<'_>]) -> Result<u64, Box<Fault>> {
        let mut pairs = 0;
        for child in states
            .iter()
            .take_while(|_| !plain.budget.is_spent())
            .flat_map(|state| plain.children(&**state))
        {
            let Some(&vertex) = self.vertices.get(&child.key()) else { continue };
            let Some(step) = self.best_step(plain, &*child, KEYLESS_MOVES) else { continue };
            let costs = [self.costs[vertex], step.map(|(cost, _)| cost)];
            pairs += 1;
            if costs[0] != costs[1] {
                let [first, second] = costs.map(|cost| match cost {
                    Some(cost) => format!("a solution at a further cost of {cost}"),
                    None => "no solution".into(),
                });
                return Err(super::keys::shared_key(
                    [&*states[vertex], &*child],
                    "",
                    [first, second],
                ));
            }
        }
        Ok(pairs - (self.vertices.len() as u64).saturating_sub(1).min(pairs))
    }
}
