//! Linear conflicts: what the Manhattan distance leaves out where tiles must pass each other.

use super::board::tile_at;
use super::layout::Layout;

/// The tiles that are in their home row cannot pass each other there. All but a rising run of them
/// must step out and back, at two moves each that the Manhattan distance leaves out. So for columns.
#[inline(never)]
pub(super) fn stepping_out(layout: &Layout, tiles: u64) -> u32 {
    let (mut stepping_out, mut columns) = (0, [Line::default(); 8]);
    for row in 0..layout.shape.rows {
        let mut line = Line::default();
        for (column, crossing) in columns[..layout.shape.columns].iter_mut().enumerate() {
            let tile = tile_at(tiles, row * layout.shape.columns + column);
            let [home_row, home_column] = layout.homes[tile].map(usize::from);
            stepping_out += line.add(tile != 0 && home_row == row, home_column);
            stepping_out += crossing.add(tile != 0 && home_column == column, home_row);
        }
    }
    stepping_out
}

/// Finds the longest rising run by patience sorting, with the tops of the piles as bits.
#[derive(Clone, Copy, Default)]
struct Line {
    tops: u32,
}

impl Line {
    /// Gives 1 if the tile belongs in the line, but does not make its run longer.
    #[inline(always)]
    fn add(&mut self, belongs: bool, home: usize) -> u32 {
        let card = u32::from(belongs) << home;
        let higher = self.tops & card.wrapping_neg();
        self.tops ^= card | higher & higher.wrapping_neg();
        u32::from(higher != 0)
    }
}
