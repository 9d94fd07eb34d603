//! N queens, a row at a time on three bitmasks. Its nodes are so cheap that it measures the engine.

use tremaux::{Bits, Buffer, Dice, Input, InputError, Keeps, Key, Plugin, Rules, SearchProblem};

/// The widest board: one bit for each column.
pub const MAX_SIZE: u32 = 64;

/// Placing `size` queens on a board `size` wide so that none attacks another.
#[derive(Clone, Copy, Debug)]
pub struct Queens {
    size: u32,
    all_columns: u64,
}

/// The squares of the next row that are attacked along columns and along each diagonal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attacks {
    columns: u64,
    rising: u64,
    falling: u64,
}

impl Queens {
    /// `None` unless `size` is from 1 to [`MAX_SIZE`].
    pub fn new(size: u32) -> Option<Self> {
        (1..=MAX_SIZE).contains(&size).then(|| Self { size, all_columns: u64::MAX >> (64 - size) })
    }

    /// The columns that are safe in the row `ahead` rows after the next.
    #[inline]
    fn safe(&self, attacks: &Attacks, ahead: u32) -> u64 {
        self.all_columns & !(attacks.columns | attacks.rising << ahead | attacks.falling >> ahead)
    }

    /// Whether a later row, or a column still to be filled, has no safe square.
    fn is_blocked(&self, attacks: &Attacks) -> bool {
        let mut reachable = attacks.columns;
        for ahead in 0..self.size - attacks.columns.count_ones() {
            match self.safe(attacks, ahead) {
                0 => return true,
                safe => reachable |= safe,
            }
        }
        reachable != self.all_columns
    }
}

/// The set bits of a word, each as a word, which spares `apply` a shift.
#[derive(Clone, Copy, Debug)]
pub struct Squares(u64);

impl Iterator for Squares {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        let lowest = self.0 & self.0.wrapping_neg();
        (self.0 != 0).then(|| {
            self.0 &= self.0 - 1;
            lowest
        })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        Bits(self.0).size_hint()
    }
}

impl SearchProblem for Queens {
    type State = Attacks;
    type Move = u64;
    type Moves = Squares;

    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut("lookahead", "a later row or an empty column has no safe square", Self::is_blocked)
        .skip("mirror", "the first queen stays in the left half", |board, attacks, square| {
            (attacks.columns == 0 && square.trailing_zeros() >= board.size.div_ceil(2)).into()
        })
        .keeps(Keeps::OneBelow)
        .given_order("left", "columns from left to right")
        .policy("default", "solve:lookahead,solve:strategy=restarts");

    #[inline]
    fn root(&self) -> Attacks {
        Attacks::default()
    }

    #[inline]
    fn moves(&self, attacks: &Attacks, _: Buffer<'_, u64>) -> Squares {
        Squares(self.safe(attacks, 0))
    }

    #[inline]
    fn apply(&self, attacks: &mut Attacks, square: u64) {
        attacks.columns |= square;
        attacks.rising = (attacks.rising | square) << 1;
        attacks.falling = (attacks.falling | square) >> 1;
    }

    #[inline]
    fn goal(&self, attacks: &Attacks) -> bool {
        attacks.columns == self.all_columns
    }

    fn key(&self, attacks: &Attacks, key: &mut Key) {
        key.extend(&[attacks.columns, attacks.rising & self.all_columns, attacks.falling]);
    }
}

impl Plugin for Queens {
    const NAME: &'static str = "queens";
    const ABOUT: &'static str = "N queens on an N×N board, none attacking another";
    const FORMAT: &'static str = "a board size per case, from 1 to 64; a 0 ends the file";
    const SIZES: std::ops::RangeInclusive<usize> = 1..=MAX_SIZE as usize;
    const CHECK_SIZES: std::ops::RangeInclusive<usize> = 1..=8;

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        input.skip_titles(|line| {
            // Words in another encoding read as symbols. One or two may be only a space before a size.
            let symbols = line.chars().filter(|c| !c.is_numeric() && !c.is_whitespace()).count();
            let is_text = |c: char| c.is_alphabetic() || c == '#' || (!c.is_ascii() && symbols > 2);
            let is_lone_word = !line.contains(|c: char| c.is_ascii() || c.is_numeric());
            (line.starts_with(is_text) || is_lone_word) && !line.contains('=')
        })?;
        Ok(Self::new(input.number("the board size", 0..=MAX_SIZE)?))
    }

    fn generate(size: usize, _: &mut Dice) -> String {
        size.to_string()
    }

    fn label(&self, square: u64) -> String {
        (square.trailing_zeros() + 1).to_string()
    }

    fn solution(&self, _: &Attacks, moves: &[u64]) -> String {
        let mut text = String::with_capacity(3 * moves.len());
        for column in moves.iter().map(|square| square.trailing_zeros() + 1) {
            text.extend(char::from_digit(column / 10, 10).filter(|&tens| tens != '0'));
            text.extend(char::from_digit(column % 10, 10));
            text.push(' ');
        }
        text.pop();
        text
    }

    fn draw(&self, attacks: &Attacks, moves: &[u64]) -> String {
        let row = |row: u32| {
            let (marked, mark, other) = match moves.get(row as usize) {
                Some(&queen) => (queen, "Q", "."),
                None => (self.safe(attacks, row - moves.len() as u32), ".", "x"),
            };
            (0..self.size)
                .map(|column| if marked >> column & 1 == 1 { mark } else { other })
                .collect::<Vec<_>>()
                .join(" ")
        };
        (0..self.size).map(row).collect::<Vec<_>>().join("\n")
    }
}
