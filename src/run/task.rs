//! What a search is asked for.

use std::fmt;

use crate::model::problem::ANY_VALUE;

/// What a search is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Task {
    /// The first solution, whatever its score.
    First,
    /// A best solution; without a score, the first.
    Solve,
    /// The number of solutions, or of best ones if there is a score.
    Count {
        /// It is finished once it has found this many.
        limit: Option<u64>,
    },
    /// Each of the solutions that `Count` counts.
    Enumerate,
    /// The best few solutions.
    Top {
        /// How many.
        size: u64,
    },
    /// The number of solutions with each score.
    CountByScore,
    /// Uniform picks from the solutions that `Count` counts.
    Sample {
        /// How many.
        size: u64,
    },
}

impl Task {
    /// Whether it needs every solution, so that rules that keep only one are dropped.
    #[inline]
    pub(crate) fn is_counting(self) -> bool {
        !matches!(self, Self::First | Self::Solve)
    }
}

/// The solutions that a task is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scope {
    /// Those with at least this value, and not just the best of them.
    pub within: Option<i64>,
    /// Those no deeper than this.
    pub horizon: Option<u64>,
    /// Only the shallowest, as states recur and there is no score.
    pub shortest: bool,
    /// Those below a state that stands in for the root.
    pub has_start: bool,
}

impl Scope {
    /// The least value that any of them has.
    #[inline]
    pub fn least_value(&self) -> i64 {
        self.within.unwrap_or(ANY_VALUE)
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::First => f.write_str("first"),
            Self::Solve => f.write_str("solve"),
            Self::Count { limit: None } => f.write_str("count"),
            Self::Count { limit: Some(limit) } => write!(f, "count up to {limit}"),
            Self::Enumerate => f.write_str("enumerate"),
            Self::Top { size } => write!(f, "top {size}"),
            Self::CountByScore => f.write_str("count by score"),
            Self::Sample { size } => write!(f, "sample {size}"),
        }
    }
}
