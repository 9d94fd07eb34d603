//! The options chosen so far, and those that still fit with them.

use either::Either;
use tremaux::{Key, Rewind, UndoStack, reversible};

use super::Cover;
use super::counted::Counted;
use super::narrow::Narrow;

reversible! {
    /// Options that do not clash.
    pub struct Selection {
        chosen: UndoStack<u32>,
        uncovered: u32,
        // It is 0 until there has been a move.
        uncovered_at_first_move: u32,
        // The place of the first uncovered item in the problem's sweep.
        swept: u32,
        open: Open,
    }
}

/// Two ways to keep the open options, which give the same answers.
pub enum Open {
    Narrow(Narrow),
    Counted(Box<Counted>),
}

impl Rewind for Open {
    type Mark = Either<<Narrow as Rewind>::Mark, <Counted as Rewind>::Mark>;

    #[inline(always)]
    fn mark(&mut self) -> Self::Mark {
        match self {
            Self::Narrow(open) => Either::Left(open.mark()),
            Self::Counted(open) => Either::Right(open.mark()),
        }
    }

    #[inline(always)]
    fn rewind(&mut self, mark: &Self::Mark) {
        match (self, mark) {
            (Self::Narrow(open), Either::Left(mark)) => open.rewind(mark),
            (Self::Counted(open), Either::Right(mark)) => open.rewind(mark),
            _ => unreachable!("a mark is of its own state"),
        }
    }

    fn fork(&self) -> Self {
        match self {
            Self::Narrow(open) => Self::Narrow(open.fork()),
            Self::Counted(open) => Self::Counted(Counted::fork(open).into()),
        }
    }
}

impl Selection {
    pub(super) fn empty(problem: &Cover) -> Self {
        let open = match &problem.masks {
            Some(masks) => Open::Narrow(Narrow::new(masks)),
            None => Open::Counted(Counted::new(problem).into()),
        };
        Self {
            chosen: UndoStack::default(),
            uncovered: problem.primary as u32,
            uncovered_at_first_move: 0,
            swept: 0,
            open,
        }
    }

    /// The chosen options, in the order chosen.
    #[inline]
    pub fn options(&self) -> &[u32] {
        &self.chosen
    }

    /// The number of primary items in no chosen option.
    #[inline]
    pub fn uncovered(&self) -> usize {
        self.uncovered as usize
    }

    /// The same before the first choice that was not forced.
    #[inline]
    pub(super) fn uncovered_at_first_move(&self) -> usize {
        self.uncovered_at_first_move.max(self.uncovered) as usize
    }

    /// Whether an option can still be chosen.
    #[inline]
    pub fn is_open(&self, option: usize) -> bool {
        match &self.open {
            Open::Narrow(open) => open.is_open(option),
            Open::Counted(open) => self.uncovered > 0 && open.is_open(option),
        }
    }

    /// How many options could still cover a primary item, unless it is covered.
    #[inline]
    pub fn options_left(&self, item: usize) -> Option<usize> {
        match &self.open {
            Open::Narrow(open) => open.is_uncovered(item).then(|| open.open_options(item).count()),
            Open::Counted(open) => open.options_left(item),
        }
    }

    /// Each uncovered item, with the number of options that it has left.
    #[inline]
    pub(super) fn sizes(&self, problem: &Cover) -> impl Iterator<Item = (usize, usize)> {
        match &self.open {
            Open::Narrow(_) => Either::Left(
                (0..problem.primary).filter_map(|item| Some((item, self.options_left(item)?))),
            ),
            Open::Counted(open) => Either::Right(open.sizes(problem)),
        }
    }

    /// The fewest options that an uncovered item has left, or 2 if none has fewer.
    #[inline]
    pub(super) fn fewest_up_to_two(&self) -> u32 {
        match &self.open {
            Open::Narrow(open) => open.fewest_up_to_two(),
            Open::Counted(open) => open.fewest_up_to_two(),
        }
    }

    /// The first primary item that is not covered.
    #[inline]
    pub fn first_item(&self) -> Option<usize> {
        match &self.open {
            Open::Narrow(open) => open.first_item(),
            Open::Counted(open) => open.first_item(),
        }
    }

    /// The first uncovered item in the problem's sweep, if it has one.
    #[inline]
    pub(super) fn swept_item(&self, problem: &Cover) -> Option<usize> {
        problem.sweep.as_ref()?.items.get(self.swept as usize).map(|&item| item as usize)
    }

    #[inline]
    fn is_uncovered(&self, item: usize) -> bool {
        match &self.open {
            Open::Narrow(open) => open.is_uncovered(item),
            Open::Counted(open) => open.is_uncovered(item),
        }
    }

    /// The first of the uncovered items that have the fewest options left.
    #[inline]
    pub fn tightest_item(&self) -> Option<usize> {
        match &self.open {
            Open::Narrow(open) => open.tightest_item(),
            Open::Counted(open) => open.tightest_item(),
        }
    }

    /// An uncovered item with at most one option, given that there is one.
    #[inline]
    pub(super) fn scarce_item(&self) -> Option<usize> {
        match &self.open {
            Open::Narrow(open) => open.tightest_item(),
            Open::Counted(open) => open.scarce_item(),
        }
    }

    /// The options that could still cover a primary item, in the order written.
    #[inline]
    pub fn open_options(&self, problem: &Cover, item: usize) -> impl Iterator<Item = u32> {
        match &self.open {
            Open::Narrow(open) => Either::Left(open.open_options(item)),
            Open::Counted(open) => {
                Either::Right(open.open_options(problem, item).filter(|_| self.uncovered > 0))
            }
        }
    }

    /// Chooses one of the options that a node branches on.
    #[inline]
    pub(super) fn make_move(&mut self, problem: &Cover, option: u32) {
        self.uncovered_at_first_move = self.uncovered_at_first_move.max(self.uncovered);
        self.choose(problem, option);
    }

    /// Chooses an option, and closes all that clash with it.
    #[inline]
    pub(super) fn choose(&mut self, problem: &Cover, option: u32) {
        self.chosen.push(option);
        self.uncovered -= problem.primary_items(option as usize).len() as u32;
        match (&mut self.open, &problem.masks) {
            (Open::Narrow(open), Some(masks)) => open.choose(masks, option),
            (Open::Counted(open), _) => open.choose(problem, option, self.uncovered == 0),
            (Open::Narrow(_), None) => unreachable!("a state is of its own problem"),
        }
        while self.uncovered > 0
            && self.swept_item(problem).is_some_and(|item| !self.is_uncovered(item))
        {
            self.swept += 1;
        }
    }

    /// Writes the claims made.
    #[inline]
    pub(super) fn write_key(&self, problem: &Cover, key: &mut Key) {
        match &self.open {
            _ if self.uncovered == 0 => {}
            Open::Narrow(open) => key.extend(&open.claimed()),
            Open::Counted(open) => {
                let first = self.swept_item(problem).or_else(|| open.first_item());
                open.write_key(problem, first.unwrap_or(0), key);
            }
        }
    }
}
