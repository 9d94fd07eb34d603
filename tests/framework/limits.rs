//! Stopping and going on.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use proptest::prelude::*;
use tremaux::{Buffer, Cancel, Key, Outcome, Rules, Search, SearchProblem, Stop, Task};

use crate::graph::{Graph, MOST, PLAIN, policies, sorted};
use crate::tasks::Subsets;
use crate::{for_each_objective, seeded};

fn in_parts<T>(mut task: impl FnMut() -> Outcome<T>) -> T {
    std::iter::repeat_with(|| task().finished()).flatten().next().unwrap()
}

fn parts_equal_one_run<const AIM: u8>(seed: u64, policy: &str, nodes: u64) {
    let graph = Graph::<AIM>::random(seed, 12);
    let search = || Search::new(&graph).policy(policy).unwrap().seed(seed);
    let (mut whole, mut broken) = (search(), search().max_nodes(nodes));
    assert_eq!(
        (in_parts(|| broken.count()), broken.nodes()),
        (whole.count().unwrap(), whole.nodes())
    );
    let [found, expected] = [in_parts(|| broken.best()), whole.best().unwrap()]
        .map(|best| best.map(|best| best.state.path));
    assert_eq!((found, broken.nodes()), (expected, whole.nodes()));
}

/// Each part is a new search that has only the frontier of the last.
fn a_frontier_is_enough<const AIM: u8>(seed: u64, policy: &str, nodes: u64) {
    let graph = Graph::<AIM>::random(seed, 11);
    let search = || Search::new(&graph).policy(policy).unwrap().seed(seed).max_nodes(nodes);
    let mut listed = Vec::new();
    let mut finish = |task| {
        let mut current = search();
        loop {
            let stop = match task {
                Task::Enumerate => current
                    .for_each(|node| {
                        listed.push(node.state.path.clone());
                        ControlFlow::Continue(())
                    })
                    .stop(),
                task => current.run(task),
            };
            current = search().resume(current.frontier().unwrap()).unwrap();
            if stop.is_none() {
                return current;
            }
        }
    };
    assert_eq!(
        finish(Task::Count { limit: None }).count().unwrap(),
        graph.best_paths().len() as u64
    );
    assert_eq!(finish(Task::Solve).best().unwrap().map(|best| best.score), graph.optimum());
    finish(Task::Enumerate);
    assert_eq!(sorted(listed), graph.best_paths());
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn stopping_every_few_nodes_changes_nothing(seed: u64, policy in policies(), nodes in 1..6u64) {
        for_each_objective!(parts_equal_one_run(seed, &policy, nodes));
    }

    #[test]
    fn a_search_resumes_from_its_frontier(seed: u64, policy in policies(), nodes in 1..9u64) {
        for_each_objective!(a_frontier_is_enough(seed, &policy, nodes));
    }

    #[test]
    fn a_limit_of_exactly_the_nodes_needed_is_enough(seed: u64, policy in policies()) {
        let graph = Graph::<MOST>::random(seed, 12);
        let search = |nodes| Search::new(&graph).policy(&policy).unwrap().max_nodes(nodes);
        let mut whole = search(u64::MAX);
        let count = whole.count();
        assert_eq!(search(whole.nodes()).count(), count);
        let mut short = search(whole.nodes() - 1);
        assert_eq!((short.count().stop(), short.nodes()), (Some(Stop::NodeLimit), whole.nodes() - 1));
    }
}

#[test]
fn a_stopped_search_gives_the_best_so_far() {
    let graph = (0..)
        .map(|seed| Graph::<MOST>::random(seed, 14))
        .find(|graph| graph.paths().first().is_some_and(|first| Some(first.1) < graph.optimum()))
        .unwrap();
    let mut search = Search::new(&graph).policy("none").unwrap().max_nodes(1);
    let first = std::iter::repeat_with(|| search.best()).find_map(|outcome| match outcome {
        Outcome::Stopped { so_far, .. } => so_far,
        Outcome::Finished(_) => panic!("a better solution is still to come"),
    });
    assert_eq!(first.unwrap().score, graph.paths()[0].1);
}

#[test]
fn time_limits_and_cancel_handles_stop_an_endless_count() {
    assert_eq!(
        Search::owning(Subsets(200)).time_limit(Duration::from_millis(2)).count().stop(),
        Some(Stop::TimeLimit)
    );

    let cancel = Cancel::new();
    let mut reports = Vec::new();
    let report = |progress: &tremaux::Progress| {
        reports.push((progress.nodes, progress.share));
        if reports.len() == 3 {
            cancel.cancel();
        }
    };
    assert_eq!(
        Search::owning(Subsets(200))
            .cancel_on(&cancel)
            .on_progress(Duration::ZERO, report)
            .count()
            .stop(),
        Some(Stop::Cancelled)
    );
    assert!(
        reports.is_sorted() && reports[0].0 < reports[2].0 && reports[2].1 < 0.01,
        "{reports:?}"
    );
}

#[test]
fn a_stopped_iterator_ends_with_the_reason() {
    let items: Vec<_> = Search::owning(Subsets(9))
        .max_nodes(3)
        .solutions()
        .map(|item| item.map(|found| found.moves.len()))
        .collect();
    assert_eq!(items, [Ok(0), Ok(1), Ok(2), Err(Stop::NodeLimit)]);
}

#[test]
fn a_frontier_from_another_tree_is_refused() {
    let mut search = Search::owning(Subsets(30)).max_nodes(25);
    assert!(search.count().stop().is_some());
    assert!(Search::new(&Graph::<PLAIN>::random(1, 5)).resume(search.frontier().unwrap()).is_err());
}

#[test]
fn a_cancel_is_noticed_within_a_few_nodes_however_long_the_search_has_run() {
    let (cancel, calls) = (Cancel::new(), std::sync::Arc::new(AtomicU64::new(0)));
    let (handle, counter) = (cancel.clone(), calls.clone());
    let book = tremaux::Rulebook::new().cut("cancels", "", move |_, _| {
        if counter.fetch_add(1, Ordering::Relaxed) == 200_000 {
            handle.cancel();
        }
        false
    });
    let policy = book.unwrap().policy("cancels").unwrap();
    let mut search = Search::owning(Subsets(200)).with_policy(&policy).cancel_on(&cancel);
    assert_eq!(search.count().stop(), Some(Stop::Cancelled));
    assert!(search.nodes() <= 200_001 + 64, "{}", search.nodes());
}

/// Below the root's one child, a rule skips all but the last of very many moves, and cancels the search
/// on the way.
struct Skipped {
    cancel: Cancel,
    skips: AtomicU64,
}

impl Skipped {
    const MOVES: u64 = 100_000;
    const CANCELS_AT: u64 = 1000;
}

impl SearchProblem for Skipped {
    type State = u32;
    type Move = u64;
    type Moves = Range<u64>;

    const RULES: Rules<Self> = Rules::<Self>::new().skip("skip", "", |problem, &depth, step| {
        let is_skipped = depth == 1 && step + 1 < Self::MOVES;
        if is_skipped && problem.skips.fetch_add(1, Ordering::Relaxed) == Self::CANCELS_AT {
            problem.cancel.cancel();
        }
        is_skipped.into()
    });

    fn root(&self) -> u32 {
        0
    }

    fn moves(&self, &depth: &u32, _: Buffer<'_, u64>) -> Range<u64> {
        0..[1, Self::MOVES, 0][depth as usize]
    }

    fn apply(&self, depth: &mut u32, _: u64) {
        *depth += 1;
    }

    fn goal(&self, &depth: &u32) -> bool {
        depth == 2
    }

    fn key(&self, depth: &u32, key: &mut Key) {
        key.add(depth);
    }
}

#[test]
fn a_cancel_is_noticed_among_moves_that_are_skipped() {
    // The recursion without and with the memo, the explicit stack, and levels.
    for policy in ["skip", "skip,memo", "skip,strategy=deepen", "skip,levels"] {
        let problem = Skipped { cancel: Cancel::new(), skips: 0.into() };
        let mut search = Search::new(&problem).policy(policy).unwrap().cancel_on(&problem.cancel);
        assert_eq!(search.count().stop(), Some(Stop::Cancelled), "{policy}");
        let skips = problem.skips.load(Ordering::Relaxed);
        assert!(skips <= Skipped::CANCELS_AT + 130, "{policy}: {skips}");

        let mut resumed = Search::new(&problem).resume(search.frontier().unwrap()).unwrap();
        assert_eq!(resumed.count().unwrap(), 1, "{policy}");
        assert_eq!(search.cancel_on(&Cancel::new()).count().unwrap(), 1, "{policy}");
    }
}
