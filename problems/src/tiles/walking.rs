//! Ken'ichiro Takahashi's walking distance, for the 15-puzzle.
//!
//! Keep of a board only how many tiles of each home row are in each row, and let the blank swap with
//! any tile of the next row. The fewest such swaps bound the moves up and down, and the same for
//! columns bounds the others. It sees all tiles at once, so it is strong where patterns are weak.

use std::collections::VecDeque;

use super::board::{Board, tile_at};
use super::layout::Layout;

/// By a tile's home line. A sum of four of these tells which they are.
const WEIGHTS: [u8; 4] = [0, 1, 5, 21];
/// The different sums of four weights.
const SUMS: usize = 35;
const UNREACHED: u8 = u8::MAX;

/// The rank of each sum of four weights among all such sums.
const RANKS: [u8; 256] = {
    let (mut ranks, mut rank, mut sum) = ([0; 256], 0, 0);
    while sum <= 4 * 21 {
        ranks[sum] = rank;
        rank += (sum / 21 + sum % 21 / 5 + sum % 21 % 5 <= 4) as u8;
        sum += 1;
    }
    ranks
};

pub(super) struct Walking {
    rows: Axis,
    columns: Axis,
}

impl Walking {
    pub fn new(layout: &Layout) -> Self {
        let [rows, columns] =
            [0, 1].map(|axis| Axis::new(layout.homes.map(|home| home[axis].into())));
        Self { rows, columns }
    }

    /// A number of moves that no solution of the board is below.
    #[inline]
    pub fn moves_left(&self, board: &Board) -> u32 {
        self.rows.swaps(board.tiles, board.blank / 4)
            + self.columns.swaps(transposed(board.tiles), board.blank % 4)
    }
}

#[inline]
fn transposed(tiles: u64) -> u64 {
    let swapped = |tiles: u64, mask: u64, shift: u32| {
        let difference = (tiles ^ tiles >> shift) & mask;
        tiles ^ difference ^ difference << shift
    };
    swapped(swapped(tiles, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

/// The rows, or the columns. The blank weighs as much as a tile of its home line.
struct Axis {
    /// The weight of each two tiles.
    pairs: [u8; 256],
    swaps: Vec<u8>,
}

/// The last line holds what the others leave.
#[inline]
fn index(sums: [u8; 3], blank_line: u8) -> usize {
    let ranks =
        sums.iter().fold(0, |index, &sum| index * SUMS + usize::from(RANKS[usize::from(sum)]));
    4 * ranks + usize::from(blank_line)
}

impl Axis {
    /// Fills the table breadth first from the goal, given each tile's home line.
    fn new(home_lines: [usize; 16]) -> Self {
        let blank_home = home_lines[0];
        let mut swaps = vec![UNREACHED; 4 * SUMS.pow(3)];
        // By line, then by home line: how many tiles.
        let goal: [[u8; 4]; 4] =
            std::array::from_fn(|line| std::array::from_fn(|home| 4 * u8::from(line == home)));
        let mut queue = VecDeque::new();
        let mut reach = |queue: &mut VecDeque<_>, counts: [[u8; 4]; 4], blank: usize, made: u8| {
            let sum = |line: usize| (0..4).map(|home| counts[line][home] * WEIGHTS[home]).sum();
            let known = &mut swaps[index([0, 1, 2].map(sum), blank as u8)];
            if *known == UNREACHED {
                *known = made;
                queue.push_back((counts, blank, made));
            }
        };
        reach(&mut queue, goal, blank_home, 0);
        while let Some((counts, blank, made)) = queue.pop_front() {
            for line in [blank.wrapping_sub(1), blank + 1].into_iter().filter(|&line| line < 4) {
                for home in (0..4).filter(|&home| counts[line][home] > 0) {
                    let mut next = counts;
                    next[line][home] -= 1;
                    next[blank][home] += 1;
                    next[blank][blank_home] -= 1;
                    next[line][blank_home] += 1;
                    reach(&mut queue, next, line, made + 1);
                }
            }
        }
        let weight = |pair: usize, half| WEIGHTS[home_lines[tile_at(pair as u64, half)]];
        Self { pairs: std::array::from_fn(|pair| weight(pair, 0) + weight(pair, 1)), swaps }
    }

    #[inline]
    fn swaps(&self, tiles: u64, blank_line: u8) -> u32 {
        let weight = |pair: usize| self.pairs[usize::from(tiles.to_le_bytes()[pair])];
        let sums = [0, 2, 4].map(|pair| weight(pair) + weight(pair + 1));
        self.swaps[index(sums, blank_line)].into()
    }
}
