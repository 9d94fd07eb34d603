//! A largest matching of the whole board, by the push-relabel method, a slice at a time.
//!
//! Each column segment has a distance: at most the number of pairs that must shift before a single
//! column segment is reached from it. A single row segment takes its nearest column segment, whose
//! former partner then does the same. Unlike phases of augmenting paths, this stays quick on boards
//! with few walls, where those paths cross the whole board. Among many walls they are short, and
//! it pays to [look for them first](Matcher::seat).

use smallvec::{SmallVec, smallvec};
use tremaux::Preparation;

use super::board::{Board, NONE};

/// Working space that needs no heap on small boards.
type Scratch = SmallVec<[u32; 12]>;

/// The distances are measured afresh after one push for every so many column segments.
const COLUMNS_PER_PUSH: usize = 3;
/// Or after this many, if that is more.
const LEAST_PUSHES: usize = 64;
/// The cells that augmenting paths may look at for each row segment, and the most that is saved up.
const CREDIT_PER_ROW: usize = 6;
const MOST_CREDIT: usize = 1 << 14;
const CELLS_PER_SLICE: usize = 1 << 16;

/// A matching of row segments with column segments.
#[derive(Clone, Debug)]
pub(super) struct Mates {
    /// The partner of each segment, or `NONE`. Column segments are numbered after row segments.
    pub partners: Vec<u32>,
    pub pairs: u32,
}

/// With `SEATS`, it looks for short augmenting paths before it pushes.
pub(super) struct Matcher<const SEATS: bool> {
    partners: Vec<u32>,
    distances: Scratch,
    /// The row segments of this round: those kept for the next, a gap, and those still to be pushed.
    singles: Scratch,
    pushes: usize,
    phase: Phase,
    /// The cells that this slice may still look at.
    budget: usize,
}

enum Phase {
    Seat { row: u32, credit: usize },
    Measure { queue: Vec<u32>, searched: usize },
    Push { kept: usize, next: usize },
}

impl<const SEATS: bool> Preparation for Matcher<SEATS> {
    type Input = Board;
    type Output = Mates;

    #[inline]
    fn begin(board: &Board) -> Self {
        let mut matcher = Self {
            partners: vec![NONE; board.segments()],
            distances: smallvec![0; board.columns as usize],
            singles: Scratch::new(),
            pushes: 0,
            phase: Phase::Seat { row: 0, credit: MOST_CREDIT },
            budget: 0,
        };
        if !SEATS {
            matcher.singles.extend(0..board.rows.len() as u32);
            matcher.begin_round(board);
        }
        matcher
    }

    #[inline]
    fn advance(&mut self, board: &Board) -> Option<Mates> {
        self.work(board, CELLS_PER_SLICE)
    }
}

/// Version 1 of the tree had a move for each slice, and made those smaller on a smaller board.
pub(super) fn slices_of_version_1(board: &Board) -> usize {
    let mut matcher = Matcher::<true>::begin(board);
    let budget = 1 << (board.streets.len().ilog2() * 2 / 3);
    1 + std::iter::repeat_with(|| matcher.work(board, budget)).take_while(Option::is_none).count()
}

impl<const SEATS: bool> Matcher<SEATS> {
    /// Looks at about so many cells, and gives the matching if that was enough.
    #[inline(always)]
    fn work(&mut self, board: &Board, budget: usize) -> Option<Mates> {
        self.budget = budget;
        while self.budget > 0 {
            match self.phase {
                Phase::Seat { row, credit } => self.seat(board, row, credit),
                _ if self.singles.is_empty() => {
                    let partners = std::mem::take(&mut self.partners);
                    let pairs = partners[board.rows.len()..].iter().filter(|&&row| row != NONE);
                    return Some(Mates { pairs: pairs.count() as u32, partners });
                }
                Phase::Measure { .. } => self.measure(board),
                Phase::Push { kept, next } => self.push(board, kept, next),
            }
        }
        None
    }

    /// Gives the row segments from `row` on a partner each, by an augmenting path, as far as the
    /// credit goes. A search that fails has seen only column segments that no later path can use.
    #[inline(never)]
    fn seat(&mut self, board: &Board, mut row: u32, mut credit: usize) {
        let rows = board.rows.len();
        let (partner_of_row, row_of) = self.partners.split_at_mut(rows);
        let (distances, unreachable) = (&mut self.distances[..], board.columns);
        // Column segments, each with the place of the one whose partner leads to it.
        let mut reached = SmallVec::<[(u32, usize); 8]>::new();
        while (row as usize) < rows && self.budget > 0 {
            credit = MOST_CREDIT.min(credit + CREDIT_PER_ROW);
            let (mut from, mut parent, mut looked_at) = (row, usize::MAX, 0);
            let mark = loop {
                let columns = board.columns_across(from);
                looked_at += columns.len();
                if let Some(&single) =
                    columns.iter().find(|&&column| row_of[column as usize] == NONE)
                {
                    let mut column = single;
                    loop {
                        row_of[column as usize] = from;
                        partner_of_row[from as usize] = rows as u32 + column;
                        let Some(&link) = reached.get(parent) else { break };
                        (column, parent) = link;
                        from =
                            reached.get(parent).map_or(row, |&(before, _)| row_of[before as usize]);
                    }
                    break 0;
                }
                if looked_at > credit {
                    self.singles.push(row);
                    break 0;
                }
                for &column in columns {
                    if distances[column as usize] == 0 {
                        distances[column as usize] = 1;
                        reached.push((column, parent));
                    }
                }
                parent = parent.wrapping_add(1);
                let Some(&(column, _)) = reached.get(parent) else { break unreachable };
                from = row_of[column as usize];
            };
            if !reached.is_empty() {
                credit = credit.saturating_sub(looked_at);
                reached.drain(..).for_each(|(column, _)| distances[column as usize] = mark);
            }
            row += 1;
            self.budget = self.budget.saturating_sub(looked_at);
        }
        self.phase = Phase::Seat { row, credit };
        if row as usize == rows {
            self.begin_round(board);
        }
    }

    #[inline]
    fn begin_round(&mut self, board: &Board) {
        self.phase = Phase::Push { kept: 0, next: 0 };
        let is_due = self.pushes > LEAST_PUSHES.max(self.distances.len() / COLUMNS_PER_PUSH);
        if is_due && !self.singles.is_empty() {
            let mut queue = Vec::with_capacity(self.distances.len());
            let row_of = &self.partners[board.rows.len()..];
            for ((column, distance), &row) in (0..).zip(&mut self.distances).zip(row_of) {
                *distance = if row == NONE { 0 } else { board.columns };
                queue.extend((row == NONE).then_some(column as u32));
            }
            self.phase = Phase::Measure { queue, searched: 0 };
            self.pushes = 0;
            self.budget = self.budget.saturating_sub(row_of.len());
        }
        self.pushes += self.singles.len();
    }

    /// Makes the distances exact, by a breadth-first search from all single column segments. A row
    /// segment that waits for its turn still names the partner that it lost.
    #[inline(never)]
    fn measure(&mut self, board: &Board) {
        let Phase::Measure { queue, searched } = &mut self.phase else { return };
        let (partner_of_row, row_of) = self.partners.split_at(board.rows.len());
        let (distances, mut looked_at) = (&mut self.distances[..], 0);
        while looked_at < self.budget
            && let Some(&column) = queue.get(*searched)
        {
            *searched += 1;
            for row in board.rows_across(column) {
                looked_at += 1;
                let next = (partner_of_row[row as usize] as usize) - partner_of_row.len();
                if distances.get(next) == Some(&board.columns) && row_of[next] == row {
                    distances[next] = distances[column as usize] + 1;
                    queue.push(next as u32);
                }
            }
        }
        self.budget = self.budget.saturating_sub(looked_at);
        if *searched == queue.len() {
            self.phase = Phase::Push { kept: 0, next: 0 };
        }
    }

    #[inline(always)]
    fn push(&mut self, board: &Board, mut kept: usize, mut next: usize) {
        let (rows, unreachable) = (board.rows.len(), board.columns);
        let (partner_of_row, row_of) = self.partners.split_at_mut(rows);
        let (distances, singles) = (&mut self.distances[..], &mut self.singles[..]);
        let mut looked_at = 0;
        while looked_at < self.budget
            && let Some(&row) = singles.get(next)
        {
            let columns = board.columns_across(row);
            next += 1;
            looked_at += columns.len();
            // The distance is in the high half, so that the least of them needs no branch.
            let (mut nearest, mut second) = (u64::MAX, u64::from(unreachable) << 32);
            for &column in columns {
                let this = u64::from(distances[column as usize]) << 32 | u64::from(column);
                (nearest, second) = (nearest.min(this), second.min(nearest.max(this)));
            }
            if (nearest >> 32) as u32 >= unreachable {
                partner_of_row[row as usize] = NONE;
                continue;
            }
            let column = nearest as u32 as usize;
            distances[column] = (second >> 32) as u32 + 1;
            partner_of_row[row as usize] = (rows + column) as u32;
            singles[kept] = std::mem::replace(&mut row_of[column], row);
            kept += usize::from(singles[kept] != NONE);
        }
        self.phase = Phase::Push { kept, next };
        self.budget = self.budget.saturating_sub(looked_at);
        if next == singles.len() {
            self.singles.truncate(kept);
            self.begin_round(board);
        }
    }
}
