//! The board, cut into segments: the runs of street between walls.

use std::ops::Range;
use std::sync::OnceLock;

use tremaux::Bits;

use super::bitboard::{Bitboard, low_bits};
use super::districts::Districts;
use super::largest::Mates;
use super::plan::Plan;

/// The most cells on a board, which is 4096×4096 if it is square.
pub const MAX_CELLS: usize = 1 << 24;
/// Stands for no segment, and for no cell.
pub(super) const NONE: u32 = u32::MAX;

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
    pub(super) width: u32,
    pub(super) streets: Bitboard,
    /// The cells of each row segment, in the order that the search decides them.
    pub(super) rows: Vec<Range<u32>>,
    /// The number of column segments.
    pub(super) columns: u32,
    /// The column segment through each cell of street.
    pub(super) column_at: Vec<u32>,
    /// Most small boards never need this.
    downwards: OnceLock<Box<Downwards>>,
    /// A largest matching of the whole board, shared by all passes and threads.
    pub(super) best: OnceLock<Mates>,
    /// Another, for the searches that wait for it.
    pub(super) best_in_slices: OnceLock<Box<Mates>>,
    pub(super) plan: OnceLock<Box<Plan>>,
}

/// What it takes to walk down a column segment.
#[derive(Clone, Debug)]
struct Downwards {
    /// The top cell of each column segment.
    tops: Vec<u32>,
    /// The row segment through each cell, or `NONE` at a wall.
    row_at: Vec<u32>,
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

    /// Finds the segments a word at a time, so the work is in their ends and not in every cell.
    pub(super) fn from_streets(streets: Bitboard, width: usize) -> Self {
        let mut rows = Vec::<Range<u32>>::with_capacity(8);
        let mut columns = 0;
        let mut column_at = Vec::with_capacity(streets.len());
        let mut districts = Districts::new(width);
        column_at.resize(width, NONE);
        for start in (0..streets.len()).step_by(width) {
            if start > 0 {
                column_at.extend_from_within(start - width..);
            }
            let (mut here_carry, mut above_carry, mut ended) = (0, 0, rows.len());
            for x in (0..width).step_by(64) {
                let first = start + x;
                let cells = |bits| Bits(bits).map(move |bit| first as u32 + bit);
                let here = streets.window(first) & low_bits(width - x);
                let above = if start > 0 { streets.window(first - width) } else { 0 };
                let (left, above_left) = (here << 1 | here_carry, above << 1 | above_carry);
                let goes_on = x + 64 < width && streets.window(first + 64) & 1 != 0;
                let right = here >> 1 | u64::from(goes_on) << 63;
                (here_carry, above_carry) = (here >> 63, above >> 63);

                for cell in cells(here & !above) {
                    column_at[cell as usize] = columns;
                    columns += 1;
                }
                cells(here & !left).for_each(|cell| rows.push(cell..cell));
                for cell in cells(here & !right) {
                    rows[ended].end = cell + 1;
                    ended += 1;
                }
                if let Some(districts) = &mut districts {
                    districts.grow_to(columns);
                    // Neighbours that were also neighbours one row up are joined already.
                    for cell in cells(here & left & !(above & above_left)) {
                        districts.join(column_at[cell as usize - 1], column_at[cell as usize]);
                    }
                }
            }
        }
        if let Some(districts) = districts {
            rows = districts.group(&rows, &column_at);
        }
        let (downwards, best, best_in_slices, plan) = Default::default();
        Self {
            width: width as u32,
            streets,
            rows,
            columns,
            column_at,
            downwards,
            best,
            best_in_slices,
            plan,
        }
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.streets.len() / self.width()
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// Whether a cell is a wall. Cells are numbered in reading order, from 0.
    #[inline]
    pub fn is_wall(&self, cell: usize) -> bool {
        self.streets.window(cell) & 1 == 0
    }

    /// The cells of each row segment, district by district. That is the order in which the search
    /// decides them, unless it [has a plan](super::Placement::is_planned).
    pub fn row_segments(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.rows.iter().map(|row| row.start as usize..row.end as usize)
    }

    /// The number of segments. Column segments are numbered after row segments.
    #[inline]
    pub(super) fn segments(&self) -> usize {
        self.rows.len() + self.columns as usize
    }

    #[inline]
    pub(super) fn is_row(&self, segment: u32) -> bool {
        (segment as usize) < self.rows.len()
    }

    pub(super) fn cells_of(&self, segment: u32) -> impl Iterator<Item = u32> {
        let (cells, stride) = match self.rows.get(segment as usize) {
            Some(row) => (row.clone(), 1),
            None => (self.downwards().tops[segment as usize - self.rows.len()]..NONE, self.width()),
        };
        cells.step_by(stride).take_while(|&cell| !self.is_wall(cell as usize))
    }

    /// The other segment through a cell of `segment`.
    #[inline]
    pub(super) fn crossing(&self, segment: u32, cell: u32) -> u32 {
        if self.is_row(segment) {
            self.rows.len() as u32 + self.column_at[cell as usize]
        } else {
            self.downwards().row_at[cell as usize]
        }
    }

    /// The cell in which a row segment and a column segment cross.
    #[inline]
    pub(super) fn cell_between(&self, row: u32, column: u32) -> u32 {
        let (mut cell, column) = (self.rows[row as usize].start, column - self.rows.len() as u32);
        // Most segments are short, and a look at eight cells at once has no branch to mispredict.
        while let Some(eight) = self.column_at[cell as usize..].first_chunk::<8>() {
            match eight.iter().rfold(0u32, |bits, &other| bits << 1 | u32::from(other == column)) {
                0 => cell += 8,
                bits => return cell + bits.trailing_zeros(),
            }
        }
        (cell..NONE).find(|&cell| self.column_at[cell as usize] == column).expect("they cross")
    }

    /// The column segments that cross a row segment.
    #[inline]
    pub(super) fn columns_across(&self, row: u32) -> &[u32] {
        let cells = &self.rows[row as usize];
        &self.column_at[cells.start as usize..cells.end as usize]
    }

    /// The row segments that cross a column segment.
    #[inline]
    pub(super) fn rows_across(&self, column: u32) -> impl Iterator<Item = u32> {
        let Downwards { tops, row_at } = self.downwards();
        let below = &row_at[tops[column as usize] as usize..];
        below.iter().step_by(self.width()).copied().take_while(|&row| row != NONE)
    }

    #[inline]
    fn downwards(&self) -> &Downwards {
        self.downwards.get_or_init(|| self.trace_downwards())
    }

    #[cold]
    fn trace_downwards(&self) -> Box<Downwards> {
        let mut tops = vec![NONE; self.columns as usize];
        let mut row_at = vec![NONE; self.streets.len()];
        for (row, cells) in (0..).zip(self.row_segments()) {
            for cell in cells {
                let top = &mut tops[self.column_at[cell] as usize];
                (*top, row_at[cell]) = ((cell as u32).min(*top), row);
            }
        }
        Box::new(Downwards { tops, row_at })
    }
}
