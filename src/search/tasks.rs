//! The tasks: first, best, count and list.

use std::ops::ControlFlow;

use web_time::Instant;

use super::outcome::{Outcome, Solution};
use super::{Call, Search};
use crate::model::count::Count;
use crate::model::observer::Node;
use crate::model::problem::SearchProblem;
use crate::run::limits::Stop;
use crate::run::task::Task;

impl<'a, P: SearchProblem> Search<'a, P> {
    /// The leftmost solution in move order, whatever its score.
    pub fn first(&mut self) -> Outcome<Option<Solution<P>>> {
        unboxed(self.ask(Task::First, Call::default()), self.take_solution())
    }

    /// A solution with the best score, by branch and bound; without a score, the first. When
    /// stopped, the best so far, which [`proved_bound`](Self::proved_bound) puts a limit on.
    pub fn best(&mut self) -> Outcome<Option<Solution<P>>> {
        unboxed(self.run(Task::Solve), self.take_solution())
    }

    /// The `size` best solutions, best first, or all if there are fewer. When stopped, the best so far.
    /// Which of those that tie for last place are taken may vary with the policy and the threads.
    pub fn top(&mut self, size: usize) -> Outcome<Vec<Solution<P>>> {
        let stop = self.run(Task::Top { size: size as u64 });
        let mut solutions = Vec::new();
        self.replay_kept(0, &|| None, &mut |kept| solutions.extend(kept.node().map(Solution::new)));
        Outcome::new(stop, solutions)
    }

    /// The number of solutions. With a score it first proves the optimum, then counts the solutions
    /// that reach it, unless [`within`](Self::within) says which to count.
    pub fn count(&mut self) -> Outcome<Count> {
        self.count_to(None)
    }

    /// [`count`](Self::count), or `limit` if that is less. A limit of 2 tests for a unique solution.
    pub fn count_up_to(&mut self, limit: u64) -> Outcome<Count> {
        self.count_to(Some(limit))
    }

    fn count_to(&mut self, limit: Option<u64>) -> Outcome<Count> {
        Outcome::new(self.ask(Task::Count { limit }, Call::default()), self.run.counted())
    }

    /// `size` independent picks from the solutions that [`count`](Self::count) counts, each exactly
    /// uniform, and fixed by the policy and the seed. None if there is no solution, or when stopped.
    ///
    /// It counts, then walks to the picks: past whole subtrees with a memo, through all without.
    pub fn sample(&mut self, size: usize) -> Outcome<Vec<Solution<P>>> {
        let deadline = self.run.options.deadline();
        let stop = self.run(Task::Sample { size: size as u64 }).or_else(|| {
            let mut picks = std::mem::take(&mut self.picks);
            let stop = self.visit_kept(picks.len(), deadline, &mut |kept| {
                picks.extend(kept.node().map(Solution::new))
            });
            self.picks = picks;
            stop
        });
        Outcome::new(
            stop,
            if stop.is_none() { std::mem::take(&mut self.picks) } else { Vec::new() },
        )
    }

    /// Lends `visit` each solution that [`count`](Self::count) counts, in move order, without copying
    /// it. `Break` stops the search. Gives the number visited so far. A call after the last solution
    /// starts over.
    pub fn for_each(
        &mut self,
        mut visit: impl FnMut(Node<'_, P>) -> ControlFlow<()>,
    ) -> Outcome<Count> {
        let stop = self.ask(Task::Enumerate, Call { visitor: Some(&mut visit), ..Call::default() });
        Outcome::new(stop, self.run.counted())
    }

    /// The same solutions, found as they are asked for. The limits cover the whole iteration.
    pub fn solutions(mut self) -> Solutions<'a, P> {
        self.begin(Task::Enumerate);
        let options = &self.run.options;
        Solutions {
            last_node: self.nodes().saturating_add(options.max_nodes),
            deadline: options.deadline(),
            has_ended: false,
            search: self,
        }
    }

    /// Works on a task without asking for its result, and says what stopped it, if anything did.
    #[inline]
    pub fn run(&mut self, task: Task) -> Option<Stop> {
        self.ask(task, Call::default()).or_else(|| self.stray_score(task))
    }

    /// The best score found so far.
    pub fn best_score(&self) -> Option<i64> {
        Some(P::OBJECTIVE.orient(self.run.frontier()?.best_value()?))
    }

    /// A score that no solution beats, by what the current task has searched and what the bounds say of
    /// the rest. Once [`best`](Self::best) is finished, that is the optimum. `None` if no rule sets a
    /// limit, or if there is no solution.
    pub fn proved_bound(&self) -> Option<i64> {
        let frontier = self.rest().filter(|_| P::OBJECTIVE.is_scored())?;
        let value = self.with_spare(|spare, schedules, seed| {
            frontier.upper_bound(spare, schedules, seed, None)
        });
        Some(P::OBJECTIVE.orient(value??))
    }
}

/// A function of its own, so that its copies of a large state are not on the stack during the search.
fn unboxed<T>(stop: Option<Stop>, solution: Option<Box<T>>) -> Outcome<Option<T>> {
    Outcome::new(stop, solution.map(|solution| *solution))
}

/// A lazy iterator of solutions. If the search is stopped, its last item is the `Err` that says why,
/// so a part is never mistaken for the whole.
pub struct Solutions<'a, P: SearchProblem> {
    search: Search<'a, P>,
    last_node: u64,
    deadline: Option<Instant>,
    has_ended: bool,
}

impl<'a, P: SearchProblem> Solutions<'a, P> {
    /// The search, for its node count, statistics or frontier.
    pub fn search(&self) -> &Search<'a, P> {
        &self.search
    }
}

impl<P: SearchProblem> Iterator for Solutions<'_, P> {
    type Item = Result<Solution<P>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let search = &mut self.search;
        if self.has_ended || search.run.frontier()?.finished {
            return None;
        }
        let time_left =
            self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        search.run.options.max_nodes = self.last_node - search.nodes();
        search.run.options.time_limit = time_left;
        let mut found = None;
        let stop = match time_left {
            Some(left) if left.is_zero() => Some(Stop::TimeLimit),
            _ => (search.for_each(|node| {
                found = Some(Solution::new(node));
                ControlFlow::Break(())
            }))
            .stop(),
        };
        self.has_ended = found.is_none();
        found.map(Ok).or(stop.map(Err))
    }
}

impl<P: SearchProblem> std::iter::FusedIterator for Solutions<'_, P> {}
