//! Where states recur, no unpruned search ends, and the graph of the states takes its place.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::dominance::{Rivals, false_dominance};
use super::fault::{Checked, Fault, FaultKind};
use super::keys::shared_key;
use super::oracle::Oracle;
use crate::model::key::Key;
use crate::model::problem::Objective;
use crate::tools::erased::{AnyNode, Snapshot};

/// How many moves in a row may lead to states that the graph does not know.
const KEYLESS_MOVES: usize = 4;
const MOST_OUTLOOK: usize = 4;
const SMALL_GRAPH_NODES: u64 = 5000;
/// An instance has one graph and many walks, so the graph may hold this many times the copies.
const COPIES_PER_WALK: usize = 8;

/// The states that can be reached from the root, or as many of them as the budget allows.
pub(super) struct StateGraph<'a> {
    /// One for each vertex.
    pub states: Vec<Snapshot<'a>>,
    /// For each vertex, those that have a move to it, with that move's cost.
    parents: Vec<Vec<(usize, i64)>>,
    pub is_whole: bool,
    /// The states that were compared with an earlier one of their key.
    pub key_pairs: u64,
}

/// In score where that is minimised, and otherwise in moves.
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
        let ahead = outlook(plain, &**child, depth - 1);
        let seen = (child.key(), cost(plain, node, &**child), ahead);
        foldhash::quality::FixedState::default().hash_one(seen)
    };
    children.iter().map(digest).fold(u64::from(node.is_goal()), u64::wrapping_add)
}

impl<'a> StateGraph<'a> {
    /// A graph that is small may be folded, so it is looked at again, further ahead.
    pub fn explore(plain: Oracle<'_>, root: &dyn AnyNode<'a>) -> Checked<Self> {
        let spent_before = plain.budget.spent.get();
        let mut depth = 1;
        loop {
            let graph = Self::looking_ahead(plain, root, depth)?;
            let is_small = plain.budget.spent.get() - spent_before <= SMALL_GRAPH_NODES;
            if !graph.is_whole || !is_small || depth == MOST_OUTLOOK {
                return Ok(graph);
            }
            graph.costs_to_goal()?;
            depth += 1;
        }
    }

    /// Each state without a key is a vertex of its own.
    fn looking_ahead(plain: Oracle<'_>, root: &dyn AnyNode<'a>, depth: usize) -> Checked<Self> {
        let budget = plain.budget;
        let most = (budget.copies * COPIES_PER_WALK).min(budget.per_search.get() as usize);
        let mut vertices = HashMap::with_hasher(FixedState::default());
        vertices.extend(root.key().map(|key| ((key, outlook(plain, root, depth)), 0)));
        let mut states = vec![root.snapshot()];
        let mut parents = vec![Vec::new()];
        let mut key_pairs = 0;
        let mut next = 0;
        while next < states.len() && states.len() <= most && !budget.is_spent() {
            for child in plain.children(&*states[next]) {
                let cost = cost(plain, &*states[next], &*child);
                if cost <= 0 {
                    let detail = "With `UNBOUNDED` and `Minimize`, each move must raise the score, and this one does not.";
                    let fault = Fault::new(FaultKind::Endless, detail);
                    return Err(fault.at(&*states[next]).at(&*child));
                }
                let new = states.len();
                let vertex = child.key().map_or(new, |key| {
                    *vertices.entry((key, outlook(plain, &*child, depth))).or_insert(new)
                });
                if vertex == new {
                    states.push(child);
                    parents.push(Vec::new());
                } else {
                    key_pairs += 1;
                }
                parents[vertex].push((next, cost));
            }
            next += 1;
        }
        Ok(Self { is_whole: next == states.len(), states, parents, key_pairs })
    }

    pub fn has_goal(&self) -> bool {
        self.states.iter().any(|state| state.is_goal())
    }

    /// Whether some moves lead back to the key that they started from. Vertices without children are
    /// taken away again and again, and only those that lead to a cycle are left.
    pub fn has_cycle(&self) -> bool {
        let mut children = vec![0usize; self.states.len()];
        for &(parent, _) in self.parents.iter().flatten() {
            children[parent] += 1;
        }
        let mut childless: Vec<_> =
            (0..children.len()).filter(|&vertex| children[vertex] == 0).collect();
        while let Some(vertex) = childless.pop() {
            for &(parent, _) in &self.parents[vertex] {
                children[parent] -= 1;
                if children[parent] == 0 {
                    childless.push(parent);
                }
            }
        }
        children.iter().any(|&left| left > 0)
    }

    /// The least cost from each vertex to a goal, by Dijkstra's algorithm from the goals backwards.
    fn least_costs(&self) -> Vec<Option<i64>> {
        let goals = (0..self.states.len()).filter(|&vertex| self.states[vertex].is_goal());
        let mut queue: BinaryHeap<_> = goals.map(|goal| Reverse((0i64, goal))).collect();
        let mut costs = vec![None; self.states.len()];
        while let Some(Reverse((cost, vertex))) = queue.pop() {
            if costs[vertex].is_none() {
                costs[vertex] = Some(cost);
                for &(parent, more) in &self.parents[vertex] {
                    queue.push(Reverse((cost.saturating_add(more), parent)));
                }
            }
        }
        costs
    }

    /// The graph must be whole. It is a fault if two states with one key have different costs, or if
    /// the one with better resources has the higher.
    pub fn costs_to_goal(&self) -> Checked<CostsToGoal> {
        let costs = self.least_costs();
        let nodes = |pair: [usize; 2]| pair.map(|vertex| &*self.states[vertex]);
        let in_words = |pair: [usize; 2]| {
            let [first, second] = pair.map(|vertex| match costs[vertex] {
                Some(cost) => format!("a solution at a further cost of {cost}"),
                None => "no solution".into(),
            });
            format!("Below the first of these states: {first}. Below the second: {second}.")
        };
        let mut firsts = HashMap::with_hasher(FixedState::default());
        let mut rivals = Rivals::default();
        for (vertex, state) in self.states.iter().enumerate() {
            let Some(key) = state.key() else { continue };
            if let Some(&first) = firsts.get(&key) {
                if costs[first] != costs[vertex] {
                    return Err(shared_key(nodes([first, vertex]), &in_words([first, vertex])));
                }
                continue;
            }
            for pair in rivals.add(vertex, &key) {
                let [better, worse] = pair.map(|vertex| costs[vertex].unwrap_or(i64::MAX));
                if better > worse {
                    return Err(false_dominance(nodes(pair), &in_words(pair)));
                }
            }
            firsts.insert(key, vertex);
        }
        Ok(CostsToGoal(firsts.into_iter().map(|(key, first)| (key, costs[first])).collect()))
    }
}

/// The least cost from each key to a goal.
///
/// It trusts the key, but only as a guide: a solution counts once its moves have really been made.
pub(super) struct CostsToGoal(HashMap<Key, Option<i64>, FixedState>);

/// The first step of a best way to a goal.
struct Way<'a> {
    cost: i64,
    /// `None` at a goal.
    next: Option<Snapshot<'a>>,
}

impl CostsToGoal {
    /// A best way from `node`, if there is any. It looks past children whose key is unknown as far as
    /// `depth`, and then gives `None`.
    fn best_way<'a>(
        &self,
        plain: Oracle<'_>,
        node: &dyn AnyNode<'a>,
        depth: usize,
    ) -> Option<Option<Way<'a>>> {
        if node.is_goal() {
            return Some(Some(Way { cost: 0, next: None }));
        }
        let mut best: Option<Way<'a>> = None;
        for child in plain.children(node) {
            let below = match child.key().and_then(|key| self.0.get(&key)) {
                Some(&below) => below,
                None => self.best_way(plain, &*child, depth.checked_sub(1)?)?.map(|way| way.cost),
            };
            let Some(below) = below else { continue };
            let total = below.saturating_add(cost(plain, node, &*child));
            if best.as_ref().is_none_or(|best| total < best.cost) {
                best = Some(Way { cost: total, next: Some(child) });
            }
        }
        Some(best)
    }

    /// The value of the best solution below `node` where costs are scores, and otherwise 0 if there is
    /// one. `None` if the graph cannot tell. It takes no walk to that solution.
    pub fn best_value(&self, plain: Oracle<'_>, node: &dyn AnyNode<'_>) -> Option<Option<i64>> {
        let way = self.best_way(plain, node, KEYLESS_MOVES)?;
        Some(way.map(|way| match plain.catalog.objective {
            Objective::Minimize => plain.value(node).saturating_sub(way.cost),
            _ => 0,
        }))
    }

    /// A best solution below `start`, if it is worth `target`. `None` if the graph cannot tell.
    pub fn solution<'a>(
        &self,
        plain: Oracle<'_>,
        start: &dyn AnyNode<'a>,
        target: i64,
    ) -> Option<Option<Snapshot<'a>>> {
        let Some(mut way) = self.best_way(plain, start, KEYLESS_MOVES)? else { return Some(None) };
        let has_costs = plain.catalog.objective == Objective::Minimize;
        if has_costs && plain.value(start).saturating_sub(way.cost) < target {
            return Some(None);
        }
        let mut node = start.snapshot();
        while let Some(child) = way.next {
            way = self
                .best_way(plain, &*child, KEYLESS_MOVES)?
                .filter(|rest| rest.cost < way.cost)?;
            node = child;
        }
        Some(Some(node).filter(|goal| plain.value(&**goal) >= target))
    }
}
