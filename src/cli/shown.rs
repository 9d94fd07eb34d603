//! A solution as the texts that are printed of it.

use std::collections::HashMap;

use crate::search::outcome::Solution;
use crate::tools::plugin::Plugin;

/// The texts that are wanted. Each may be long, or slow to make.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub answer: bool,
    pub solution: bool,
    pub drawing: bool,
}

/// It has the parts that were wanted. Of "no solution" there is only an answer.
#[derive(Clone, Default)]
pub(super) struct Shown {
    pub answer: Option<String>,
    pub solution: Option<String>,
    pub drawing: Option<String>,
    pub score: Option<i64>,
}

impl Shown {
    /// All but the answer, which needs a copy of the state.
    #[inline]
    pub fn of_goal<P: Plugin>(
        problem: &P,
        state: &P::State,
        moves: &[P::Move],
        parts: Parts,
    ) -> Self {
        Self {
            answer: None,
            solution: parts.solution.then(|| problem.solution(state, moves)),
            drawing: parts.drawing.then(|| problem.draw(state, moves)),
            score: Some(problem.score(state)),
        }
    }

    pub fn of_answer<P: Plugin>(problem: &P, found: Option<&Solution<P>>, parts: Parts) -> Self {
        let goal = found.map(|found| Self::of_goal(problem, &found.state, &found.moves, parts));
        Self { answer: Some(problem.answer(found)), ..goal.unwrap_or_default() }
    }

    fn bytes(&self) -> usize {
        let texts = [&self.answer, &self.solution, &self.drawing].into_iter().flatten();
        size_of::<Self>() + texts.map(String::len).sum::<usize>()
    }
}

/// Solutions by their paths, for as long as there is room.
pub(super) struct Remembered {
    by_path: HashMap<Box<[u32]>, Shown>,
    bytes_left: usize,
}

impl Remembered {
    pub fn new(bytes: usize) -> Self {
        Self { by_path: HashMap::new(), bytes_left: bytes }
    }

    pub fn get_or(
        &mut self,
        path: &[u32],
        replay: impl FnOnce() -> Option<Shown>,
    ) -> Option<Shown> {
        if let Some(shown) = self.by_path.get(path) {
            return Some(shown.clone());
        }
        let shown = replay()?;
        if let Some(left) = self.bytes_left.checked_sub(size_of_val(path) + shown.bytes()) {
            self.bytes_left = left;
            self.by_path.insert(path.into(), shown.clone());
        }
        Some(shown)
    }
}
