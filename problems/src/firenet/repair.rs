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

impl Paths {
    /// Queues those of the `others` that are new and may change partners, up to the first that is
    /// single. Gives that one, or `NONE`.
    #[inline(always)]
    fn reach(
        &mut self,
        from: u32,
        others: impl Iterator<Item = u32>,
        movable_partner: impl Fn(u32) -> Option<u32>,
    ) -> u32 {
        for other in others {
            if self.reached_from[other as usize] == NONE
                && let Some(partner) = movable_partner(other)
            {
                self.reached_from[other as usize] = from;
                self.queue.push(other);
                if partner == NONE {
                    return other;
                }
            }
        }
        NONE
    }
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
        let paths = self.paths.scratch();
        paths.reached_from.resize(best.len(), NONE);
        let changes = &self.changes[..best.len()];
        let partner_of = |segment: u32| best[segment as usize] ^ changes[segment as usize];
        let movable_partner = |segment| {
            let partner = (!is_decided(segment)).then(|| partner_of(segment));
            partner.filter(|&partner| !is_decided(partner))
        };
        let rows = board.rows.len() as u32;
        let (mut from, mut searched) = (start, 0);
        let mut single = loop {
            let single = match from.checked_sub(rows) {
                None => {
                    let columns = board.columns_across(from).iter().map(|at| at + rows);
                    paths.reach(from, columns, movable_partner)
                }
                Some(column) => paths.reach(from, board.rows_across(column), movable_partner),
            };
            match paths.queue.get(searched) {
                Some(&next) if single == NONE => from = partner_of(next),
                _ => break single,
            }
            searched += 1;
        };
        let is_found = single != NONE;
        while single != NONE {
            let from = self.paths.scratch().reached_from[single as usize];
            single = self.join(best, from, single);
        }
        let Paths { reached_from, queue } = self.paths.scratch();
        queue.drain(..).for_each(|segment| reached_from[segment as usize] = NONE);
        is_found
    }
}
