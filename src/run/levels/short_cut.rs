//! What a frontier saves of its walks. Their states are not saved, so a resumed search walks again from
//! the root, and does not count the nodes that it repeats.

use crate::engine::levels::plan::Extent;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShortCut {
    /// The most nodes that the current walk has entered, in any run.
    pub nodes: u64,
    pub is_running: bool,
    /// The runs that have been stopped before they got as far again. The more there are, the longer the
    /// next leaves to the passes first, whose progress is saved.
    pub failures: u64,
    /// The frontier's nodes before which no walk is tried out again.
    pub trial_at: u64,
    /// The width of the last beam that was finished.
    pub width: u64,
    /// No solution that beats the best so far is worth more.
    pub bound: Option<i64>,
    /// Where states recur, how far the solutions are known to reach.
    pub extent: Option<Extent>,
}

impl ShortCut {
    pub(super) fn begin_walk(&mut self) {
        self.is_running = true;
        // It stays a failure unless it catches up.
        self.failures += u64::from(self.nodes > 0);
    }

    pub(super) fn note_progress(&mut self, nodes: u64) {
        if nodes > self.nodes {
            self.nodes = nodes;
            self.failures = 0;
        }
    }

    pub(super) fn end_walk(&mut self, nodes: u64) {
        *self = Self { nodes, is_running: false, failures: 0, ..*self };
    }

    /// All but `nodes` and `is_running`, which formats have fields for. Empty if there is nothing.
    #[cfg(feature = "serde")]
    pub fn notes(&self) -> Vec<u64> {
        let bound = self.bound.map_or([0; 2], |bound| [1, bound as u64]);
        let extent =
            self.extent.map_or([0; 3], |extent| [1, extent.depth, extent.least_value as u64]);
        let mut notes = [&[self.failures, self.trial_at, self.width][..], &bound, &extent].concat();
        while notes.pop_if(|last| *last == 0).is_some() {}
        notes
    }

    #[cfg(feature = "serde")]
    pub fn with_notes(self, mut notes: impl Iterator<Item = u64>) -> Self {
        let [failures, trial_at, width, has_bound, bound, has_extent, depth, least_value] =
            std::array::from_fn(|_| notes.next().unwrap_or(0));
        Self {
            failures,
            trial_at,
            width,
            bound: (has_bound != 0).then_some(bound as i64),
            extent: (has_extent != 0).then_some(Extent { depth, least_value: least_value as i64 }),
            ..self
        }
    }
}
