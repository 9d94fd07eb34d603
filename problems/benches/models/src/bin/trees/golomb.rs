//! The shortest Golomb ruler with so many marks: wide nodes, and a bound.

use tremaux::*;

const LONGEST: u32 = 63;

pub struct Golomb(pub u32);

#[derive(Clone, Copy)]
pub struct Ruler {
    /// The marks, by their distance back from the last.
    marks: u64,
    distances: u64,
    length: u32,
    missing: u32,
}

impl Ruler {
    fn extended(self, gap: u32) -> Self {
        let marks = self.marks << gap;
        Self {
            marks: marks | 1,
            distances: self.distances | marks,
            length: self.length + gap,
            missing: self.missing - 1,
        }
    }

    fn least_length(&self) -> u32 {
        self.length + self.missing * (self.missing + 1) / 2
    }
}

impl Golomb {
    pub fn plain(&self) -> i64 {
        fn go(ruler: Ruler, best: &mut u32) {
            if ruler.least_length() >= *best {
                return;
            }
            if ruler.missing == 0 {
                *best = ruler.length;
                return;
            }
            for gap in 1..LONGEST - ruler.length {
                if ruler.marks << gap & ruler.distances == 0 {
                    go(ruler.extended(gap), best);
                }
            }
        }
        let mut best = u32::MAX;
        go(self.root(), &mut best);
        best.into()
    }
}

impl SearchProblem for Golomb {
    type State = Ruler;
    type Move = u32;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> =
        Rules::<Self>::new()
            .bound("gaps", "the gaps to come differ", |_, ruler| ruler.least_length().into());

    fn root(&self) -> Ruler {
        Ruler { marks: 1, distances: 0, length: 0, missing: self.0 - 1 }
    }
    fn moves(&self, ruler: &Ruler, buffer: Buffer<u32>) -> Listed {
        let room = if ruler.missing == 0 { 0 } else { LONGEST - ruler.length };
        buffer.filter(1..room, |gap| ruler.marks << gap & ruler.distances == 0)
    }
    fn apply(&self, ruler: &mut Ruler, gap: u32) {
        *ruler = ruler.extended(gap);
    }
    fn goal(&self, ruler: &Ruler) -> bool {
        ruler.missing == 0
    }
    fn score(&self, ruler: &Ruler) -> i64 {
        ruler.length.into()
    }
}
