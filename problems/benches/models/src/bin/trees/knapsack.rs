//! The 0/1 knapsack, with the plainest bound.

use tremaux::*;

pub struct Knapsack {
    weight: Vec<u64>,
    worth: Vec<i64>,
    rest: Vec<i64>,
    room: u64,
}

impl Knapsack {
    pub fn new(weight: Vec<u64>) -> Self {
        let worth: Vec<i64> = weight.iter().map(|&w| w as i64 + 100).collect();
        let rest = (0..=worth.len()).map(|i| worth[i..].iter().sum()).collect();
        Self { room: weight.iter().sum::<u64>() / 2, weight, worth, rest }
    }
    pub fn plain(&self) -> i64 {
        fn go(p: &Knapsack, i: usize, room: u64, worth: i64, best: &mut i64) {
            if worth + p.rest[i] <= *best {
                return;
            }
            if i == p.weight.len() {
                *best = worth;
                return;
            }
            if p.weight[i] <= room {
                go(p, i + 1, room - p.weight[i], worth + p.worth[i], best)
            }
            go(p, i + 1, room, worth, best)
        }
        let mut best = -1;
        go(self, 0, self.room, 0, &mut best);
        best
    }
}

impl SearchProblem for Knapsack {
    type State = (usize, u64, i64);
    type Move = bool;
    type Moves = Listed;
    const OBJECTIVE: Objective = Objective::Maximize;
    const RULES: Rules<Self> =
        Rules::<Self>::new().bound("rest", "all the rest", |p, s| s.2 + p.rest[s.0]);
    fn root(&self) -> Self::State {
        (0, self.room, 0)
    }
    fn moves(&self, s: &Self::State, mut buffer: Buffer<bool>) -> Listed {
        if s.0 < self.weight.len() {
            buffer.push_if(self.weight[s.0] <= s.1, true);
            buffer.push(false);
        }
        buffer.finish()
    }
    fn apply(&self, s: &mut Self::State, take: bool) {
        if take {
            (s.1, s.2) = (s.1 - self.weight[s.0], s.2 + self.worth[s.0])
        }
        s.0 += 1;
    }
    fn goal(&self, s: &Self::State) -> bool {
        s.0 == self.weight.len()
    }
    fn score(&self, s: &Self::State) -> i64 {
        s.2
    }
}
