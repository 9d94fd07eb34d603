//! An engine with its problem's type hidden, so that the runner is compiled once.

use crate::engine::levels::plan::{WalkPlan, Walked};
use crate::engine::pass::{Branch, Found, PassConfig, Pause, Slice};
use crate::engine::probe::Probing;
use crate::engine::stats::Stats;
use crate::engine::tally::Tally;

/// The methods of [`Engine`](crate::engine::Engine), bound to a problem and a policy.
pub(crate) trait Explorer {
    /// Does a slice of the work that the pass needs outside the tree, and says whether it is all done.
    fn prepare(&self, config: &PassConfig<'_>, target: i64) -> bool;
    /// The moves that an earlier version of the pass had above the root, if that was all that differed.
    fn lead_in(&mut self, config: &PassConfig<'_>, version: u32, seeks_one: bool) -> Option<usize>;
    fn load(&mut self, config: &PassConfig<'_>, branch: &Branch) -> bool;
    fn step(&mut self, config: &PassConfig<'_>, slice: &Slice<'_>) -> (Pause, Tally);
    /// Takes its walk on by a slice, or begins one with this plan. Its branch stays as it is.
    fn walk(
        &mut self,
        config: &PassConfig<'_>,
        slice: &Slice<'_>,
        plan: &WalkPlan,
        threads: usize,
    ) -> Walked;
    fn drop_walk(&mut self);
    /// Says that a walk has found this solution, which is the best so far.
    fn keep_found(&mut self, config: &PassConfig<'_>, found: &Found);
    fn is_busy(&self) -> bool;
    fn abandon(&mut self);
    fn rest(&self) -> Option<Branch>;
    fn donate(&mut self) -> Option<Branch>;
    fn depth(&self) -> usize;
    fn share_left(&self) -> f64;
    fn is_at_goal(&self) -> bool;
    fn found(&self, pass: u64) -> Found;
    /// Says that the node it paused at is now the search's answer, and whether its score is a new best.
    fn keep_solution(&mut self, is_needed: bool, is_improvement: bool);
    fn stats(&self) -> Option<&Stats>;

    /// One unbiased guess at the nodes and the solutions of the whole tree.
    fn probe(&mut self, config: &PassConfig<'_>, probing: &mut Probing) -> (f64, f64);
    /// Just after a load, the untried moves of the deepest node.
    #[cfg(feature = "persist")]
    fn width(&self) -> usize;
    /// A guess at the nodes that those lead to, from so many probes or so much work.
    #[cfg(feature = "persist")]
    fn weigh(&mut self, config: &PassConfig<'_>, probing: &mut Probing, most: (u32, u64)) -> f64;
    fn upper_bound(
        &mut self,
        config: &PassConfig<'_>,
        branch: &Branch,
        target: i64,
        is_late: &dyn Fn() -> bool,
    ) -> i64;
}

/// Lends its argument a further explorer of one search, which lives on the calling thread.
pub(crate) type Explorers<'a> = dyn Fn(&mut dyn FnMut(&mut dyn Explorer)) + 'a;
pub(crate) type SharedExplorers<'a> = Box<dyn Fn(&mut dyn FnMut(&mut dyn Explorer)) + Sync + 'a>;

pub(super) fn load(explorer: &mut dyn Explorer, config: &PassConfig<'_>, branch: &Branch) {
    assert!(explorer.load(config, branch), "a state must give the same moves on every visit");
}
