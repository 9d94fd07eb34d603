//! The engine's side of the memo: looking a node up, and storing its subtree once that is done.

use super::call::MemoCall;
use super::gate::Gate;
use super::hits::{Known, Lookup, Terms};
use super::recurring::{DEAD_STATE, Detour, Path};
use super::shard::Note;
use super::subtree::Subtree;
use super::sums::{Sums, Values};
use super::{Counts, MemoUse};
use crate::engine::table::append_words;
use crate::engine::table::keys::KeyForm;
use crate::model::count::Count;
use crate::model::key::Key;
use crate::model::problem::NO_VALUE;

/// Most searches go no deeper, and so allocate once.
const USUAL_DEPTH: usize = 16;

/// A miss, to be stored when its subtree is done.
struct OpenNode {
    depth: usize,
    value: i64,
    key_start: usize,
    form: KeyForm,
    /// The engine's nodes and solutions when it was opened, and the highest value that its parent had met.
    nodes: u64,
    count: Count,
    highest: i64,
}

pub(crate) struct OpenNodes {
    /// Nodes entered so far.
    pub nodes: u64,
    pub sums: Sums,
    /// Between calls, the highest value below the innermost open node.
    pub highest: i64,
    /// Whether the pass's limit has left anything out in the current call.
    pub is_cut_short: bool,
    open: Vec<OpenNode>,
    /// Their keys, end to end.
    keys: Vec<u64>,
    /// So many of the outermost have had a part left out for a reason that lies outside them, and cannot
    /// be stored. So many have met a limit on depth that is in their keys.
    incomplete: usize,
    cut_short: usize,
    path: Path,
    gate: Gate,
    /// The key being written.
    key: Key,
}

impl Default for OpenNodes {
    #[inline]
    fn default() -> Self {
        Self {
            nodes: 0,
            sums: Sums::default(),
            highest: NO_VALUE,
            is_cut_short: false,
            open: Vec::new(),
            keys: Vec::new(),
            incomplete: 0,
            cut_short: 0,
            path: Path::default(),
            gate: Gate::NEW,
            key: Key::default(),
        }
    }
}

impl OpenNodes {
    /// Starts on another branch.
    #[inline]
    pub fn clear(&mut self) {
        self.sums.count = Count::default();
        self.sums.open_classes.clear();
        self.highest = NO_VALUE;
        self.open.clear();
        self.keys.clear();
        self.incomplete = 0;
        self.cut_short = 0;
        self.path.clear();
    }

    /// Starts on another search.
    #[inline]
    pub fn reset(&mut self) {
        self.nodes = 0;
        self.gate = Gate::NEW;
    }

    /// How many nodes are not to be looked up, from the one just entered and within its subtree.
    #[inline]
    pub fn nodes_to_skip(&mut self, memo: &MemoUse<'_>, depth: usize) -> u64 {
        self.gate.nodes_to_skip(memo, self.nodes, depth)
    }

    /// Whether the memo has stopped looking up every node.
    #[inline]
    pub fn is_shut(&self, memo: &MemoUse<'_>) -> bool {
        self.gate.is_shut(memo)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    #[inline]
    pub fn is_open_at(&self, depth: usize) -> bool {
        self.open.last().is_some_and(|node| node.depth == depth)
    }

    #[inline]
    pub fn leave_incomplete(&mut self) {
        self.incomplete = self.open.len();
    }

    /// Notes that the pass's limit left something out. Where every subtree meets it, it is in the key.
    pub fn cut_short(&mut self, memo: Option<&MemoUse<'_>>) {
        self.is_cut_short = true;
        if memo.is_some_and(|memo| memo.is_unbounded) {
            self.cut_short = self.open.len();
        } else {
            self.leave_incomplete();
        }
    }

    /// The key for a node to write.
    #[inline(always)]
    pub fn new_key(&mut self) -> &mut Key {
        self.key.clear();
        &mut self.key
    }

    /// Where states recur, notes the key of a replayed node, so that a cycle through it is seen.
    pub fn note_ancestor(&mut self, depth: usize, cost: i64) {
        if let Some((state, _)) = self.key.seal(false) {
            self.path.push(state, depth, cost);
        }
    }

    /// What the memo knows of the node whose key was just written, if that will do. It is then booked. If
    /// not, the node is opened.
    #[inline(always)]
    pub fn look_up(
        &mut self,
        call: &mut MemoCall<'_>,
        (depth, value): (usize, i64),
        values: &mut Values,
        is_scored: bool,
    ) -> Option<Known> {
        if !(call.is_plain && self.key.is_plain()) {
            return self.look_up_any(call, depth, value, values);
        }
        let (key, _) = self.key.seal(false)?;
        let terms =
            Terms { is_scored, target: call.target, counts: call.memo.counts, fewer_than: None };
        let mut lookup =
            Lookup { depth, value, sums: &mut self.sums, values, gate: &mut self.gate };
        if lookup.by_equality(&mut call.access.own, key, terms, true).is_some() {
            return Some(Known::Subtree);
        }
        let form = key.form;
        self.open(call, form, (depth, value), is_scored.then(|| values.open()));
        None
    }

    #[inline(never)]
    fn look_up_any(
        &mut self,
        call: &mut MemoCall<'_>,
        depth: usize,
        value: i64,
        values: &mut Values,
    ) -> Option<Known> {
        if self.key.is_empty() {
            self.path.cut_back(depth);
            return None;
        } else if call.memo.guards_against_cycles() && self.is_detour(call, depth, value) {
            return Some(Known::Subtree);
        } else if call.has_limits {
            call.write_limits(&mut self.key, depth, value);
        }
        let (key, resources) = self.key.seal(call.dominance)?;
        let form = key.form;
        let mut lookup =
            Lookup { depth, value, sums: &mut self.sums, values, gate: &mut self.gate };
        let MemoUse { is_scored, counts, .. } = call.memo;
        if form.is_ordered() {
            if let Some(known) = lookup.by_dominance(call, key, resources) {
                return Some(known);
            }
        } else {
            let terms = Terms {
                is_scored,
                target: call.target,
                counts,
                fewer_than: call.fewer_than.as_ref(),
            };
            let hit = call
                .access
                .with_shard(key, |shard, _| lookup.by_equality(shard, key, terms, false));
            if let Some(note) = hit {
                if note.is_cut_short() {
                    self.cut_short(Some(&call.memo));
                }
                return Some(Known::Subtree);
            }
        }
        if counts == Counts::ByValue {
            self.sums.open_classes.push(Default::default());
        }
        self.open(call, form, (depth, value), is_scored.then(|| values.open()));
        None
    }

    #[inline(always)]
    fn open(
        &mut self,
        call: &MemoCall<'_>,
        form: KeyForm,
        (depth, value): (usize, i64),
        highest: Option<i64>,
    ) {
        if self.open.capacity() == 0 {
            self.reserve_usual();
        }
        let key_start = self.keys.len();
        // Where there is no room to hold the key, it is written again when the subtree is done.
        if key_start < call.open_key_words {
            append_words(&mut self.keys, &self.key.words);
        }
        let (nodes, count, highest) =
            (self.nodes, self.sums.count.clone(), highest.unwrap_or(NO_VALUE));
        // Built where it will lie, as a copy would stall on the narrow writes just made to it.
        let node = || OpenNode { depth, value, key_start, form, nodes, count, highest };
        self.open.extend(std::iter::once_with(node));
    }

    #[cold]
    #[inline(never)]
    fn reserve_usual(&mut self) {
        self.open.reserve(USUAL_DEPTH);
        self.keys.reserve(4 * USUAL_DEPTH);
    }

    /// Where states recur, whether no solution that matters passes through the node.
    fn is_detour(&mut self, call: &mut MemoCall<'_>, depth: usize, value: i64) -> bool {
        let len = self.key.words.len();
        let is_detour = self.key.seal(false).is_some_and(|(state, _)| {
            let Some(cost) = call.memo.cost else {
                return call.access.reach(state, None) == Some(DEAD_STATE);
            };
            let detour = self.path.enter(&mut call.access, state, depth, cost.of(value, depth));
            if detour == Some(Detour::Idle) {
                self.incomplete = self.open.len();
            }
            detour.is_some()
        });
        self.key.words.truncate(len);
        is_detour
    }

    /// Whether the innermost open node must write its key again before it is closed.
    #[inline(always)]
    pub fn lacks_key(&self) -> bool {
        self.open.last().is_some_and(|node| node.key_start == self.keys.len())
    }

    /// Takes the key that the innermost open node has just written again.
    #[cold]
    pub fn restore_key(&mut self, call: &MemoCall<'_>) {
        if let Some(node) = self.open.last().filter(|_| call.has_limits) {
            call.write_limits(&mut self.key, node.depth, node.value);
        }
        self.key.seal(call.dominance);
        self.keys.extend_from_slice(&self.key.words);
    }

    /// Ends the innermost open node, and stores what was found below it if that is the whole truth. Says
    /// whether the memo still looks up every node.
    pub fn close(&mut self, call: &mut MemoCall<'_>, values: &mut Values) -> bool {
        let Some(node) = self.open.pop() else { return true };
        let (index, work) = (self.open.len(), self.nodes - node.nodes);
        let highest = values.highest();
        values.accept(node.highest);
        // A leaf is as quickly searched as found.
        let is_stored = work > 0 && index >= self.incomplete;
        let subtree = Subtree {
            form: node.form,
            key: &self.keys[node.key_start..],
            note: Note::new(node.depth, work, index < self.cut_short),
            value: node.value,
            highest,
        };
        if call.memo.counts == Counts::ByValue {
            let classes = self.sums.close_classes();
            if is_stored {
                subtree.store_classes(call, &classes);
            }
        } else if is_stored {
            subtree.store(call, &self.sums.count, &node.count);
        }
        self.incomplete = self.incomplete.min(index);
        self.cut_short = self.cut_short.min(index);
        self.keys.truncate(node.key_start);
        self.gate.miss(node.depth);
        !self.gate.is_shut(&call.memo)
    }
}
