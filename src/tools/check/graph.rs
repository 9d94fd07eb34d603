//! Where states recur, no unpruned search ends, and the graph of the states takes its place.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::keys::shared_key;
use super::oracle::Oracle;
use super::report::{Fault, FaultKind};
use crate::model::key::Key;
use crate::model::problem::Objective;
use crate::tools::erased::{AnyNode, Snapshot};

/// How many moves in a row may lead to states that the graph does not know.
const KEYLESS_MOVES: usize = 4;
const MOST_OUTLOOK: usize = 4;
const SMALL_GRAPH_NODES: u64 = 5000;

/// The least cost from each key to a goal: in score where that is minimised, and otherwise in moves.
///
/// It trusts the key, but only as a guide: a solution counts once its moves have really been made.
pub(super) struct CostsToGoal(HashMap<Key, Option<i64>>);

pub(super) struct StateGraph<'a> {
    /// One for each vertex.
    pub states: Vec<Snapshot<'a>>,
    pub costs: CostsToGoal,
    /// The states that were compared with an earlier one of their key.
    pub key_pairs: u64,
}

fn cost(plain: Oracle<'_>, parent: &dyn AnyNode<'_>, child: &dyn AnyNode<'_>) -> i64 {
    match plain.catalog.objective {
        Objective::Minimize => child.score().saturating_sub(parent.score()),
        _ => 1,
    }
}

/// A digest of the keys and goals up to `depth` moves ahead. A key that leaves something out would fold
/// the graph up and hide its own fault, so states with one key are kept apart where this differs.
fn outlook(plain: Oracle<'_>, node: &dyn AnyNode<'_>, depth: usize) -> u64 {
    let children = if depth > 0 { plain.children(node) } else { Vec::new() };
    let digest = |child: &Snapshot<'_>| {
        FixedState::default().hash_one((
            child.key(),
            cost(plain, node, &**child),
            outlook(plain, &**child, depth - 1),
        ))
    };
    children.iter().map(digest).fold(u64::from(node.is_goal()), u64::wrapping_add)
}

/// The least cost from each vertex to a goal, by Dijkstra's algorithm from the goals backwards.
fn least_costs(states: &[Snapshot<'_>], parents: &[Vec<(usize, i64)>]) -> Vec<Option<i64>> {
    let goals = (0..states.len()).filter(|&vertex| states[vertex].is_goal());
    let mut queue: BinaryHeap<_> = goals.map(|goal| Reverse((0, goal))).collect();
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
    costs
}

impl<'a> StateGraph<'a> {
    /// `None` if there are too many states. A graph that is small may be folded, so it is looked at
    /// again, further ahead.
    pub fn explore(plain: Oracle<'_>, root: &dyn AnyNode<'a>) -> Result<Option<Self>, Box<Fault>> {
        let (mut depth, spent) = (1, plain.budget.spent.get());
        loop {
            let graph = Self::looking_ahead(plain, root, depth)?;
            if graph.is_none()
                || depth == MOST_OUTLOOK
                || plain.budget.spent.get() - spent > SMALL_GRAPH_NODES
            {
                return Ok(graph);
            }
            depth += 1;
        }
    }

    /// Each state without a key is a vertex of its own.
    fn looking_ahead(
        plain: Oracle<'_>,
        root: &dyn AnyNode<'a>,
        depth: usize,
    ) -> Result<Option<Self>, Box<Fault>> {
        let most = plain.budget.copies.min(plain.budget.per_search.get() as usize);
        let mut vertices = HashMap::from([((root.key(), outlook(plain, root, depth)), 0)]);
        let (mut states, mut parents) = (vec![root.snapshot()], vec![Vec::new()]);
        let (mut next, mut key_pairs) = (0, 0);
        while next < states.len() {
            if states.len() > most || plain.budget.is_spent() {
                return Ok(None);
            }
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
                    *vertices.entry((key, outlook(plain, &*child, depth))).or_insert(states.len())
                };
                key_pairs += u64::from(vertex < states.len());
                if vertex == states.len() {
                    states.push(child);
                    parents.push(Vec::new());
                }
                parents[vertex].push((next, cost));
            }
            next += 1;
        }
        let (costs, mut firsts) = (least_costs(&states, &parents), HashMap::new());
        for (vertex, state) in states.iter().enumerate() {
            let Some(key) = Some(state.key()).filter(|key| !key.words.is_empty()) else { continue };
            let first = *firsts.entry(key).or_insert(vertex);
            if costs[first] != costs[vertex] {
                let futures = [costs[first], costs[vertex]].map(|cost| match cost {
                    Some(cost) => format!("a solution at a further cost of {cost}"),
                    None => "no solution".into(),
                });
                return Err(shared_key([&*states[first], &**state], "", futures));
            }
        }
        let costs =
            CostsToGoal(firsts.into_iter().map(|(key, first)| (key, costs[first])).collect());
        Ok(Some(Self { states, costs, key_pairs }))
    }
}

impl CostsToGoal {
    /// The cost of the best solution below `node` and the child that leads to it, or 0 and none at a
    /// goal. It looks past children whose key is unknown as far as `depth`, and then gives up.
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
            let below = match self.0.get(&child.key()) {
                Some(&below) => below,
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
}
