//! The engine's side of the memo: looking a node up, and storing its subtree once that is done.

use std::ops::ControlFlow;

use super::call::MemoCall;
use super::gate::Gate;
use super::hits::{Known, Lookup, Terms};
use super::recurring::{DEAD_STATE, Detour, Path};
use super::shard::Note;
use super::subtree::Subtree;
use super::sums::{Sums, Values};
use super::{Counts, MemoUse};
use crate::engine::table::append_words;
use crate::engine::table::keys::{Hashed, KeyForm};
use crate::model::count::Count;
use crate::model::key::Key;
use crate::model::out_of_line::drop_out_of_line;
use crate::model::problem::NO_VALUE;

/// The most words of a key that an open node holds itself.
const SHORT: usize = 4;

/// A miss, to be stored when its subtree is done. The recursion holds it in a local variable.
#[derive(Clone, Copy)]
pub(crate) struct OpenNode {
    depth: usize,
    value: i64,
    /// The engine's nodes when it was opened, and the highest value that its parent had met.
    nodes: u64,
    highest: i64,
    /// Without this, it has the last of the `LongParts`.
    short: Option<ShortParts>,
}

/// An open node's key and the engine's solutions when it was opened, where those are as usual.
#[derive(Clone, Copy)]
struct ShortParts {
    form: KeyForm,
    key: [u64; SHORT],
    count: u64,
}

struct LongParts {
    form: KeyForm,
    key_start: usize,
    count: Count,
}

pub(crate) struct OpenNodes {
    /// Nodes entered so far.
    pub nodes: u64,
    pub sums: Sums,
    /// Between calls, the highest value below the innermost open node.
    pub highest: i64,
    /// Whether the pass's limit has left anything out in the current call.
    pub is_cut_short: bool,
    /// The open nodes that the recursion does not hold, outermost first.
    pub on_stack: Vec<OpenNode>,
    long_parts: Vec<LongParts>,
    /// Their keys, end to end.
    keys: Vec<u64>,
    /// Open nodes above the first depth have had a part left out for a reason that lies outside them, and
    /// cannot be stored. Those above the second have met a limit on depth that is in their keys.
    incomplete: usize,
    cut_short: usize,
    path: Path,
    gate: Gate,
    /// The key being written.
    key: Key,
}

drop_out_of_line!(OpenNodes);

impl Default for OpenNodes {
    fn default() -> Self {
        Self {
            nodes: 0,
            sums: Sums::default(),
            highest: NO_VALUE,
            is_cut_short: false,
            on_stack: Vec::new(),
            long_parts: Vec::new(),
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
    pub fn clear(&mut self) {
        self.sums.count = Count::default();
        self.sums.open_classes.clear();
        self.highest = NO_VALUE;
        self.on_stack.clear();
        self.long_parts.clear();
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

    /// Takes the stack's node at this depth, if that is open.
    #[inline]
    pub fn pop_at(&mut self, depth: usize) -> Option<OpenNode> {
        self.on_stack.pop_if(|node| node.depth == depth)
    }

    #[inline]
    pub fn leave_incomplete(&mut self) {
        self.incomplete = usize::MAX;
    }

    /// Notes that the pass's limit left something out. Where every subtree meets it, it is in the key.
    pub fn cut_short(&mut self, memo: Option<&MemoUse<'_>>) {
        self.is_cut_short = true;
        if memo.is_some_and(|memo| memo.is_unbounded) {
            self.cut_short = usize::MAX;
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
    /// not, a node that has a key is `opened`.
    #[inline(always)]
    pub fn look_up(
        &mut self,
        call: &mut MemoCall<'_>,
        (depth, value): (usize, i64),
        values: &mut Values,
        is_scored: bool,
        opened: &mut Option<OpenNode>,
    ) -> Option<Known> {
        let mut short = None;
        if call.is_plain && self.key.is_plain() {
            let (key, _) = self.key.seal(false)?;
            let counts = call.memo.counts;
            let terms = Terms { is_scored, target: call.target, counts, fewer_than: None };
            let mut lookup =
                Lookup { depth, value, sums: &mut self.sums, values, gate: &mut self.gate };
            if lookup.by_equality(&mut call.access.own, key, terms, true).is_some() {
                return Some(Known::Subtree);
            }
            let form = key.form;
            match self.sums.count.to_u64() {
                Some(count) if key.words.len() <= SHORT => {
                    let key =
                        std::array::from_fn(|index| key.words.get(index).copied().unwrap_or(0));
                    short = Some(ShortParts { form, key, count });
                }
                _ => self.push_long_parts(call, form),
            }
        } else if let ControlFlow::Break(known) = self.look_up_any(call, depth, value, values) {
            return known;
        }
        self.incomplete = self.incomplete.min(depth);
        let highest = if is_scored { values.open() } else { NO_VALUE };
        *opened = Some(OpenNode { depth, value, nodes: self.nodes, highest, short });
        None
    }

    /// Goes on if the node is to be opened, and has then given it its `LongParts`.
    #[inline(never)]
    fn look_up_any(
        &mut self,
        call: &mut MemoCall<'_>,
        depth: usize,
        value: i64,
        values: &mut Values,
    ) -> ControlFlow<Option<Known>> {
        if self.key.is_empty() {
            self.path.cut_back(depth);
            return ControlFlow::Break(None);
        } else if call.memo.guards_against_cycles() && self.is_detour(call, depth, value) {
            return ControlFlow::Break(Some(Known::Subtree));
        } else if call.has_limits {
            call.write_limits(&mut self.key, depth, value);
        }
        let Some((key, resources)) = self.key.seal(call.dominance) else {
            return ControlFlow::Break(None);
        };
        let form = key.form;
        let mut lookup =
            Lookup { depth, value, sums: &mut self.sums, values, gate: &mut self.gate };
        let MemoUse { is_scored, counts, .. } = call.memo;
        if form.is_ordered() {
            if let Some(known) = lookup.by_dominance(call, key, resources) {
                return ControlFlow::Break(Some(known));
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
                return ControlFlow::Break(Some(Known::Subtree));
            }
        }
        if counts == Counts::ByValue {
            self.sums.open_classes.push(Default::default());
        }
        self.cut_short = self.cut_short.min(depth);
        self.push_long_parts(call, form);
        ControlFlow::Continue(())
    }

    #[inline(never)]
    fn push_long_parts(&mut self, call: &MemoCall<'_>, form: KeyForm) {
        let key_start = self.keys.len();
        // Where there is no room to hold the key, it is written again when the subtree is done.
        if key_start < call.open_key_words {
            append_words(&mut self.keys, &self.key.words);
        }
        self.long_parts.push(LongParts { form, key_start, count: self.sums.count.clone() });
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
                self.incomplete = usize::MAX;
            }
            detour.is_some()
        });
        self.key.words.truncate(len);
        is_detour
    }

    /// Whether the innermost open node must write its key again before it is closed.
    #[inline(always)]
    pub fn lacks_key(&self, node: &OpenNode) -> bool {
        node.short.is_none()
            && self.long_parts.last().is_some_and(|parts| parts.key_start == self.keys.len())
    }

    /// Takes the key that the innermost open node has just written again. The call gets only two of its
    /// fields, so that the node needs no address.
    #[inline(always)]
    pub fn restore_key(&mut self, call: &MemoCall<'_>, node: &OpenNode) {
        self.hold_key(call, node.depth, node.value);
    }

    #[cold]
    fn hold_key(&mut self, call: &MemoCall<'_>, depth: usize, value: i64) {
        if call.has_limits {
            call.write_limits(&mut self.key, depth, value);
        }
        self.key.seal(call.dominance);
        self.keys.extend_from_slice(&self.key.words);
    }

    /// Ends the innermost open node, and stores what was found below it if that is the whole truth. Says
    /// whether the memo still looks up every node.
    #[inline(always)]
    pub fn close(
        &mut self,
        node: OpenNode,
        call: &mut MemoCall<'_>,
        values: &mut Values,
        is_scored: bool,
    ) -> bool {
        let highest = if is_scored { values.close(node.highest) } else { NO_VALUE };
        if let Some(ShortParts { form, key, count }) = node.short
            && call.is_plain
            && let Some(now) = self.sums.count.to_u64()
        {
            if let Some(subtree) = self.subtree(&node, highest, is_scored) {
                let key = Hashed::new(form.unordered(), &key[..form.len()]);
                subtree.store_plainly(call, key, now - count);
            }
        } else {
            // A copy, so that the node itself needs no address.
            self.close_any(OpenNode { ..node }, call, highest);
        }
        self.gate.miss(node.depth);
        !self.gate.is_shut(&call.memo)
    }

    #[inline(never)]
    fn close_any(&mut self, node: OpenNode, call: &mut MemoCall<'_>, highest: i64) {
        let subtree = self.subtree(&node, highest, call.memo.is_scored);
        if let Some(ShortParts { form, key, count }) = node.short {
            let solutions = self.sums.count.saturating_sub(&count.into());
            subtree.inspect(|subtree| subtree.store(call, (form, &key), &solutions));
            return;
        }
        let Some(LongParts { form, key_start, count }) = self.long_parts.pop() else { return };
        let classes = (call.memo.counts == Counts::ByValue).then(|| self.sums.close_classes());
        let key = (form, &self.keys[key_start..]);
        match (subtree, classes) {
            (Some(subtree), Some(classes)) => subtree.store_classes(call, key, &classes),
            (Some(subtree), None) => {
                subtree.store(call, key, &self.sums.count.saturating_sub(&count))
            }
            (None, _) => {}
        }
        self.keys.truncate(key_start);
    }

    /// That of a node which is done, if it is to be stored.
    #[inline(always)]
    fn subtree(&self, node: &OpenNode, highest: i64, is_scored: bool) -> Option<Subtree> {
        let work = self.nodes - node.nodes;
        let is_cut_short = node.short.is_none() && node.depth < self.cut_short;
        let note = Note::new(node.depth, work, is_cut_short);
        // A leaf is as quickly searched as found.
        let is_stored = work > 0 && node.depth >= self.incomplete;
        is_stored.then_some(Subtree { note, value: node.value, highest, is_scored })
    }
}
