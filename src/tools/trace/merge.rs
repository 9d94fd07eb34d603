//! Laying two recorded trees over each other, and finding where the searches part.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::Record;
use super::recorder::{Kept, MEMO_BIT, Outcome};
use super::tree::Tree;

/// A node's index in each tree that has it.
pub(super) type Pair = [Option<usize>; 2];

#[derive(Default, Serialize)]
pub(super) struct Merged {
    /// Parents first, each with the search that alone entered it, if that is known.
    pub rows: Vec<(Pair, Option<usize>)>,
    /// Their differences add up to that of the two searches.
    partings: Vec<Parting>,
}

/// A row that both searches entered, the nodes that each spent on children of it that the other
/// lacks, why they differ, and whether that is certain or a sum over folded nodes.
#[derive(Serialize)]
struct Parting(usize, [u64; 2], String, bool);

/// What the children of a node are matched by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'a> {
    Move(&'a str),
    /// Counted from the last pass, which gives the answer.
    Pass(u64),
    Lump,
}

fn passes(tree: &Tree) -> u64 {
    tree.children(0).map(|root| tree.nodes[root].kept.lumped).sum()
}

fn named_children(tree: &Tree, parent: usize) -> Vec<(usize, Name<'_>)> {
    let mut passes_left = if parent == 0 { passes(tree) } else { 0 };
    let name = |child: usize| {
        let Kept { outcome, lumped, .. } = tree.nodes[child].kept;
        passes_left = passes_left.saturating_sub(lumped);
        match (outcome, parent) {
            (Outcome::Lump, _) => (child, Name::Lump),
            (_, 0) => (child, Name::Pass(passes_left)),
            _ => (child, Name::Move(tree.label(child))),
        }
    };
    tree.children(parent).map(name).collect()
}

/// The children of both, in the first's order and then the second's.
fn match_children(trees: [&Tree; 2], parents: Pair) -> Vec<Pair> {
    let [first, second] = [0, 1]
        .map(|side| parents[side].map_or(Vec::new(), |parent| named_children(trees[side], parent)));
    let mut by_name: HashMap<Name<'_>, VecDeque<usize>> = HashMap::new();
    second.into_iter().for_each(|(child, name)| by_name.entry(name).or_default().push_back(child));
    let mut twin = |name| by_name.get_mut(&name).filter(|_| name != Name::Lump)?.pop_front();
    let mut pairs: Vec<_> =
        first.into_iter().map(|(child, name)| [Some(child), twin(name)]).collect();
    let mut rest: Vec<_> =
        by_name.into_values().flatten().map(|child| [None, Some(child)]).collect();
    rest.sort_unstable();
    // Unmatched passes are the early ones.
    let place = if parents[0] == Some(0) { 0 } else { pairs.len() };
    pairs.splice(place..place, rest);
    pairs
}

pub(super) fn merge(runs: [&Record; 2]) -> Merged {
    let (trees, mut merged) = (runs.map(|run| &run.tree), Merged::default());
    let mut to_visit = vec![([Some(0), Some(0)], None)];
    while let Some((pair, only)) = to_visit.pop() {
        let children = match_children(trees, pair);
        let mut is_certain = only.is_some();
        if let [Some(first), Some(second)] = pair {
            let indices = [first, second];
            let kept = |side: usize, index: usize| &trees[side].nodes[index].kept;
            let apart = [0, 1].map(|side| {
                let shared = children.iter().filter_map(|child| child[1 - side].and(child[side]));
                let shared: u64 = shared.map(|child| kept(side, child).totals.nodes).sum();
                kept(side, indices[side]).totals.nodes - shared - u64::from(first > 0)
            });
            let hides_children = |side: usize| {
                let mut children = trees[side].children(indices[side]);
                trees[side].is_folded(indices[side])
                    || children.any(|child| kept(side, child).outcome == Outcome::Lump)
            };
            is_certain = (0..2).all(|side| apart[1 - side] == 0 || !hides_children(side));
            if apart[0] != apart[1] {
                let saver = usize::from(apart[1] < apart[0]);
                let [own, other] =
                    [saver, 1 - saver].map(|side| (runs[side], kept(side, indices[side])));
                let reason = reason(own, other, is_certain);
                merged.partings.push(Parting(merged.rows.len(), apart, reason, is_certain));
            }
        }
        merged.rows.push((pair, only));
        to_visit.extend(children.into_iter().rev().map(|child| {
            (
                child,
                child.iter().position(Option::is_none).filter(|_| is_certain).map(|side| 1 - side),
            )
        }));
    }
    merged
}

/// Why one search spent fewer nodes below a node than the other.
fn reason(
    (run, node): (&Record, &Kept),
    (other_run, other): (&Record, &Kept),
    is_certain: bool,
) -> String {
    let bits = |rules: &mut dyn Iterator<Item = u8>| rules.fold(0, |bits, rule| bits | 1 << rule);
    let skips = bits(&mut node.notes().skips.iter().map(|skips| skips.0));
    let deduced = |node: &Kept| bits(&mut node.notes().deductions.iter().copied());
    // The rules that acted here, and not for the other search.
    let only_here = |own: u64, others: u64| {
        let others = other_run.rule_names(others);
        let mut names = run.rule_names(own);
        names.retain(|name| !others.contains(name));
        Some(names.join(", ")).filter(|names| !names.is_empty())
    };
    match (node.outcome, only_here(deduced(node), deduced(other))) {
        _ if node.level == 0 => "fewer passes".into(),
        _ if !is_certain => match only_here(node.totals.fired, other.totals.fired) {
            Some(rules) => format!("folded, with {rules} at work"),
            None => "folded".into(),
        },
        (Outcome::Cut(rule), _) => format!("cut by {}", run.rules[usize::from(rule)].name),
        (Outcome::Memo, _) => "memo hit".into(),
        (Outcome::Limit, _) => "at the pass's limit".into(),
        (Outcome::Goal, Some(rules)) => format!("solved by {rules}"),
        _ if node.unfinished => "ended its pass sooner".into(),
        (_, Some(rules)) => format!("deduced by {rules}"),
        _ if skips != 0 => format!("moves skipped by {}", run.rule_names(skips).join(", ")),
        _ => "other or fewer moves".into(),
    }
}

impl Record {
    fn rule_names(&self, bits: u64) -> Vec<&'static str> {
        let rules = self.rules.iter().enumerate().filter(|(rule, _)| bits >> rule & 1 != 0);
        rules.map(|(_, rule)| rule.name).chain((bits & MEMO_BIT != 0).then_some("memo")).collect()
    }
}

/// The nodes that a search should keep unfolded when it is recorded again, because another did.
/// They are known by hashes of their paths; a collision only keeps a node more.
pub(super) struct Guide {
    paths: HashSet<u64>,
    /// The hashes along the search's path, for as long as it follows the guide.
    followed: Vec<u64>,
    passes_left: u64,
}

fn extend_hash(parent: u64, name: Name<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (parent, name).hash(&mut hasher);
    hasher.finish()
}

impl Guide {
    /// `None` unless `own` folded a node that `other` did not.
    pub fn new(own: &Tree, other: &Tree) -> Option<Self> {
        let (mut paths, mut to_visit) = (HashSet::new(), vec![(0, 0)]);
        while let Some((parent, hash)) = to_visit.pop() {
            for (child, name) in named_children(other, parent) {
                if other.children(child).next().is_some() {
                    paths.insert(extend_hash(hash, name));
                    to_visit.push((child, extend_hash(hash, name)));
                }
            }
        }
        let (mut is_needed, mut to_visit) = (false, vec![(0, 0)]);
        while let Some((parent, hash)) = to_visit.pop() {
            for (child, name) in named_children(own, parent) {
                if paths.contains(&extend_hash(hash, name)) {
                    is_needed |= own.is_folded(child);
                    to_visit.push((child, extend_hash(hash, name)));
                }
                is_needed |= name == Name::Lump;
            }
        }
        is_needed.then(|| Self { paths, followed: Vec::new(), passes_left: passes(own) })
    }

    /// Whether the node that the search has just entered is one of them.
    pub fn leads_to(&mut self, depth: usize, label: &dyn Fn() -> String) -> bool {
        if depth > self.followed.len() {
            return false;
        }
        self.followed.truncate(depth);
        let hash = match self.followed.last() {
            Some(&parent) => extend_hash(parent, Name::Move(&label())),
            None => {
                self.passes_left = self.passes_left.wrapping_sub(1);
                extend_hash(0, Name::Pass(self.passes_left))
            }
        };
        // Each path is taken once, or moves that share a label would keep nodes without bound.
        self.followed.extend(self.paths.take(&hash));
        self.followed.len() > depth
    }
}
