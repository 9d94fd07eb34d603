//! Sharing a search among threads.

use std::ops::ControlFlow;

use super::outcome::Outcome;
use super::{Call, Search};
use crate::engine::levels::Walk;
use crate::engine::variants::Visitor;
use crate::model::count::Count;
use crate::model::observer::Node;
use crate::model::problem::SearchProblem;
use crate::model::undo::Rewind;
use crate::run::task::Task;

/// A problem that threads can share. It holds for any problem made of ordinary types.
pub trait Threaded:
    SearchProblem<State: Send + Rewind<Mark: Send>, Move: Send, Moves: Send> + Send + Sync
{
}

impl<P> Threaded for P where
    P: SearchProblem<State: Send + Rewind<Mark: Send>, Move: Send, Moves: Send> + Send + Sync
{
}

impl<P: Threaded> Search<'_, P> {
    /// Shares the search among this many threads once it has run for half a millisecond.
    ///
    /// Verdict, count, optimum and first solution stay the same. Restarts, a search with an
    /// observer, and [`solutions`](Self::solutions) use one thread. A panic on any thread ends the
    /// search and is raised again on the caller's.
    pub fn threads(mut self, threads: usize) -> Self {
        self.run.options.threads = threads;
        self.share = Some(|instance| Box::new(|work| instance.with_explorer(work)));
        self.share_level = Some(Walk::expand_together);
        self
    }

    /// Like [`for_each`](Self::for_each), on all the search's threads and in no fixed order. Other
    /// threads may bring a few more solutions after `visit` has asked for a stop.
    pub fn for_each_in_parallel(
        &mut self,
        visit: impl Fn(Node<'_, P>) -> ControlFlow<()> + Sync,
    ) -> Outcome<Count> {
        let visitors = |lend: &mut dyn FnMut(&mut dyn Visitor<P>)| lend(&mut &visit);
        let call =
            Call { visitor: Some(&mut &visit), visitors: Some(&visitors), ..Call::default() };
        Outcome::new(self.ask(Task::Enumerate, call), self.run.counted())
    }
}
