//! Counting solutions by class.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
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

/// One thread's counts. Most classes are small numbers, and a hash table would cost as much as a node,
/// so the first class to come to a slot is counted there.
struct Counter<K> {
    slots: [Option<(K, u64)>; 128],
    others: HashMap<K, u64, FixedState>,
}

impl<K: Eq + Hash> Counter<K> {
    fn new() -> Self {
        Self { slots: [const { None }; _], others: HashMap::default() }
    }

    #[inline(always)]
    fn add(&mut self, class: K) {
        let mut slot = Slot(0);
        class.hash(&mut slot);
        match &mut self.slots[slot.0 as usize % 128] {
            Some((held, count)) if *held == class => *count += 1,
            Some(_) => self.add_other(class),
            empty => *empty = Some((class, 1)),
        }
    }

    #[cold]
    #[inline(never)]
    fn add_other(&mut self, class: K) {
        *self.others.entry(class).or_default() += 1;
    }
}

/// A hash under which a small number is itself.
struct Slot(u64);

impl Hasher for Slot {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.chunks(size_of::<u64>()) {
            let lowest =
                if cfg!(target_endian = "little") { word[0] } else { word[word.len() - 1] };
            self.0 = self.0.wrapping_mul(19).wrapping_add(lowest.into());
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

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
            let mut counter = Counter::new();
            lend(&mut |node: Node<'_, P>| {
                counter.add(class(node));
                ControlFlow::Continue(())
            });
            let mut classes = classes.lock().unwrap_or_else(PoisonError::into_inner);
            for (class, count) in counter.slots.into_iter().flatten().chain(counter.others) {
                *classes.entry(class).or_default() += &count.into();
            }
        };
        let mut stop = None;
        visitors(&mut |visitor| {
            let call =
                Call { visitor: Some(visitor), visitors: Some(&visitors), ..Call::default() };
            stop = self.call(Task::Enumerate, call);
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
