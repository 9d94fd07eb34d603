//! Keeping a matching as large as it can be while segments are decided.

use tremaux::{PerNode, UndoArray, reversible};

use super::board::{Board, NONE};

reversible! {
    /// Changes to the board's best matching, with working space for finding augmenting paths.
    #[derive(Default)]
    pub(super) struct Repairs {
        /// Each segment's partner, XOR its best one. It is empty until the first change.
        changes: UndoArray<u32>,
        paths: PerNode<Paths>,
    }
}

#[derive(Default)]
struct Paths {
    /// The segment from which each one was reached. All are `NONE` between searches.
    reached_from: Vec<u32>,
    queue: Vec<u32>,
}

impl Repairs {
    #[inline]
    pub fn partner(&self, best: &[u32], segment: u32) -> u32 {
        best[segment as usize] ^ self.changes.get(segment as usize).unwrap_or(&0)
    }

    /// Gives `segment` another partner, or none, for good, and says how many pairs that costs. It is
    /// one at most, and that can only be won back from a segment that has just lost its partner.
    pub fn decide(
        &mut self,
        board: &Board,
        best: &[u32],
        [segment, partner]: [u32; 2],
        is_decided: impl Fn(u32) -> bool,
    ) -> u32 {
        self.changes.lengthen(best.len(), 0);
        let left_partner = self.part(best, segment);
        let mut left_rival = NONE;
        if partner != NONE {
            left_rival = self.part(best, partner);
            self.join(best, segment, partner);
            if left_rival == NONE || left_partner == NONE {
                return 0;
            }
        }
        let mut won_back = |start| start != NONE && self.augment(board, best, start, &is_decided);
        u32::from(!won_back(left_rival) && !won_back(left_partner))
    }

    /// Gives the former partner.
    #[inline]
    fn set_partner(&mut self, best: &[u32], segment: u32, partner: u32) -> u32 {
        let best = best[segment as usize];
        best ^ self.changes.set(segment as usize, best ^ partner)
    }

    /// Parts a segment from its partner, and gives that.
    fn part(&mut self, best: &[u32], segment: u32) -> u32 {
        let partner = self.set_partner(best, segment, NONE);
        if partner != NONE {
            self.set_partner(best, partner, NONE);
        }
        partner
    }

    /// Pairs two segments, and gives the former partner of the first.
    fn join(&mut self, best: &[u32], segment: u32, other: u32) -> u32 {
        self.set_partner(best, other, segment);
        self.set_partner(best, segment, other)
    }

    /// Finds the single segment `start` a partner, shifting pairs along the shortest path that ends
    /// at another single one. Decided segments keep their partners.
    fn augment(
        &mut self,
        board: &Board,
        best: &[u32],
        start: u32,
        is_decided: impl Fn(u32) -> bool,
    ) -> bool {
        let Paths { mut reached_from, mut queue } = std::mem::take(self.paths.scratch());
        reached_from.resize(best.len(), NONE);
        let rows = board.rows.len() as u32;
        let (mut from, mut searched) = (start, 0);
        let end = loop {
            let mut is_single = |&other: &u32| {
                let partner = self.partner(best, other);
                let reached_from = &mut reached_from[other as usize];
                let is_new = *reached_from == NONE && !is_decided(other) && !is_decided(partner);
                if is_new {
                    *reached_from = from;
                    queue.push(other);
                }
                is_new && partner == NONE
            };
            let single = match from.checked_sub(rows) {
                None => board.columns_across(from).iter().map(|at| at + rows).find(&mut is_single),
                Some(column) => board.rows_across(column).find(&mut is_single),
            };
            match queue.get(searched) {
                Some(&next) if single.is_none() => from = self.partner(best, next),
                _ => break single,
            }
            searched += 1;
        };
        let mut single = end.unwrap_or(NONE);
        while single != NONE {
            single = self.join(best, reached_from[single as usize], single);
        }
        queue.drain(..).for_each(|segment| reached_from[segment as usize] = NONE);
        *self.paths.scratch() = Paths { reached_from, queue };
        end.is_some()
    }
}
