//! Counting solutions by class.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::outcome::Outcome;
use super::{Call, Search};
use crate::engine::variants::Visitor;
use crate::model::count::Count;
use crate::model::observer::Node;
use crate::model::problem::SearchProblem;
use crate::run::task::Task;

/// The counts of a stopped [`Search::count_by`], and how many solutions they cover.
type Classes<K> = (BTreeMap<K, Count>, Count);

impl<P: SearchProblem> Search<'_, P> {
    /// For each class, how many of the solutions that [`count`](Self::count) counts are in it.
    ///
    /// It visits each solution. Classes are no part of the frontier, so it goes on from a stop only in
    /// the same search, and otherwise starts over.
    pub fn count_by<K>(
        &mut self,
        class: impl Fn(Node<'_, P>) -> K + Sync,
    ) -> Outcome<BTreeMap<K, Count>>
    where
        K: Ord + Hash + Clone + Send + 'static,
    {
        let listed = self.begin(Task::Enumerate).counted();
        let earlier = self.classes.take().and_then(|classes| classes.downcast::<Classes<K>>().ok());
        let classes = match earlier {
            Some(earlier) if earlier.1 == listed => earlier.0,
            _ if listed == 0 => BTreeMap::new(),
            _ => {
                self.forget();
                BTreeMap::new()
            }
        };
        let classes = Mutex::new(classes);
        let visitors = |lend: &mut dyn FnMut(&mut dyn Visitor<P>)| {
            let mut counts = HashMap::<K, u64, FixedState>::default();
            lend(&mut |node: Node<'_, P>| {
                *counts.entry(class(node)).or_default() += 1;
                ControlFlow::Continue(())
            });
            let mut classes = classes.lock().unwrap_or_else(PoisonError::into_inner);
            for (class, count) in counts {
                *classes.entry(class).or_default() += &count.into();
            }
        };
        let mut stop = None;
        visitors(&mut |visitor| {
            let call =
                Call { visitor: Some(visitor), visitors: Some(&visitors), ..Call::default() };
            stop = self.ask(Task::Enumerate, call);
        });
        let classes = classes.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.classes = stop.map(|_| Box::new((classes.clone(), self.run.counted())) as _);
        Outcome::new(stop, classes)
    }

    /// For each score, the number of solutions that have it: of all, or of those
    /// [`within`](Self::within) a limit. Unlike [`count_by`](Self::count_by), it takes the counts of
    /// whole subtrees from the memo.
    pub fn count_by_score(&mut self) -> Outcome<BTreeMap<i64, Count>> {
        let stop = self.run(Task::CountByScore);
        let classes = self.run.frontier().into_iter().flat_map(|frontier| frontier.tally.classes());
        Outcome::new(
            stop,
            classes.map(|(value, count)| (P::OBJECTIVE.orient(value), count.clone())).collect(),
        )
    }
}
