//! The problem: a maze, with what is worked out for it outside the tree.

use std::sync::OnceLock;

use super::large::{Origins, Outlook};
use super::maze::{Draft, Maze, MazeError};

/// A maze whose door opens at one step only.
#[derive(Clone, Debug)]
pub struct Tempter {
    pub(super) maze: Maze,
    outlook: OnceLock<Box<Outlook>>,
    pub(super) origins: Origins,
}

impl Tempter {
    /// A maze from rows of `.`, `X`, one `S` and one `D`, whose door opens after `steps` steps.
    pub fn new(rows: &[impl AsRef<[u8]>], steps: u64) -> Result<Self, MazeError> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        let mut draft = Draft::new(rows.len(), width, steps)?;
        rows.iter().try_for_each(|row| draft.add_row(row.as_ref()))?;
        draft.finish().map(Self::of)
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.maze.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.maze.width
    }

    /// The step at which the door opens.
    pub fn steps(&self) -> u64 {
        self.maze.steps
    }

    /// The row and column of `S`, from 0.
    pub fn start(&self) -> (usize, usize) {
        self.maze.start
    }

    /// Whether this row and column hold a `.`.
    #[inline]
    pub fn is_floor(&self, place: (usize, usize)) -> bool {
        self.maze.is_floor(place)
    }

    #[inline]
    pub(super) fn of(maze: Maze) -> Self {
        Self { maze, outlook: OnceLock::new(), origins: Origins::default() }
    }

    /// `None` for a maze that fits a bitboard, which the search alone settles soon enough.
    #[inline]
    pub(super) fn outlook(&self) -> Option<&Outlook> {
        let is_large = self.maze.bitboard().is_none();
        is_large.then(|| &**self.outlook.get_or_init(|| Outlook::new(&self.maze).into()))
    }
}
