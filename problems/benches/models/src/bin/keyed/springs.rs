//! The ways to fill in a row such as `?#..??#?` so that its runs of `#` have given lengths, as on
//! day 12 of Advent of Code 2023.

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Springs {
    row: Vec<u8>,
    runs: Vec<usize>,
}

impl Springs {
    /// A random row with over half of it hidden, written `copies` times with `?` between.
    pub fn new(copies: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let length = dice.between(10, 20);
        let mut row: Vec<u8> = (0..length).map(|_| b".#"[dice.below(2)]).collect();
        let runs: Vec<_> =
            row.split(|&spring| spring == b'.').map(<[u8]>::len).filter(|&run| run > 0).collect();
        row.iter_mut().filter(|_| dice.chance(0.6)).for_each(|spring| *spring = b'?');
        Self { row: vec![row; copies].join(&b'?'), runs: runs.repeat(copies) }
    }

    fn can_skip(&self, at: usize) -> bool {
        self.row.get(at).is_some_and(|&spring| spring != b'#')
    }

    fn can_start(&self, at: usize, run: usize) -> bool {
        let Some(length) = self.runs.get(run) else { return false };
        self.row.get(at..at + length).is_some_and(|springs| !springs.contains(&b'.'))
            && self.row.get(at + length) != Some(&b'#')
    }

    pub fn plain(&self) -> u64 {
        fn go(
            p: &Springs,
            at: usize,
            run: usize,
            memo: &mut FxHashMap<(usize, usize), u64>,
        ) -> u64 {
            if at >= p.row.len() {
                return u64::from(run == p.runs.len());
            }
            if let Some(&count) = memo.get(&(at, run)) {
                return count;
            }
            let mut count = 0;
            if p.can_skip(at) {
                count += go(p, at + 1, run, memo);
            }
            if p.can_start(at, run) {
                count += go(p, at + p.runs[run] + 1, run + 1, memo);
            }
            memo.insert((at, run), count);
            count
        }
        go(self, 0, 0, &mut FxHashMap::default())
    }
}

impl SearchProblem for Springs {
    type State = (usize, usize);
    type Move = bool;
    type Moves = Listed;

    fn root(&self) -> (usize, usize) {
        (0, 0)
    }
    fn moves(&self, &(at, run): &(usize, usize), mut buffer: Buffer<bool>) -> Listed {
        buffer.push_if(self.can_skip(at), false);
        buffer.push_if(self.can_start(at, run), true);
        buffer.finish()
    }
    fn apply(&self, (at, run): &mut (usize, usize), starts_run: bool) {
        if starts_run {
            *at += self.runs[*run];
            *run += 1;
        }
        *at += 1;
    }
    fn goal(&self, &(at, run): &(usize, usize)) -> bool {
        at >= self.row.len() && run == self.runs.len()
    }
    fn key(&self, state: &(usize, usize), key: &mut Key) {
        key.add(state);
    }
}
