//! The table of strategies: their names in policy text, and where each can be used.

pub(crate) const RESTART_UNIT: u32 = 256;

/// How the engine is driven through the tree. Each has its file in `run/strategy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Strategy {
    DepthFirst,
    Deepen,
    Ida,
    Discrepancy,
    Restarts { unit: u32 },
    Beam,
}

pub(super) struct Row {
    pub name: &'static str,
    pub strategy: Strategy,
    /// If not, a count or a listing runs depth first in its place.
    pub can_count: bool,
    /// Whether it might never end where a branch may not.
    pub needs_finite_tree: bool,
}

pub(super) const STRATEGIES: &[Row] = &[
    Row { name: "dfs", strategy: Strategy::DepthFirst, can_count: true, needs_finite_tree: false },
    Row { name: "deepen", strategy: Strategy::Deepen, can_count: true, needs_finite_tree: false },
    Row { name: "ida", strategy: Strategy::Ida, can_count: false, needs_finite_tree: false },
    Row { name: "lds", strategy: Strategy::Discrepancy, can_count: false, needs_finite_tree: true },
    Row {
        name: "restarts",
        strategy: Strategy::Restarts { unit: RESTART_UNIT },
        can_count: false,
        needs_finite_tree: true,
    },
    Row { name: "beam", strategy: Strategy::Beam, can_count: false, needs_finite_tree: true },
];

impl Strategy {
    pub(super) fn row(self) -> &'static Row {
        let kind = std::mem::discriminant(&self);
        let row = STRATEGIES.iter().find(|row| std::mem::discriminant(&row.strategy) == kind);
        row.expect("every strategy is in the table")
    }

    /// Under restarts, the nodes that the shortest pass may back out of.
    #[inline]
    pub fn restart_unit(self) -> Option<u32> {
        match self {
            Self::Restarts { unit } => Some(unit),
            _ => None,
        }
    }
}
