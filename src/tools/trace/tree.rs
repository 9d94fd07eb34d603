//! A recorded tree with its labels and drawings, and no trace of the problem's types.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use serde::{Serialize, Serializer};

use super::recorder::{Kept, Notes, Outcome, Recorder};
use crate::engine::pass::PassConfig;
use crate::engine::stats::Stats;
use crate::model::policy::schedule::Schedules;
use crate::run::frontier::Frontier;
use crate::tools::figures::grouped;

/// Drawing stops, but for solutions, once it has made or kept this many bytes.
const MOST_DRAWN_BYTES: usize = 400 << 20;
const MOST_KEPT_BYTES: usize = 24 << 20;
/// The drawings of the nodes on the path are held whole, to tell what their children changed.
const MOST_HELD_BYTES: usize = 64 << 20;
const MOST_LATE_DRAWINGS: usize = 20;

type Texts = IndexSet<String, FixedState>;

/// Takes a problem's state to the kept node with this index; they come in their order. It gives the
/// label of the move to it and, if asked to draw, its drawing.
pub(super) type Replay<'a> = &'a mut dyn FnMut(usize, &Kept, bool) -> (String, String);

/// The passes that a search went through, which a deduction may have asked about.
pub(super) struct Passes<'a> {
    frontier: &'a Frontier,
    schedules: &'a Schedules,
    /// How many looked for a first or best solution, before any that counted.
    seeking: u64,
    next: u64,
}

impl<'a> Passes<'a> {
    pub fn new(frontier: &'a Frontier, schedules: &'a Schedules, stats: &Stats) -> Self {
        let entered = stats.nodes_per_depth.first().copied().unwrap_or(0);
        let begun = entered + u64::from(frontier.pass_nodes() == 0);
        let counting = if frontier.scope.shortest { 1 } else { frontier.pass.number + 1 };
        let seeking = begun.saturating_sub(counting * u64::from(frontier.is_counting()));
        Self { frontier, schedules, seeking, next: 0 }
    }

    /// Takes `count` passes, and gives the first.
    pub fn next(&mut self, count: u64) -> PassConfig<'a> {
        let (is_counting, number) = match self.next.checked_sub(self.seeking) {
            Some(_) if self.frontier.scope.shortest => (true, self.frontier.pass.number),
            Some(number) => (true, number),
            None => (false, self.next),
        };
        self.next += count;
        self.frontier.config_of(is_counting, number, self.schedules, 0)
    }
}

#[derive(Default, Serialize)]
pub(super) struct Tree {
    /// Parents first. The first stands for the whole search, and its children are the passes' roots.
    pub nodes: Vec<TreeNode>,
    drawings: Vec<Drawing>,
    /// Labels and lines of drawings, each once.
    #[serde(serialize_with = "as_list")]
    texts: Texts,
    pub threshold: u64,
    pub failure_floor: u64,
    /// Those of the whole search, kept or not.
    pub weak_goals: u64,
}

fn as_list<S: Serializer>(texts: &Texts, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(texts)
}

pub(super) struct TreeNode {
    pub kept: Kept,
    /// A number in `texts`.
    label: usize,
    drawing: Option<usize>,
    /// The index after its subtree.
    end: usize,
}

/// A list and not an object, which makes a page less than half the size.
impl Serialize for TreeNode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Kept { level, outcome, totals, lumped, unfinished, .. } = &self.kept;
        let Notes { deductions, skips, .. } = self.kept.notes();
        let (name, rule) = (outcome.name(), outcome.rule());
        let sums = (totals.nodes, &totals.solutions, lumped, u8::from(*unfinished));
        (level, self.label, self.drawing, name, rule, sums, &deductions[..], &skips[..])
            .serialize(serializer)
    }
}

/// An earlier drawing to start from, the number of lines, and the lines that differ with their texts.
#[derive(Serialize)]
struct Drawing(Option<usize>, usize, Vec<(usize, usize)>);

impl Tree {
    /// Replays the kept nodes to label and draw them, so that the search drew none that was folded.
    pub fn draw(mut recorder: Recorder, replay: Replay<'_>) -> Self {
        let nodes = recorder.finish();
        let end = nodes.len();
        let Recorder { threshold, failure_floor, weak_goals, .. } = recorder;
        let mut tree = Self { threshold, failure_floor, weak_goals, ..Self::default() };
        // For each node on the path, its index and its drawing.
        let mut path: Vec<(usize, String)> = Vec::new();
        let (mut drawn_bytes, mut kept_bytes, mut largest, mut late_drawings) = (0, 0, 0, 0);
        for (index, kept) in nodes.into_iter().enumerate() {
            path.drain(kept.level..).for_each(|(closed, _)| tree.nodes[closed].end = index);
            let is_late = drawn_bytes > MOST_DRAWN_BYTES
                || kept_bytes > MOST_KEPT_BYTES
                || largest * path.len() > MOST_HELD_BYTES;
            let is_drawn = match kept.outcome {
                Outcome::Lump => false,
                Outcome::Goal if late_drawings < MOST_LATE_DRAWINGS => true,
                _ => kept.level > 0 && !is_late,
            };
            let (mut label, text) = replay(index, &kept, is_drawn);
            if kept.outcome == Outcome::Lump {
                label = format!("{} more", grouped(kept.lumped));
            }
            late_drawings += usize::from(is_drawn && is_late);
            drawn_bytes += text.len();
            largest = text.len().max(largest);
            let drawing = path.last().filter(|_| !text.is_empty()).map(|(parent, base_text)| {
                tree.add_drawing(&text, tree.nodes[*parent].drawing, base_text, &mut kept_bytes)
            });
            path.push((index, text));
            let label = tree.intern(&label);
            tree.nodes.push(TreeNode { kept, label, drawing, end });
        }
        tree
    }

    pub fn label(&self, index: usize) -> &str {
        &self.texts[self.nodes[index].label]
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let within = move |child| (child < self.nodes[index].end).then_some(child);
        std::iter::successors(within(index + 1), move |&child| within(self.nodes[child].end))
    }

    /// Whether the nodes below this one were folded into its totals.
    pub fn is_folded(&self, index: usize) -> bool {
        self.nodes[index].kept.totals.nodes > 1 && self.nodes[index].end == index + 1
    }

    fn intern(&mut self, text: &str) -> usize {
        self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0)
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
