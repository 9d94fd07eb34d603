//! What a walk is told and what it answers. None of it depends on the problem's type.

use std::fmt;

use crate::engine::memo::{Cost, Counts, MemoStats};
use crate::engine::pass::Found;
use crate::engine::tally::Tally;

/// What a walk is to find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// How many solutions a finite tree has.
    Count(Counts),
    /// A best solution of a finite tree.
    Best,
    /// Where states recur, a cheapest solution.
    Cheapest(Cost),
    /// Where states recur, whether the solutions are finite, and how far they reach.
    Extent,
}

impl Aim {
    /// Whether a state can come back at another level, so that the table of keys is kept.
    #[inline]
    pub fn states_recur(self) -> bool {
        matches!(self, Self::Cheapest(_) | Self::Extent)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct WalkPlan {
    pub aim: Aim,
    /// The least value that a solution must have, and the depth that it may have.
    pub target: i64,
    pub horizon: Option<u64>,
    /// For a beam, the most nodes that a level keeps.
    pub width: Option<usize>,
    pub dominance: bool,
    /// Whether it gives way where the depth-first engine is likely to be faster.
    pub is_optional: bool,
    /// Whether the passes will need the costs of the states even if it finds a solution.
    pub leaves_costs: bool,
    pub bytes: usize,
}

/// What one slice of a walk did.
pub(crate) struct Walked {
    pub nodes: u64,
    /// Where a cheapest solution is sought, none costs less.
    pub least_cost: i64,
    pub stats: WalkStats,
    pub end: Option<WalkEnd>,
}

pub(crate) enum WalkEnd {
    Counted(Tally),
    /// No solution beats `best`, unless among those that a beam dropped, which are worth `dropped`
    /// at most.
    Searched {
        best: Option<Found>,
        dropped: i64,
    },
    /// `None` if the solutions are infinitely many.
    Mapped(Option<Extent>),
    GaveWay {
        reason: GaveWay,
        best: Option<Found>,
    },
}

/// How far a problem's solutions reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub depth: u64,
    /// That of the worst solution; the highest of all values if there is none.
    pub least_value: i64,
}

/// Why levels left a search to the depth-first engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GaveWay {
    /// They did not fit under the memo's cap.
    NoRoom,
    /// The same keys came back at many depths, which the memo handles better.
    ManyDepths,
    /// The state has an undo stack or `UNDO`, and so is costly to copy.
    LargeState,
    /// They passed the greatest depth.
    TooDeep,
    /// A state that may recur has no key.
    NoKey,
}

impl fmt::Display for GaveWay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoRoom => "no room under the memo's cap",
            Self::ManyDepths => "keys recur at many depths",
            Self::LargeState => "the state is costly to copy",
            Self::TooDeep => "too deep",
            Self::NoKey => "a state has no key",
        })
    }
}

/// What a search did level by level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelStats {
    /// The walks from the root. A beam makes one for each width.
    pub walks: u64,
    /// The nodes that they entered.
    pub nodes: u64,
    /// The most states of one level.
    pub widest: u64,
    /// Why they last gave way to the depth-first engine, if they did.
    pub gave_way: Option<GaveWay>,
}

impl LevelStats {
    pub(crate) fn add(&mut self, other: &Self) {
        self.walks += other.walks;
        self.nodes += other.nodes;
        self.widest = self.widest.max(other.widest);
        self.gave_way = other.gave_way.or(self.gave_way);
    }
}

/// The figures of one walk so far. A state that it merges counts as a hit of the memo.
#[derive(Clone, Copy, Default)]
pub(crate) struct WalkStats {
    pub widest: u64,
    pub memo: MemoStats,
}
