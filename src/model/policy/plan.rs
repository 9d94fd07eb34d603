//! A policy as plain data, for one kind of task.

pub(crate) use super::strategies::Strategy;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MoveOrder {
    /// That of [`SearchProblem::moves`](crate::SearchProblem::moves).
    Given,
    /// The same moves, shuffled by the seed.
    Shuffled,
    /// A declared or added one, numbered from 0.
    Named(u8),
}

/// Which nodes are looked up in the memo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MemoPlan {
    Off,
    /// All but the first so many.
    After(u32),
    /// All while hits pay for them, and otherwise a few with large subtrees.
    Auto,
}

/// When a search goes level by level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LevelsPlan {
    Off,
    /// Where the memo is on, and its hits show that levels would win.
    Auto,
    /// From the start, wherever levels can answer.
    On,
}

/// What a [`Policy`](crate::Policy) comes to for one kind of task.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Plan {
    /// Rules, by their place in the catalog, in the order that they run.
    pub rules: Vec<u8>,
    pub order: MoveOrder,
    /// Under restarts, the orders that take turns with `order`.
    pub other_orders: Vec<MoveOrder>,
    pub memo: MemoPlan,
    pub levels: LevelsPlan,
    /// Whether a key's resources are compared by order.
    pub dominance: bool,
    pub strategy: Strategy,
    /// The settings that are not at their defaults, by their place in the catalog, which sorts them.
    pub settings: Vec<(u8, i64)>,
}

impl Plan {
    /// The plan of the policy `none`.
    pub const NONE: Self = Self {
        rules: Vec::new(),
        order: MoveOrder::Given,
        other_orders: Vec::new(),
        memo: MemoPlan::Off,
        levels: LevelsPlan::Auto,
        dominance: true,
        strategy: Strategy::DepthFirst,
        settings: Vec::new(),
    };
}
