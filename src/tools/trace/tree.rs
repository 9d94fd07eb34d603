//! A recorded tree as text and numbers, with no trace of the problem's types.

use indexmap::IndexSet;
use serde::Serialize;
use serde::ser::SerializeTuple;

use super::recorder::Kept;
use crate::engine::Judge;
use crate::policy::Runs;
use crate::problem::NO_VALUE;
use crate::{Plugin, Policy, Rewind};

/// Drawing stops, but for solutions, once it has made or kept this many bytes.
const MOST_DRAWN_BYTES: usize = 400 << 20;
const MOST_KEPT_BYTES: usize = 24 << 20;
/// The drawings of the nodes on the path are held whole, to tell what their children changed.
const MOST_HELD_BYTES: usize = 64 << 20;
const MOST_LATE_DRAWINGS: usize = 20;

#[derive(Default, Serialize)]
pub(super) struct Tree {
    /// Parents first. The first stands for the whole search, and its children are the passes' roots.
    pub nodes: Vec<TreeNode>,
    pub drawings: Vec<Drawing>,
    /// Labels, outcomes and lines of drawings, each once.
    #[serde(serialize_with = "as_list")]
    pub texts: IndexSet<String>,
}

fn as_list<S: serde::Serializer>(
    texts: &IndexSet<String>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(texts)
}

#[derive(Clone)]
pub(super) struct TreeNode {
    pub level: usize,
    /// A number in `texts`.
    pub label: usize,
    pub drawing: Option<usize>,
    /// What each search made of it. A merged tree has two, and `None` where one lacks the node.
    pub visits: Vec<Option<Visit>>,
}

/// A list and not an object, which makes a page less than half the size.
impl Serialize for TreeNode {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_tuple(3 + self.visits.len())?;
        list.serialize_element(&self.level)?;
        list.serialize_element(&self.label)?;
        list.serialize_element(&self.drawing)?;
        for visit in &self.visits {
            list.serialize_element(&visit.as_ref().map(|v| {
                (
                    v.outcome,
                    v.rule,
                    v.nodes,
                    v.goals,
                    v.lumped,
                    u8::from(v.folded),
                    &v.deductions,
                    &v.skips,
                )
            }))?;
        }
        list.end()
    }
}

#[derive(Clone)]
pub(super) struct Visit {
    /// A number in `texts`.
    pub outcome: usize,
    pub rule: Option<usize>,
    pub nodes: u64,
    pub goals: u64,
    pub lumped: u64,
    /// Whether its children were folded into its totals.
    pub folded: bool,
    pub deductions: Vec<u8>,
    pub skips: Vec<(u8, u32)>,
}

/// An earlier drawing to start from, the number of lines, and the lines that differ with their texts.
#[derive(Serialize)]
pub(super) struct Drawing(pub Option<usize>, pub usize, pub Vec<(usize, usize)>);

impl Tree {
    pub fn intern(&mut self, text: &str) -> usize {
        self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0)
    }

    /// Replays the kept nodes to label and draw them, so that the search drew none that was folded.
    pub fn draw<P: Plugin>(problem: &P, policy: &Policy<P>, kept: &[Kept<P::Move>]) -> Self {
        let (mut tree, judge) = (Self::default(), Judge::new(problem, policy, false));
        let mut state = problem.root();
        let mut moves = Vec::new();
        // For each node on the path: its mark, and its drawing's number and text.
        let mut path: Vec<(_, Option<usize>, String)> = Vec::new();
        let (mut drawn_bytes, mut kept_bytes, mut largest, mut late_drawings) = (0, 0, 0, 0);
        for (index, node) in kept.iter().enumerate() {
            path.truncate(node.level);
            moves.truncate(node.level.saturating_sub(2));
            if let Some(parent) = path.last() {
                state.rewind(&parent.0);
            }
            if let Some(step) = node.step {
                problem.apply(&mut state, step);
                state.changed();
                moves.push(step);
            }
            for &rule in &node.deductions {
                judge.node_quietly(&Runs::of([rule]), &mut state, NO_VALUE);
            }

            let is_late = drawn_bytes > MOST_DRAWN_BYTES
                || kept_bytes > MOST_KEPT_BYTES
                || largest * path.len() > MOST_HELD_BYTES;
            let is_drawn = node.level > 0
                && node.lumped == 1
                && (!is_late
                    || (node.verdict == crate::Verdict::Goal
                        && late_drawings < MOST_LATE_DRAWINGS));
            let text = if is_drawn { problem.draw(&state, &moves) } else { String::new() };
            late_drawings += usize::from(is_drawn && is_late);
            drawn_bytes += text.len();
            largest = text.len().max(largest);
            let drawing = path.last().filter(|_| is_drawn).map(|(_, base, base_text)| {
                tree.add_drawing(&text, *base, base_text, &mut kept_bytes)
            });
            path.push((state.mark(), drawing, text));

            let label = match node.step {
                _ if node.lumped > 1 => {
                    format!("{} more", crate::tools::figures::grouped(node.lumped))
                }
                step => step.map(|step| problem.label(step)).unwrap_or_default(),
            };
            let children = kept[index + 1..].first().is_some_and(|next| next.level > node.level);
            let outcome = if node.lumped > 1 {
                "branch"
            } else {
                super::outcome(node.verdict, policy.rulebook().catalog()).0
            };
            let visit = Visit {
                outcome: tree.intern(outcome),
                rule: if let (crate::Verdict::Cut(rule), 1) = (node.verdict, node.lumped) {
                    Some(rule)
                } else {
                    None
                },
                nodes: node.nodes,
                goals: node.goals,
                lumped: node.lumped,
                folded: node.nodes > 1 && !children,
                deductions: node.deductions.to_vec(),
                skips: node.skips.to_vec(),
            };
            let label = tree.intern(&label);
            tree.nodes.push(TreeNode {
                level: node.level,
                label,
                drawing,
                visits: vec![Some(visit)],
            });
        }
        tree
    }

    fn add_drawing(
        &mut self,
        text: &str,
        base: Option<usize>,
        base_text: &str,
        kept_bytes: &mut usize,
    ) -> usize {
        let mut base_lines = base_text.lines();
        let (mut changes, mut count) = (Vec::new(), 0);
        for line in text.lines() {
            if base_lines.next() != Some(line) {
                let known = self.texts.len();
                changes.push((count, self.intern(line)));
                *kept_bytes += 10 + if self.texts.len() > known { line.len() } else { 0 };
            }
            count += 1;
        }
        self.drawings.push(Drawing(base, count, changes));
        self.drawings.len() - 1
    }
}
