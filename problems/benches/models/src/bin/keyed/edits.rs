//! The edit distance of two texts, keyed by the place in each.

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Edits(pub Vec<u64>, pub Vec<u64>);

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Replace,
    Delete,
    Insert,
}

impl Edits {
    pub fn plain(&self) -> Option<i64> {
        fn go(p: &Edits, i: usize, j: usize, memo: &mut FxHashMap<(usize, usize), i64>) -> i64 {
            if i == p.0.len() || j == p.1.len() {
                return (p.0.len() - i + p.1.len() - j) as i64;
            }
            if let Some(&distance) = memo.get(&(i, j)) {
                return distance;
            }
            let replace = i64::from(p.0[i] != p.1[j]) + go(p, i + 1, j + 1, memo);
            let distance = replace.min(1 + go(p, i + 1, j, memo)).min(1 + go(p, i, j + 1, memo));
            memo.insert((i, j), distance);
            distance
        }
        Some(go(self, 0, 0, &mut FxHashMap::default()))
    }
}

impl SearchProblem for Edits {
    type State = (usize, usize, i64);
    type Move = Edit;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Minimize;

    fn root(&self) -> Self::State {
        (0, 0, 0)
    }
    fn moves(&self, &(i, j, _): &Self::State, mut buffer: Buffer<Edit>) -> Listed {
        buffer.push_if(i < self.0.len() && j < self.1.len(), Edit::Replace);
        buffer.push_if(i < self.0.len(), Edit::Delete);
        buffer.push_if(j < self.1.len(), Edit::Insert);
        buffer.finish()
    }
    fn apply(&self, state: &mut Self::State, edit: Edit) {
        let (i, j, edits) = *state;
        *state = match edit {
            Edit::Replace => (i + 1, j + 1, edits + i64::from(self.0[i] != self.1[j])),
            Edit::Delete => (i + 1, j, edits + 1),
            Edit::Insert => (i, j + 1, edits + 1),
        };
    }
    fn goal(&self, &(i, j, _): &Self::State) -> bool {
        i == self.0.len() && j == self.1.len()
    }
    fn score(&self, &(.., edits): &Self::State) -> i64 {
        edits
    }
    fn key(&self, &(i, j, _): &Self::State, key: &mut Key) {
        key.add(&(i, j));
    }
}
