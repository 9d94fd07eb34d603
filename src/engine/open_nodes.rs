//! The engine's side of the memo: which nodes it asks about, and the entries of those whose subtrees
//! are still being searched.

use smallvec::SmallVec;

use super::memo::{Entry, Memo};
use super::tally::Tally;
use crate::model::count::Count;
use crate::model::key::{Key, hash_words};
use crate::model::policy::plan::MemoPlan;
use crate::model::problem::{ANY_VALUE, NO_VALUE};

/// `memo=auto` stores nothing in the first so many nodes, so that a tiny search pays next to nothing.
const WARM_UP_NODES: u64 = 128;
/// After those, each miss costs one of these, and each hit earns them.
const FIRST_CREDIT: i64 = 8;
const MOST_CREDIT: i64 = 1 << 12;
/// Without credit, it looks again after the first of so many nodes, doubling up to the second.
const QUIET_NODES: (u64, u64) = (512, 1 << 14);

/// How one pass uses the memo.
#[derive(Clone, Copy)]
pub(crate) struct MemoUse<'a> {
    pub table: &'a Memo,
    pub plan: MemoPlan,
    pub counts: Counts,
    pub is_counting: bool,
    pub is_scored: bool,
    pub is_unbounded: bool,
    /// Where only cheapest solutions matter, what makes one way to a state cheaper than another.
    pub cost: Option<Cost>,
    /// This thread's share of the room for the keys of open nodes.
    pub open_key_words: usize,
}

/// The solutions that a hit may stand in for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counts {
    /// None: the solutions themselves are needed.
    Nothing,
    /// Those at the target, which none exceeds.
    AtTarget,
    /// Those at or above the target.
    FromTarget,
    /// The same, for each value.
    ByValue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cost {
    Score,
    Depth,
}

impl Cost {
    #[inline]
    pub(super) fn of(self, value: i64, depth: usize) -> i64 {
        if self == Self::Score { -value } else { depth as i64 }
    }
}

/// A node, as the memo sees it.
pub(super) struct Lookup {
    pub depth: usize,
    pub value: i64,
    pub target: i64,
    pub horizon: Option<u64>,
    /// A hit must stand for fewer solutions than this.
    pub fewer_than: Option<Count>,
}

/// A miss, to be stored when its subtree is done.
struct PendingEntry {
    depth: usize,
    /// Its key starts with what the answer depends on besides the state. The problem's words follow.
    key_start: usize,
    state_start: usize,
    hash: u64,
    /// Where states recur, the hash and the number of those words, and the node's cost.
    state: (u64, usize, i64),
    value: i64,
    /// The counters of [`OpenNodes`] when it was opened.
    nodes: u64,
    incomplete: u64,
    /// Its upper bound covers the solutions that it counts too.
    below: Tally,
}

pub(super) struct OpenNodes {
    entries: Vec<PendingEntry>,
    /// Their keys, end to end.
    keys: Key,
    /// What the latest hit knew.
    pub known: Tally,
    /// Nodes entered so far.
    pub nodes: u64,
    /// How often part of the tree was left out for a reason that lies outside it. No subtree in
    /// which this went up can be stored.
    incomplete: u64,
    credit: i64,
    /// Without credit, only a node that is no deeper than any since the last look is looked up. Those
    /// are few, and hold the largest subtrees.
    shallowest: usize,
    next_look: u64,
    quiet_nodes: u64,
}

impl Default for OpenNodes {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            keys: Key::default(),
            known: Tally::default(),
            nodes: 0,
            incomplete: 0,
            credit: FIRST_CREDIT,
            shallowest: 0,
            next_look: 0,
            quiet_nodes: QUIET_NODES.0,
        }
    }
}

impl OpenNodes {
    /// Starts on another branch.
    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.keys.words.clear();
    }

    /// Starts on another search.
    #[inline]
    pub fn reset(&mut self) {
        (self.nodes, self.credit, self.next_look, self.quiet_nodes) =
            (0, FIRST_CREDIT, 0, QUIET_NODES.0);
    }

    /// How many nodes, from the one just entered and within its subtree, are not to be looked up. It
    /// never depends on where the search paused, so node counts repeat.
    #[inline]
    pub fn nodes_to_skip(&mut self, memo: &MemoUse<'_>, depth: usize) -> u64 {
        match memo.plan {
            MemoPlan::After(nodes) if memo.cost.is_none() => {
                (u64::from(nodes) + 1).saturating_sub(self.nodes)
            }
            // The first path gets its entries all the same, as its subtrees may end later.
            MemoPlan::Auto if self.is_warming_up(memo) && self.nodes > depth as u64 + 1 => {
                WARM_UP_NODES + 1 - self.nodes
            }
            MemoPlan::Auto if self.credit <= 0 && memo.cost.is_none() => {
                if self.nodes >= self.next_look {
                    (self.shallowest, self.next_look) = (depth, self.nodes + self.quiet_nodes);
                    self.quiet_nodes = (2 * self.quiet_nodes).min(QUIET_NODES.1);
                }
                self.shallowest = self.shallowest.min(depth);
                if depth == self.shallowest { 0 } else { self.next_look - self.nodes }
            }
            _ => 0,
        }
    }

    #[inline]
    fn is_warming_up(&self, memo: &MemoUse<'_>) -> bool {
        memo.plan == MemoPlan::Auto && memo.cost.is_none() && self.nodes <= WARM_UP_NODES
    }

    #[inline]
    pub fn has_entries(&self) -> bool {
        !self.entries.is_empty()
    }

    #[inline]
    pub fn has_entry_at(&self, depth: usize) -> bool {
        self.entries.last().is_some_and(|entry| entry.depth == depth)
    }

    /// Adds what was found below the innermost entry.
    #[inline]
    pub fn credit(&mut self, found: &Tally) {
        if let Some(entry) = self.entries.last_mut() {
            entry.below.absorb(found);
        }
    }

    #[inline]
    pub fn raise_bound(&mut self, value: i64) {
        if let Some(entry) = self.entries.last_mut() {
            entry.below.upper_bound = entry.below.upper_bound.max(value);
        }
    }

    #[inline]
    pub fn leave_incomplete(&mut self) {
        self.incomplete += 1;
    }

    /// Notes that the pass's limit left something out. Where every subtree meets it, it is in the key.
    pub fn cut_short(&mut self, memo: Option<&MemoUse<'_>>) {
        if memo.is_some_and(|memo| memo.is_unbounded) {
            self.credit(&Tally { cut_short: true, ..Tally::default() });
        } else {
            self.leave_incomplete();
        }
    }

    /// Whether what the memo knows of the node's subtree will do. That is then credited, and left in
    /// `known`. If not, it opens an entry.
    #[inline]
    pub fn look_up(
        &mut self,
        memo: &MemoUse<'_>,
        node: &Lookup,
        write_key: impl FnOnce(&mut Key),
    ) -> bool {
        let key_start = self.keys.words.len();
        if memo.is_unbounded || matches!(memo.counts, Counts::FromTarget | Counts::ByValue) {
            self.write_limits(memo, node);
        }
        let state_start = self.keys.words.len();
        write_key(&mut self.keys);
        self.find_or_open(memo, node, key_start, state_start)
    }

    fn write_limits(&mut self, memo: &MemoUse<'_>, node: &Lookup) {
        let has_threshold =
            matches!(memo.counts, Counts::FromTarget | Counts::ByValue) && node.target > ANY_VALUE;
        // What is cut as too dear below a node depends on its own cost.
        let cost = memo.cost.map(|cost| cost.of(node.value, node.depth) as u64);
        let threshold = has_threshold.then(|| node.target.wrapping_sub(node.value) as u64);
        let depth_left =
            node.horizon.filter(|_| memo.is_unbounded).map(|horizon| horizon - node.depth as u64);
        self.keys.words.extend([cost, threshold, depth_left].into_iter().flatten());
    }

    /// Where states recur, a last word tells apart the keys of different passes, and those of costs,
    /// which end in 0.
    #[inline]
    fn end_key(&mut self, memo: &MemoUse<'_>, limits: usize) {
        if memo.is_unbounded {
            // Under a limit on depth, a rule that keeps one solution may have kept a deeper one.
            let is_apart = memo.is_counting && memo.cost != Some(Cost::Score);
            self.keys.push(
                1 + limits as u64 + 4 * u64::from(memo.cost.is_some()) + 8 * u64::from(is_apart),
            );
        }
    }

    /// Where states recur, a replayed node gets an entry too, so that a cycle through it is seen. It is
    /// never stored, as this engine searches only part of its subtree.
    pub fn note_ancestor(
        &mut self,
        memo: &MemoUse<'_>,
        node: &Lookup,
        write_key: impl FnOnce(&mut Key),
    ) {
        if let Some(cost) = memo.cost {
            let start = self.keys.words.len();
            write_key(&mut self.keys);
            let key = &self.keys.words[start..];
            let state = (hash_words(key), key.len(), cost.of(node.value, node.depth));
            self.open(node, (start, start), 0, state);
            self.leave_incomplete();
        }
    }

    fn find_or_open(
        &mut self,
        memo: &MemoUse<'_>,
        node: &Lookup,
        key_start: usize,
        state_start: usize,
    ) -> bool {
        let (key, mut state) = (&self.keys.words[state_start..], (0, 0, 0));
        if key.is_empty() {
            self.keys.words.truncate(key_start);
            return false;
        } else if let Some(cost) = memo.cost {
            state = (hash_words(key), key.len(), cost.of(node.value, node.depth));
            if self.was_reached_for_less(memo.table, state_start, state) {
                self.keys.words.truncate(key_start);
                self.known = Tally::default();
                return true;
            }
        }
        self.end_key(memo, state_start - key_start);
        let key = &self.keys.words[key_start..];
        let hash = hash_words(key);
        if let Some(work) =
            memo.table.find(hash, key, |entry| Self::recall(memo, node, entry, &mut self.known))
        {
            self.keys.words.truncate(key_start);
            self.credit = (self.credit.max(0) + 3 + (work / 2) as i64).min(MOST_CREDIT);
            if let Some(parent) = self.entries.last_mut() {
                parent.below.absorb(&self.known);
            }
            return true;
        }
        // Where there is no room to hold the key, it is written again when the subtree is done.
        if self.keys.words.len() > memo.open_key_words && memo.cost.is_none() {
            self.keys.words.truncate(state_start);
        }
        self.open(node, (key_start, state_start), hash, state);
        false
    }

    /// Whether there is a cheaper way to this state, so that no cheapest solution comes this way.
    fn was_reached_for_less(
        &mut self,
        table: &Memo,
        key_start: usize,
        state: (u64, usize, i64),
    ) -> bool {
        let (_, len, cost) = state;
        let known = table.reach(&mut self.keys, key_start, cost);
        if known.is_some_and(|known| known < cost) {
            return true;
        }
        // The path has the states that a full table has dropped, and any that lead round for nothing.
        let words = &self.keys.words;
        let mut ancestors = (self.entries.iter().rev())
            .take_while(|ancestor| known.is_none() || ancestor.state.2 >= cost);
        let is_same = |ancestor: &&PendingEntry| {
            (ancestor.state.0, ancestor.state.1) == (state.0, len)
                && words[ancestor.state_start..][..len] == words[key_start..]
        };
        let Some(ancestor) = ancestors.find(is_same) else { return false };
        self.incomplete += u64::from(ancestor.state.2 >= cost);
        true
    }

    #[inline(always)]
    fn open(
        &mut self,
        node: &Lookup,
        (key_start, state_start): (usize, usize),
        hash: u64,
        state: (u64, usize, i64),
    ) {
        let (&Lookup { depth, value, .. }, nodes, incomplete) = (node, self.nodes, self.incomplete);
        // Built where it will lie, as a copy would stall on the narrow writes just made to it.
        self.entries.extend(std::iter::once_with(|| {
            let below = Tally::default();
            PendingEntry {
                depth,
                key_start,
                state_start,
                hash,
                state,
                value,
                nodes,
                incomplete,
                below,
            }
        }));
    }

    /// Reads an entry into `known`, and says whether it will do. A subtree with a solution that is good
    /// enough is searched again, unless a number is all that is wanted.
    #[inline]
    fn recall(memo: &MemoUse<'_>, node: &Lookup, entry: Entry<'_>, known: &mut Tally) -> bool {
        let upper_bound =
            if entry.gain == NO_VALUE { NO_VALUE } else { node.value.saturating_add(entry.gain) };
        *known = Tally { upper_bound, cut_short: entry.cut_short, ..Tally::default() };
        match (memo.counts, entry.counts) {
            _ if upper_bound < node.target => return true,
            (Counts::Nothing, _) | (_, []) => return false,
            (Counts::AtTarget, _) if upper_bound > node.target => return false,
            (Counts::ByValue, mut words) => {
                while let [gain, len, rest @ ..] = words {
                    let (digits, rest) = rest.split_at(*len as usize);
                    let count = Count::from_words(digits);
                    known.add_class(node.value.wrapping_add(*gain as i64), &count);
                    known.count += &count;
                    words = rest;
                }
            }
            (_, digits) => known.count = Count::from_words(digits),
        }
        node.fewer_than.as_ref().is_none_or(|most| known.count < *most)
    }

    /// Ends the innermost entry: passes its totals up, and stores them if they are the whole truth.
    #[inline]
    pub fn close(&mut self, memo: &MemoUse<'_>, write_key: impl FnOnce(&mut Key)) {
        let Some(entry) = self.entries.last() else { return };
        let could_be_hit =
            memo.counts != Counts::Nothing || memo.is_scored || entry.below.count == 0;
        let is_whole = self.nodes > entry.nodes && self.incomplete == entry.incomplete;
        let is_stored = could_be_hit && is_whole && !self.is_warming_up(memo);
        if is_stored && self.keys.words.len() == entry.state_start {
            let limits = entry.state_start - entry.key_start;
            write_key(&mut self.keys);
            self.end_key(memo, limits);
        }
        self.credit -= i64::from(!self.is_warming_up(memo));
        self.finish_entry(memo, is_stored);
    }

    fn finish_entry(&mut self, memo: &MemoUse<'_>, is_stored: bool) {
        let Some((entry, ancestors)) = self.entries.split_last_mut() else { return };
        let below = &entry.below;
        if let Some(parent) = ancestors.last_mut() {
            parent.below.absorb(below);
        }
        let gain = match below.upper_bound {
            _ if !memo.is_scored && below.count != 0 => Some(0),
            NO_VALUE => Some(NO_VALUE),
            value => value.checked_sub(entry.value).filter(|&gain| gain != NO_VALUE),
        };
        if let Some(gain) = gain.filter(|_| is_stored) {
            let mut counts = SmallVec::new();
            match memo.counts {
                Counts::Nothing => {}
                Counts::AtTarget | Counts::FromTarget => counts = below.count.words(),
                Counts::ByValue => {
                    for (value, count) in below.classes() {
                        let digits = count.words();
                        counts
                            .extend([value.wrapping_sub(entry.value) as u64, digits.len() as u64]);
                        counts.extend(digits);
                    }
                }
            }
            let stored = Entry { gain, cut_short: below.cut_short, counts: &counts };
            let key = &self.keys.words[entry.key_start..];
            memo.table.store(entry.hash, key, stored, self.nodes - entry.nodes);
        }
        self.keys.words.truncate(entry.key_start);
        self.entries.truncate(self.entries.len() - 1);
    }
}
