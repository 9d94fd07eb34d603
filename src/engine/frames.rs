//! Giving a node a frame on the explicit stack, and taking its moves, shuffled or not.

use super::Shuffled;
use super::dfs::Dfs;
use crate::model::dice::{Dice, child_seed};
use crate::model::moves::Cursor;
use crate::model::problem::SearchProblem;

impl<P: SearchProblem> Dfs<'_, P> {
    /// Where the moves of the next frame go.
    #[inline(always)]
    pub(super) fn buffer_end(&self) -> usize {
        self.engine.frames.last().map_or(0, |parent| parent.cursor.listed().end)
    }

    #[inline(always)]
    pub(super) fn note_target(&mut self, depth: usize, target: i64) {
        if const { P::OBJECTIVE.is_scored() } {
            let targets = &mut self.engine.targets;
            while targets.pop_if(|last| last.0 as usize >= depth).is_some() {}
            if targets.last().is_none_or(|last| last.1 != target) {
                targets.push((depth as u32, target));
            }
        }
    }

    /// Lists a node's moves, shuffled if the pass wants that.
    #[inline(always)]
    pub(super) fn push_frame(&mut self, state: &P::State) {
        let buffer_start = self.buffer_end();
        let cursor = match self.config.shuffle {
            None => self.rules.list_moves::<false>(
                self.rules.problem,
                state,
                self.store.lend(buffer_start),
            ),
            Some(_) => self.shuffled_cursor(state, buffer_start),
        };
        self.engine.push_frame(cursor, 0);
    }

    #[inline(never)]
    fn shuffled_cursor(&mut self, state: &P::State, buffer_start: usize) -> P::Moves {
        let (engine, shuffle) =
            (&mut *self.engine, self.config.shuffle.expect("the pass shuffles"));
        engine.shuffled.truncate(engine.frames.len());
        let (seed, start) = match engine.shuffled.last().zip(engine.frames.last()) {
            Some((parent, frame)) => {
                (child_seed(parent.seed, (frame.taken - 1).into()), parent.end)
            }
            None => (shuffle.seed, 0),
        };
        self.store.noise = shuffle.by_order.then_some(seed);
        let mut cursor = self.rules.cursor(state, self.store.lend(buffer_start));
        let mut shuffled = Shuffled { seed, moves: None, end: start };
        if self.store.noise.take().is_some() || !shuffle.by_order {
            let mut list = engine.shuffled_store.lend(start);
            while let Some(step) = cursor.take_move(&self.store.items) {
                list.push(step);
            }
            Dice::new(seed).shuffle(&mut list);
            (shuffled.end, shuffled.moves) = (start + list.len(), Some(list.finish()));
        }
        engine.shuffled.push(shuffled);
        cursor
    }

    /// The next move of the deepest frame, whatever the rules say of it.
    #[inline(always)]
    pub(super) fn take_move(&mut self) -> Option<P::Move> {
        let (depth, engine) = (self.engine.depth(), &mut *self.engine);
        let frame = &mut engine.frames[depth];
        let step = match engine.shuffled.get_mut(depth).and_then(|shuffled| shuffled.moves.as_mut())
        {
            Some(list) => list.take_move(&engine.shuffled_store.items),
            None => frame.cursor.take_move(&self.store.items),
        }?;
        frame.taken += 1;
        Some(step)
    }
}
