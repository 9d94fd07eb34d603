//! Sticks (HDU 1455), the puzzle that `docs/tutorial.md` builds step by step.

use tremaux::*;

/// The pieces' lengths, longest first.
#[derive(Debug)]
pub struct Sticks {
    pieces: Vec<u32>,
}

/// Some whole sticks, and perhaps one that is begun.
#[derive(Clone, Debug, Hash)]
pub struct Bench {
    /// The length of every stick; 0 until it is chosen.
    length: u32,
    /// A bit for each piece that is not in a stick yet.
    loose: u64,
    /// What the begun stick still lacks; 0 between sticks.
    gap: u32,
    /// The loose pieces that may come next.
    offered: u64,
}

/// The first move chooses the length. Each later one adds a piece, known by its index.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Every stick is this long.
    Length(u32),
    /// This piece goes into the begun stick, or begins one.
    Piece(u32),
}

impl Sticks {
    fn new(mut pieces: Vec<u32>) -> Self {
        pieces.sort_by(|a, b| b.cmp(a));
        Self { pieces }
    }

    fn lengths(&self, set: u64) -> impl Iterator<Item = u32> {
        Bits(set).map(|index| self.pieces[index as usize])
    }
}

impl SearchProblem for Sticks {
    type State = Bench;
    type Move = Step;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = RULES;

    fn root(&self) -> Bench {
        let all = u64::MAX >> (64 - self.pieces.len());
        Bench { length: 0, loose: all, gap: 0, offered: all }
    }

    fn moves(&self, bench: &Bench, buffer: Buffer<'_, Step>) -> Listed {
        if bench.length == 0 {
            let total: u32 = self.lengths(bench.loose).sum();
            let lengths = (self.pieces[0]..=total).filter(|&length| total.is_multiple_of(length));
            buffer.fill(lengths.map(Step::Length))
        } else if bench.gap == 0 {
            buffer.fill(Bits(bench.loose).take(1).map(Step::Piece))
        } else {
            let fits = |&index: &u32| self.pieces[index as usize] <= bench.gap;
            buffer.fill(Bits(bench.offered).filter(fits).map(Step::Piece))
        }
    }

    fn apply(&self, bench: &mut Bench, step: Step) {
        match step {
            Step::Length(length) => bench.length = length,
            Step::Piece(index) => {
                let room = if bench.gap == 0 { bench.length } else { bench.gap };
                bench.gap = room - self.pieces[index as usize];
                bench.loose &= !(1 << index);
                bench.offered = bench.loose & if bench.gap == 0 { !0 } else { !0 << index };
            }
        }
    }

    fn goal(&self, bench: &Bench) -> bool {
        bench.loose == 0
    }

    fn prune(&self, bench: &Bench) -> bool {
        self.lengths(bench.offered).sum::<u32>() < bench.gap
    }

    fn score(&self, bench: &Bench) -> i64 {
        bench.length.into()
    }

    fn key(&self, bench: &Bench, key: &mut Key) {
        if bench.gap == 0 {
            key.add(bench);
        }
    }
}

const RULES: Rules<Sticks> = Rules::<Sticks>::new()
    .bound("length", "the sticks never get shorter", |_, bench| bench.length.into())
    .skip("twins", "of equal pieces, try only the first", twins)
    .keeps(Keeps::OneBelow)
    .skip("exact", "if a piece fills the gap, try no other", exact)
    .keeps(Keeps::OneBelow);

fn twins(sticks: &Sticks, bench: &Bench, step: Step) -> Skip {
    let Step::Piece(index @ 1..) = step else { return Skip::No };
    let is_twin = sticks.pieces[index as usize - 1] == sticks.pieces[index as usize];
    (is_twin && bench.offered >> (index - 1) & 1 == 1).into()
}

fn exact(sticks: &Sticks, bench: &Bench, step: Step) -> Skip {
    let Step::Piece(index) = step else { return Skip::No };
    let can_fill = sticks.lengths(bench.offered).any(|piece| piece == bench.gap);
    (can_fill && sticks.pieces[index as usize] != bench.gap).into()
}

impl Plugin for Sticks {
    const NAME: &'static str = "sticks";
    const SIZES: std::ops::RangeInclusive<usize> = 1..=64;
    const CHECK_SIZES: std::ops::RangeInclusive<usize> = 1..=8;
    const TERMINATOR: &'static str = "0";

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        let count = input.number("the number of pieces", 0..=64)?;
        let pieces = (0..count).map(|_| input.number("a piece's length", 1..=50));
        let pieces = pieces.collect::<Result<Vec<u32>, _>>()?;
        Ok((count > 0).then(|| Self::new(pieces)))
    }

    fn generate(size: usize, dice: &mut Dice) -> String {
        let pieces: Vec<_> = (0..size).map(|_| dice.between(1, size.min(50)).to_string()).collect();
        format!("{size}\n{}", pieces.join(" "))
    }

    fn label(&self, step: Step) -> String {
        match step {
            Step::Length(length) => format!("length={length}"),
            Step::Piece(index) => format!("{}#{index}", self.pieces[index as usize]),
        }
    }

    fn draw(&self, bench: &Bench, _: &[Step]) -> String {
        let loose: Vec<_> = self.lengths(bench.loose).collect();
        format!("length {}, gap {}\nloose {loose:?}", bench.length, bench.gap)
    }
}

fn main() -> std::process::ExitCode {
    Cli::new().plugin::<Sticks>().run()
}

#[test]
fn the_sample_is_sound() {
    check!([Sticks::new(vec![5, 2, 1, 5, 2, 1, 5, 2, 1])]);
}

#[cfg(test)]
fn small_sticks() -> impl proptest::strategy::Strategy<Value = Sticks> {
    use proptest::prelude::*;
    prop::collection::vec(1..=8u32, 1..=7).prop_map(Sticks::new)
}

#[test]
fn the_rules_are_sound() {
    println!("{}", check!(any: small_sticks()));
}

#[test]
fn halves_is_caught() -> Result<(), PolicyError> {
    let rules =
        Rulebook::<Sticks>::new().cut("halves", "too many long pieces", |sticks, bench| {
            let long = sticks.lengths(bench.loose).filter(|piece| 2 * piece >= bench.length);
            let total: u32 = sticks.lengths(bench.loose).sum();
            bench.length > 0 && long.count() as u32 > total.div_ceil(bench.length)
        })?;
    let check = check::Check { rules, ..check::Check::with_view(view!(Sticks)) };
    let report = check.any(small_sticks());
    println!("{report}");
    assert_eq!(report.fault.and_then(|fault| fault.rule), Some("halves"));
    Ok(())
}

#[test]
fn the_policies_agree() -> Result<(), PolicyError> {
    let mut dice = Dice::new(1);
    let mut random = || Sticks::new((0..12).map(|_| dice.between(1, 12) as u32).collect());
    let policies = ["none", "length", "length,twins", "default"];
    let comparison = compare::policies((0..20).map(|_| random()), Task::Solve, &policies)?;
    println!("{comparison}");
    assert!(comparison.disagreements.is_empty());
    Ok(())
}
