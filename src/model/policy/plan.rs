//! A policy as plain data, for one kind of task.

/// How the engine is driven through the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Strategy {
    /// One pass, with branch and bound if there is a score.
    DepthFirst,
    /// Passes to depth 0, 1, 2 and so on, so that the first solution is a shallowest.
    Deepen,
    /// IDA*. Each pass accepts only the best score that the pass before could not rule out.
    Ida,
    /// Limited discrepancy search. Pass `k` leaves the first move at most `k` times on a path.
    Discrepancy,
    /// The plan's orders take turns, shuffled after the first round. A pass is given up once it has
    /// backed out of `unit` nodes times its round's term of the Luby sequence.
    Restarts { unit: u32 },
}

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

/// What a [`Policy`](crate::Policy) comes to for one kind of task.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Plan {
    /// Rules, by their place in the catalog, in the order that they run.
    pub rules: Vec<u8>,
    pub order: MoveOrder,
    /// Under restarts, the orders that take turns with `order`.
    pub other_orders: Vec<MoveOrder>,
    pub memo: MemoPlan,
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
        strategy: Strategy::DepthFirst,
        settings: Vec::new(),
    };

    /// The round that a restart belongs to, and its order.
    #[inline]
    pub fn turn(&self, restart: u64) -> (u64, MoveOrder) {
        if restart == 0 {
            return (0, self.order);
        }
        let turns = 1 + self.other_orders.len() as u64;
        let other = ((restart % turns) as usize).checked_sub(1);
        (restart / turns, other.map_or(self.order, |other| self.other_orders[other]))
    }
}
