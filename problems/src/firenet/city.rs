//! The problem: a board, with what is worked out for it outside the tree.

use std::ops::Range;
use std::sync::OnceLock;

use tremaux::Prepared;

use super::bitboard::Bitboard;
use super::board::{Board, MAX_CELLS};
use super::largest::{Matcher, Mates};
use super::plan::{Plan, Planner};
use super::shares::Shares;
use super::turns::Turns;

/// The most blockhouses on a board's streets with no two in sight of each other.
///
/// ```
/// use tremaux::Search;
/// use tremaux_problems::firenet::FireNet;
///
/// let board = FireNet::new(3, 3, |row, column| (row, column) == (1, 1)).unwrap();
/// let mut search = Search::new(&board);
/// assert_eq!(search.best().unwrap().unwrap().score, 4);
/// assert_eq!(search.count().unwrap(), 1);
/// ```
#[derive(Clone, Debug)]
pub struct FireNet {
    pub(super) board: Board,
    /// A largest matching, by the method for small boards and by that for large ones. They differ,
    /// and the policy says which board is large.
    by_pushes: Prepared<Matcher<false>>,
    by_paths: Prepared<Matcher<true>>,
    plan: Prepared<Planner>,
    shares: OnceLock<Box<Shares>>,
}

impl FireNet {
    /// A board with a wall wherever `is_wall(row, column)` holds, both counted from 0. `None` unless
    /// it has from 1 to [`MAX_CELLS`] cells.
    pub fn new(
        height: usize,
        width: usize,
        mut is_wall: impl FnMut(usize, usize) -> bool,
    ) -> Option<Self> {
        height.checked_mul(width).filter(|cells| (1..=MAX_CELLS).contains(cells))?;
        let mut streets = Bitboard::default();
        (0..height).for_each(|y| (0..width).for_each(|x| streets.push((!is_wall(y, x)).into(), 1)));
        Some(Self::from_streets(streets, width))
    }

    #[inline]
    pub(super) fn from_streets(streets: Bitboard, width: usize) -> Self {
        Self {
            board: Board::new(streets, width),
            by_pushes: Prepared::new(),
            by_paths: Prepared::new(),
            plan: Prepared::new(),
            shares: OnceLock::new(),
        }
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.cells() / self.width()
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.board.width()
    }

    /// Whether a cell is a wall. Cells are numbered in reading order, from 0.
    #[inline]
    pub fn is_wall(&self, cell: usize) -> bool {
        self.board.is_wall(cell)
    }

    /// The cells of each row segment, district by district. That is the order in which the search
    /// decides them, unless its order is `narrow`.
    pub fn row_segments(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.board.rows.iter().map(|row| row.start as usize..row.end as usize)
    }

    #[inline]
    pub(super) fn cells(&self) -> usize {
        self.board.streets.len()
    }

    #[inline(always)]
    pub(super) fn turns(&self, is_planned: bool) -> Turns<'_> {
        Turns { board: &self.board, plan: is_planned.then(|| self.plan.get(&self.board)) }
    }

    pub(super) fn prepare_plan(&self) -> bool {
        self.plan.advance(&self.board)
    }

    /// They are the same for every largest matching.
    #[inline(always)]
    pub(super) fn shares(&self, best: &Mates, plan: &Plan) -> &Shares {
        self.shares.get_or_init(|| Shares::new(&self.board, best, plan).into())
    }

    /// A largest matching of the whole board.
    #[inline(always)]
    pub(super) fn best(&self, is_large: bool) -> &Mates {
        if is_large { self.by_paths.get(&self.board) } else { self.by_pushes.get(&self.board) }
    }

    #[inline]
    pub(super) fn prepare_best(&self, is_large: bool) -> bool {
        if is_large {
            self.by_paths.advance(&self.board)
        } else {
            self.by_pushes.advance(&self.board)
        }
    }
}
