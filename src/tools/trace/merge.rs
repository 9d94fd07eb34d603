//! Laying two recorded trees over each other, and finding where the searches part.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::Record;
use super::recorder::{Kept, MEMO_BIT, Outcome};

/// A node's index in each tree that has it.
pub(super) type Pair = [Option<usize>; 2];

#[derive(Default, Serialize)]
pub(super) struct Merged {
    /// Parents first, each with the search that alone entered it, if that is known.
    pub rows: Vec<(Pair, Option<usize>)>,
    /// Unless a search was stopped, their differences add up to that of the two searches.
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
    Pass(i64),
    Lump,
}

/// One of two searches.
#[derive(Clone, Copy)]
struct Side<'a> {
    run: &'a Record,
    /// The number that its first pass is matched by.
    first_pass: i64,
    /// If it was stopped, the index of its last pass's root.
    stopped_pass: Option<usize>,
}

/// The last passes are matched, as they give the answers. A search that was stopped never got to that
/// pass, so then the first passes are.
fn sides(runs: [&Record; 2]) -> [Side<'_>; 2] {
    let both_finished = runs.iter().all(|run| run.stop.is_none());
    runs.map(|run| {
        let passes: u64 = run.tree.children(0).map(|root| run.tree.nodes[root].kept.lumped).sum();
        Side {
            run,
            first_pass: if both_finished { -(passes as i64) } else { 0 },
            stopped_pass: run.stop.and_then(|_| run.tree.children(0).last()),
        }
    })
}

impl<'a> Side<'a> {
    fn kept(self, index: usize) -> &'a Kept {
        &self.run.tree.nodes[index].kept
    }

    fn named_children(self, parent: usize) -> Vec<(usize, Name<'a>)> {
        let mut named = Vec::new();
        let mut pass = self.first_pass;
        for child in self.run.tree.children(parent) {
            let name = match (self.kept(child).outcome, parent) {
                (Outcome::Lump, _) => Name::Lump,
                (_, 0) => Name::Pass(pass),
                _ => Name::Move(self.run.tree.label(child)),
            };
            named.push((child, name));
            pass += self.kept(child).lumped as i64;
        }
        named
    }

    fn hides_children(self, index: usize) -> bool {
        let mut children = self.run.tree.children(index);
        self.run.tree.is_folded(index)
            || children.any(|child| self.kept(child).outcome == Outcome::Lump)
    }

    /// Whether the search was stopped below this node, so that it had yet to come to some children.
    fn was_stopped_below(self, index: usize) -> bool {
        if index == 0 {
            return self.run.stop.is_some();
        }
        self.kept(index).unfinished && self.stopped_pass.is_some_and(|root| root <= index)
    }
}

/// The children of both, in the first's order and then the second's.
fn match_children(sides: [Side<'_>; 2], parents: Pair) -> Vec<Pair> {
    let [first, second] = [0, 1]
        .map(|side| parents[side].map_or(Vec::new(), |parent| sides[side].named_children(parent)));
    let mut by_name: HashMap<Name<'_>, VecDeque<usize>> = HashMap::new();
    second.into_iter().for_each(|(child, name)| by_name.entry(name).or_default().push_back(child));
    let mut twin = |name| by_name.get_mut(&name).filter(|_| name != Name::Lump)?.pop_front();
    let mut pairs: Vec<_> =
        first.into_iter().map(|(child, name)| [Some(child), twin(name)]).collect();
    let mut rest: Vec<_> =
        by_name.into_values().flatten().map(|child| [None, Some(child)]).collect();
    rest.sort_unstable();
    // Where the last passes are matched, those that are left are the early ones.
    let place = if parents[0] == Some(0) && sides[0].first_pass < 0 { 0 } else { pairs.len() };
    pairs.splice(place..place, rest);
    pairs
}

pub(super) fn merge(runs: [&Record; 2]) -> Merged {
    let sides = sides(runs);
    let mut merged = Merged::default();
    let mut to_visit = vec![([Some(0), Some(0)], None)];
    while let Some((pair, only)) = to_visit.pop() {
        let children = match_children(sides, pair);
        let mut is_certain = only.is_some();
        if let [Some(first), Some(second)] = pair {
            let indices = [first, second];
            let apart = [0, 1].map(|side| {
                let shared = children.iter().filter_map(|child| child[1 - side].and(child[side]));
                let shared: u64 = shared.map(|child| sides[side].kept(child).totals.nodes).sum();
                sides[side].kept(indices[side]).totals.nodes - shared - u64::from(first > 0)
            });
            is_certain = (0..2)
                .all(|side| apart[1 - side] == 0 || !sides[side].hides_children(indices[side]));
            let saver = usize::from(apart[1] < apart[0]);
            if apart[0] != apart[1] && !sides[saver].was_stopped_below(indices[saver]) {
                let [own, other] =
                    [saver, 1 - saver].map(|side| (runs[side], sides[side].kept(indices[side])));
                let reason = reason(own, other, is_certain);
                merged.partings.push(Parting(merged.rows.len(), apart, reason, is_certain));
            }
        }
        merged.rows.push((pair, only));
        for child in children.into_iter().rev() {
            let lacking = child.iter().position(Option::is_none).filter(|_| is_certain);
            to_visit.push((child, lacking.map(|side| 1 - side)));
        }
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
        (Outcome::Dominated, _) => "cut by dominance".into(),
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
    next_pass: i64,
}

fn extend_hash(parent: u64, name: Name<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (parent, name).hash(&mut hasher);
    hasher.finish()
}

impl Guide {
    /// One for each search, unless it folded no node that the other kept.
    pub fn for_both(runs: [&Record; 2]) -> [Option<Self>; 2] {
        let [first, second] = sides(runs);
        [Self::new(first, second), Self::new(second, first)]
    }

    fn new(own: Side<'_>, other: Side<'_>) -> Option<Self> {
        let mut paths = HashSet::new();
        let mut to_visit = vec![(0, 0)];
        while let Some((parent, hash)) = to_visit.pop() {
            for (child, name) in other.named_children(parent) {
                if other.run.tree.children(child).next().is_some() {
                    paths.insert(extend_hash(hash, name));
                    to_visit.push((child, extend_hash(hash, name)));
                }
            }
        }
        let mut is_needed = false;
        let mut to_visit = vec![(0, 0)];
        while let Some((parent, hash)) = to_visit.pop() {
            for (child, name) in own.named_children(parent) {
                if paths.contains(&extend_hash(hash, name)) {
                    is_needed |= own.run.tree.is_folded(child);
                    to_visit.push((child, extend_hash(hash, name)));
                }
                is_needed |= name == Name::Lump;
            }
        }
        is_needed.then(|| Self { paths, followed: Vec::new(), next_pass: own.first_pass })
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
                self.next_pass += 1;
                extend_hash(0, Name::Pass(self.next_pass - 1))
            }
        };
        // Each path is taken once, or moves that share a label would keep nodes without bound.
        self.followed.extend(self.paths.take(&hash));
        self.followed.len() > depth
    }
}
