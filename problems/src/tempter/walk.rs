//! What a rule or a drawing can read of the state, whichever board it has.

use tremaux::OnDemand;

use super::Walk;
use super::board::{Board, on_board};
use super::direction::Direction;
use super::large::Large;
use super::maze::Maze;
use super::moves::Move;

impl Walk {
    /// The dog's row and column, from 0.
    #[inline(always)]
    pub fn position(&self) -> (usize, usize) {
        on_board!(self, |board| board.position())
    }

    /// The door's row and column, from 0.
    #[inline(always)]
    pub fn door(&self) -> (usize, usize) {
        on_board!(self, |board| board.door())
    }

    /// The steps until the door opens.
    #[inline(always)]
    pub fn steps_left(&self) -> u64 {
        on_board!(self, |board| board.steps_left())
    }

    /// The steps to the door if there were no walls.
    #[inline(always)]
    pub fn manhattan_distance(&self) -> u64 {
        on_board!(self, |board| board.manhattan_distance())
    }

    /// Whether this row and column hold a `.` that the dog has not been on and that has not been
    /// dropped as useless. Every way on to the door leads over free cells only.
    #[inline]
    pub fn is_free(&self, place: (usize, usize)) -> bool {
        on_board!(self, |board| board.is_free(place))
    }

    /// The number of [free](Self::is_free) cells.
    #[inline]
    pub fn free_cells(&self) -> u64 {
        on_board!(self, |board| board.colours()).iter().sum()
    }

    /// The dog's steps so far, given the moves that led here. Deductions and sweeps move it too.
    pub fn route<'a>(&'a self, moves: &'a [Move]) -> impl Iterator<Item = Direction> + 'a {
        let (on_bitboard, trail) = match self.large() {
            Some(large) => (large.earlier_steps as usize, large.trail()),
            None => (moves.len(), &[][..]),
        };
        let steps = moves.iter().take(on_bitboard).filter_map(|step| match step {
            Move::Step(exit) => Some(exit),
            _ => None,
        });
        steps.chain(trail).copied()
    }

    #[inline]
    pub(super) fn new(maze: &Maze) -> Self {
        let small = maze.bitboard();
        let mut walk = Self { small: small.unwrap_or_default(), large: OnDemand::default() };
        if small.is_none() {
            walk.large.get_or_build(|| Large::at_start(maze));
        }
        walk
    }

    #[inline(always)]
    pub(super) fn large(&self) -> Option<&Large> {
        self.large.get()
    }

    #[inline(always)]
    pub(super) fn large_mut(&mut self) -> Option<&mut Large> {
        self.large.get_mut()
    }

    /// The large board. A bitboard knows nothing of edges, so a small maze moves to one if asked.
    #[inline(always)]
    pub(super) fn enlarge(&mut self, maze: &Maze) -> &mut Large {
        let small = self.small;
        self.large.get_or_build(move || {
            Large::new(maze, small.position(), small.steps_left(), |place| small.is_free(place))
        })
    }
}
