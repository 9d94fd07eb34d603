//! What stays the same for the memo during one call of the engine.

use super::{Access, Cost, Counts, MemoUse};
use crate::engine::pass::{PassConfig, Slice};
use crate::model::count::Count;
use crate::model::key::Key;
use crate::model::problem::ANY_VALUE;

/// The memo, as one call of the engine sees it.
pub(crate) struct MemoCall<'a> {
    pub memo: MemoUse<'a>,
    pub(super) access: Access<'a>,
    pub(super) target: i64,
    horizon: Option<u64>,
    /// The engine's count must stay below this, unless by a solution that is entered.
    pub(super) fewer_than: Option<Count>,
    pub(super) dominance: bool,
    /// Whether what a subtree holds depends on more than its state.
    pub(super) has_limits: bool,
    /// Whether it has no such limit, and a table to itself that is not full. Most searches are like that.
    pub(super) is_plain: bool,
    /// This thread's share of the room for the keys of open nodes.
    pub(super) open_key_words: usize,
}

impl<'a> MemoCall<'a> {
    /// `enough` is the engine's count at which the call is to pause.
    pub fn new(
        memo: MemoUse<'a>,
        config: &PassConfig<'a>,
        slice: &Slice<'_>,
        enough: Option<&Count>,
    ) -> Self {
        let access = memo.table.access(memo.threads);
        let has_limits =
            memo.is_unbounded || matches!(memo.counts, Counts::FromTarget | Counts::ByValue);
        Self {
            memo,
            target: if memo.is_scored { slice.target.max(ANY_VALUE) } else { 0 },
            horizon: config.horizon,
            fewer_than: enough.filter(|_| slice.is_exact).cloned(),
            dominance: config.schedule.plan.dominance && !memo.is_counting && !memo.is_unbounded,
            has_limits,
            is_plain: access.is_simple() && !has_limits && !slice.is_exact,
            // Halved, as their buffer grows by doubling.
            open_key_words: memo.table.spare_bytes() / size_of::<u64>() / 2 / memo.threads,
            access,
        }
    }

    /// Ends a node's key with what else its subtree depends on.
    pub(super) fn write_limits(&self, keys: &mut Key, depth: usize, value: i64) {
        let memo = &self.memo;
        // Whether the horizon leaves something out depends on what the target has cut before it.
        let minds_target = matches!(memo.counts, Counts::FromTarget | Counts::ByValue)
            || (memo.is_unbounded
                && memo.is_scored
                && memo.cost.is_none()
                && self.horizon.is_some());
        let threshold = self.target.wrapping_sub(value) as u64;
        let limits = [
            // What is cut as too dear below a node depends on its own cost.
            memo.cost.map(|cost| cost.of(value, depth) as u64),
            (minds_target && self.target > ANY_VALUE).then_some(threshold),
            self.horizon.filter(|_| memo.is_unbounded).map(|horizon| horizon - depth as u64),
        ];
        limits.into_iter().flatten().for_each(|limit| keys.push(limit));
        if memo.is_unbounded {
            // Under a limit on depth, a rule that keeps one solution may have kept a deeper one.
            let is_apart = memo.is_counting && memo.cost != Some(Cost::Score);
            let kind = (limits.map(|limit| limit.is_some()), is_apart);
            keys.add(&kind);
        }
    }
}
