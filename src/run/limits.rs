//! What stops a search before its end.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Why a search stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// It entered as many nodes as it was allowed.
    NodeLimit,
    /// Its time ran out.
    TimeLimit,
    /// Its time ran out, and its memo was full, which may have slowed it a great deal. Like a time limit, it
    /// leaves a search that can go on.
    MemoFull,
    /// Its [`Cancel`] handle was used, or its visitor asked for no more.
    Cancelled,
    /// It reached [`Search::max_depth`](crate::Search::max_depth).
    DepthLimit,
    /// It was asked to count the solutions of every score, and a cycle of states makes them endless.
    Endless,
    /// It was asked to rank solutions, and found one with a score, but the problem has no objective.
    NoObjective,
    /// Its policy, seed or question was changed after [`Search::resume`](crate::Search::resume), to
    /// one that the frontier does not belong to.
    OtherSearch,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NodeLimit => "node limit reached",
            Self::TimeLimit => "time limit reached",
            Self::MemoFull => "time limit reached, and the memo is full: raise `memo_size`",
            Self::Cancelled => "cancelled",
            Self::DepthLimit => {
                "depth limit reached (if a branch can go on for ever, as when states recur, the \
                 problem must set `UNBOUNDED`; if not, raise the maximum depth)"
            }
            Self::Endless => {
                "there are infinitely many solutions, as a cycle lies on the way to one: \
                 limit their score with `within`"
            }
            Self::NoObjective => {
                "the problem has a `score`, but no `OBJECTIVE` says which way is better"
            }
            Self::OtherSearch => {
                "the resumed frontier is of another policy, seed, start or limit on the score"
            }
        })
    }
}

impl std::error::Error for Stop {}

/// Stops searches from another thread or a signal handler. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that has this handle, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(super) fn flag(&self) -> &AtomicBool {
        &self.0
    }
}
