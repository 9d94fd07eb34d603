//! The board, cut into segments: the runs of street between walls.

use std::ops::Range;
use std::sync::OnceLock;

use smallvec::SmallVec;
use tremaux::Bits;

use super::bitboard::{Bitboard, low_bits};
use super::districts::Districts;

/// The most cells on a board, which is 4096×4096 if it is square.
pub const MAX_CELLS: usize = 1 << 24;
/// Stands for no segment, and for no cell.
pub(super) const NONE: u32 = u32::MAX;

/// Row segments are numbered from 0, and column segments after them. A board of the judge's size needs
/// no heap.
#[derive(Clone, Debug)]
pub(super) struct Board {
    pub width: u32,
    pub streets: Bitboard,
    /// The cells of each row segment, in the order that the search decides them.
    pub rows: SmallVec<[Range<u32>; 8]>,
    /// The number of column segments.
    pub columns: u32,
    /// The column segment through each cell of street.
    pub column_at: SmallVec<[u32; 16]>,
    /// Most small boards never need this.
    downwards: OnceLock<Box<Downwards>>,
}

/// What it takes to walk down a column segment.
#[derive(Clone, Debug)]
struct Downwards {
    /// The top cell of each column segment.
    tops: Vec<u32>,
    /// The row segment through each cell, or `NONE` at a wall.
    row_at: Vec<u32>,
}

impl Board {
    /// Finds the segments a word at a time, so the work is in their ends and not in every cell.
    pub fn new(streets: Bitboard, width: usize) -> Self {
        let mut rows = SmallVec::<[Range<u32>; 8]>::new();
        let mut columns = 0;
        let mut all_columns = SmallVec::from_elem(NONE, streets.len());
        let column_at = &mut all_columns[..];
        let mut districts = Districts::new(width);
        for start in (0..streets.len()).step_by(width) {
            if start > 0 {
                column_at.copy_within(start - width..start, start);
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
            rows = districts.group(&rows, column_at).into();
        }
        Self {
            width: width as u32,
            streets,
            rows,
            columns,
            column_at: all_columns,
            downwards: OnceLock::new(),
        }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// Whether a cell is a wall. Cells are numbered in reading order, from 0.
    #[inline]
    pub fn is_wall(&self, cell: usize) -> bool {
        self.streets.window(cell) & 1 == 0
    }

    #[inline]
    pub fn segments(&self) -> usize {
        self.rows.len() + self.columns as usize
    }

    #[inline]
    pub fn is_row(&self, segment: u32) -> bool {
        (segment as usize) < self.rows.len()
    }

    pub fn cells_of(&self, segment: u32) -> impl Iterator<Item = u32> {
        let (cells, stride) = match self.rows.get(segment as usize) {
            Some(row) => (row.clone(), 1),
            None => (self.downwards().tops[segment as usize - self.rows.len()]..NONE, self.width()),
        };
        cells.step_by(stride).take_while(|&cell| !self.is_wall(cell as usize))
    }

    /// The other segment through a cell of `segment`.
    #[inline]
    pub fn crossing(&self, segment: u32, cell: u32) -> u32 {
        if self.is_row(segment) {
            self.rows.len() as u32 + self.column_at[cell as usize]
        } else {
            self.downwards().row_at[cell as usize]
        }
    }

    /// The cell in which a row segment and a column segment cross.
    #[inline(always)]
    pub fn cell_between(&self, row: u32, column: u32) -> u32 {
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
    pub fn columns_across(&self, row: u32) -> &[u32] {
        let cells = &self.rows[row as usize];
        &self.column_at[cells.start as usize..cells.end as usize]
    }

    /// The row segments that cross a column segment.
    #[inline]
    pub fn rows_across(&self, column: u32) -> impl Iterator<Item = u32> {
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
        for (row, cells) in (0..).zip(&self.rows) {
            for cell in cells.start as usize..cells.end as usize {
                let top = &mut tops[self.column_at[cell] as usize];
                *top = (cell as u32).min(*top);
                row_at[cell] = row;
            }
        }
        Box::new(Downwards { tops, row_at })
    }
}
