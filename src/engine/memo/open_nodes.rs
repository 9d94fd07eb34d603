//! The engine's side of the memo: looking a node up, and gathering what its subtree holds until that
//! can be stored.

use super::call::MemoCall;
use super::gate::Gate;
use super::hits::{Finding, Known};
use super::recurring::{DEAD_STATE, Detour, Path};
use super::shard::Note;
use super::{Counts, MemoUse};
use crate::engine::table::dominance::Standing;
use crate::engine::table::keys::{Hashed, KeyForm};
use crate::engine::tally::Tally;
use crate::model::key::Key;
use crate::model::problem::NO_VALUE;

/// A miss, to be stored when its subtree is done.
struct OpenNode {
    depth: usize,
    value: i64,
    key_start: usize,
    form: KeyForm,
    hash: u64,
    /// The counters of [`OpenNodes`] when it was opened.
    nodes: u64,
    incomplete: u64,
    /// Its upper bound covers the solutions that it counts too.
    below: Tally,
}

pub(crate) struct OpenNodes {
    open: Vec<OpenNode>,
    /// Their keys, end to end.
    keys: Key,
    path: Path,
    gate: Gate,
    /// Nodes entered so far.
    pub nodes: u64,
    /// How often part of the tree was left out for a reason that lies outside it. No subtree in
    /// which this went up can be stored.
    incomplete: u64,
    /// The entry being written.
    data: Vec<u64>,
}

impl Default for OpenNodes {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            keys: Key::default(),
            path: Path::default(),
            gate: Gate::NEW,
            nodes: 0,
            incomplete: 0,
            data: Vec::new(),
        }
    }
}

impl OpenNodes {
    /// Starts on another branch.
    #[inline]
    pub fn clear(&mut self) {
        self.open.clear();
        self.keys.words.clear();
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

    /// What has been found below the innermost open node.
    #[inline]
    pub fn below(&mut self) -> Option<&mut Tally> {
        self.open.last_mut().map(|node| &mut node.below)
    }

    #[inline]
    pub fn leave_incomplete(&mut self) {
        self.incomplete += 1;
    }

    /// Notes that the pass's limit left something out. Where every subtree meets it, it is in the key.
    pub fn cut_short(&mut self, memo: Option<&MemoUse<'_>>) {
        if !memo.is_some_and(|memo| memo.is_unbounded) {
            self.leave_incomplete();
        } else if let Some(below) = self.below() {
            below.cut_short = true;
        }
    }

    /// Where states recur, notes a replayed node, so that a cycle through it is seen.
    pub fn note_ancestor(&mut self, depth: usize, cost: i64, write_key: impl FnOnce(&mut Key)) {
        let start = self.keys.begin();
        write_key(&mut self.keys);
        if let Some(form) = self.keys.end(start, false) {
            self.path.push(Hashed::new(form, &self.keys.words[start..]), depth, cost);
        }
        self.keys.words.truncate(start);
    }

    /// What the memo knows of a node's subtree, if that will do. It is then added to `tally` and to
    /// the innermost open node. If not, the node is opened.
    #[inline(always)]
    pub fn look_up(
        &mut self,
        call: &mut MemoCall<'_>,
        (depth, value): (usize, i64),
        tally: &mut Tally,
        write_key: impl FnOnce(&mut Key),
    ) -> Option<Known> {
        let start = self.keys.begin();
        write_key(&mut self.keys);
        self.look_up_written(call, start, depth, value, tally)
    }

    fn look_up_written(
        &mut self,
        call: &mut MemoCall<'_>,
        start: usize,
        depth: usize,
        value: i64,
        tally: &mut Tally,
    ) -> Option<Known> {
        if !self.keys.is_written_from(start) {
            self.path.cut_back(depth);
            return None;
        }
        if call.has_limits {
            if self.is_detour(call, start, depth, value) {
                self.keys.words.truncate(start);
                return Some(Known::Nothing);
            }
            call.write_limits(&mut self.keys, depth, value);
        }
        let Some(form) = self.keys.end(start, call.dominance) else {
            self.keys.words.truncate(start);
            return None;
        };
        let words = &self.keys.words[start..];
        let key = Hashed::new(form, words);
        let mut found = Finding { tally, below: self.open.last_mut().map(|node| &mut node.below) };
        let hit = if form.is_ordered() {
            found.by_dominance(call, key, &words[form.len()..], depth, value)
        } else {
            found.by_equality(call, key, depth, value)
        };
        let hash = key.hash;
        if let Some((known, work)) = hit {
            self.keys.words.truncate(start);
            self.gate.hit(work);
            return Some(known);
        }
        // Where there is no room to hold the key, it is written again when the subtree is done.
        if self.keys.words.len() > call.open_key_words {
            self.keys.words.truncate(start);
        }
        let (nodes, incomplete) = (self.nodes, self.incomplete);
        // Built where it will lie, as a copy would stall on the narrow writes just made to it.
        self.open.extend(std::iter::once_with(|| {
            let below = Tally::default();
            OpenNode { depth, value, key_start: start, form, hash, nodes, incomplete, below }
        }));
        None
    }

    /// Where states recur, whether no solution that matters passes through the node.
    #[inline(never)]
    fn is_detour(
        &mut self,
        call: &mut MemoCall<'_>,
        start: usize,
        depth: usize,
        value: i64,
    ) -> bool {
        if !call.memo.guards_against_cycles() {
            return false;
        }
        let end = self.keys.words.len();
        let is_detour = self.keys.end(start, false).is_some_and(|form| {
            let state = Hashed::new(form, &self.keys.words[start..]);
            let Some(cost) = call.memo.cost else {
                return call.access.reach(state, None) == Some(DEAD_STATE);
            };
            let detour = self.path.enter(&mut call.access, state, depth, cost.of(value, depth));
            self.incomplete += u64::from(detour == Some(Detour::Idle));
            detour.is_some()
        });
        self.keys.words.truncate(end);
        is_detour
    }

    /// Ends the innermost open node: passes its totals up, and stores them if they are the whole truth.
    /// Says whether the memo still looks up every node.
    #[inline(always)]
    pub fn close(&mut self, call: &mut MemoCall<'_>, write_key: impl FnOnce(&mut Key)) -> bool {
        if let Some(node) = self.open.last().filter(|node| node.key_start == self.keys.words.len())
        {
            std::hint::cold_path();
            let start = self.keys.begin();
            write_key(&mut self.keys);
            if call.has_limits {
                call.write_limits(&mut self.keys, node.depth, node.value);
            }
            self.keys.end(start, call.dominance);
        }
        self.close_written(call);
        !self.gate.is_shut(&call.memo)
    }

    fn close_written(&mut self, call: &mut MemoCall<'_>) {
        let Some((node, ancestors)) = self.open.split_last_mut() else { return };
        if let Some(parent) = ancestors.last_mut() {
            parent.below.absorb(&node.below);
        }
        // A leaf is as quickly searched as found.
        let is_whole = self.nodes > node.nodes && self.incomplete == node.incomplete;
        if let Some(gain) = node.gain(&call.memo).filter(|_| is_whole) {
            let (words, resources) = self.keys.words[node.key_start..].split_at(node.form.len());
            let key = Hashed { form: node.form, words, hash: node.hash };
            let note = Note::new(node.depth, self.nodes - node.nodes);
            node.write_entry(gain, call.memo.counts, &mut self.data);
            call.access.with_shard(key, |shard, cap| match key.form.is_ordered() {
                true => shard.store_ordered(key, note, Standing { cost: gain, resources }, cap),
                false => shard.store(key, note, node.below.cut_short, &self.data, cap),
            });
        }
        self.gate.miss();
        self.keys.words.truncate(node.key_start);
        self.open.truncate(self.open.len() - 1);
    }
}

impl OpenNode {
    /// The most that a completion gains, unless an entry with that could never be of use.
    #[inline(always)]
    fn gain(&self, memo: &MemoUse<'_>) -> Option<i64> {
        if !memo.is_scored && self.below.count != 0 {
            return (memo.counts != Counts::Nothing).then_some(0);
        }
        match self.below.upper_bound {
            NO_VALUE => Some(NO_VALUE),
            value => value.checked_sub(self.value).filter(|&gain| gain != NO_VALUE),
        }
    }

    /// The gain, then the count's digits, or for each class its gain, its length and its digits.
    #[inline(always)]
    fn write_entry(&self, gain: i64, counts: Counts, data: &mut Vec<u64>) {
        data.clear();
        data.push(gain as u64);
        match counts {
            Counts::Nothing => {}
            Counts::AtTarget | Counts::FromTarget => self.below.count.write_words(data),
            Counts::ByValue => {
                for (value, count) in self.below.classes() {
                    data.extend([value.wrapping_sub(self.value) as u64, 0]);
                    let start = data.len();
                    count.write_words(data);
                    data[start - 1] = (data.len() - start) as u64;
                }
            }
        }
    }
}
