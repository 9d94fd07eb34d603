//! Every task against brute force.

use std::ops::{ControlFlow, Range};

use proptest::prelude::*;
use tremaux::{Buffer, Node, Observer, Search, SearchProblem, Verdict};

use crate::graph::{Graph, PLAIN, policies, sorted};
use crate::memo::Lattice;
use crate::{for_each_objective, seeded};

fn agrees_with_brute_force<const AIM: u8>(seed: u64, policy: &str, memo_size: usize) {
    let graph = Graph::<AIM>::random(seed, 14);
    let search = || Search::new(&graph).policy(policy).unwrap().seed(seed).memo_size(memo_size);
    let (all, best) = (graph.paths(), graph.best_paths());

    let first = search().first().unwrap();
    assert_eq!(first.is_some(), !all.is_empty());
    assert!(first.is_none_or(|first| all.contains(&(first.state.path, first.score))));

    let found = search().best().unwrap();
    assert_eq!(found.as_ref().map(|found| found.score), graph.optimum());
    assert!(found.is_none_or(|found| best.contains(&found.state.path)));

    assert_eq!(search().count().unwrap(), best.len() as u64);
    for limit in [0, 1, 3] {
        assert_eq!(search().count_up_to(limit).unwrap(), limit.min(best.len() as u64));
    }
    assert_eq!(sorted(search().solutions().map(|found| found.unwrap().state.path).collect()), best);
    assert_eq!(search().for_each(|_| ControlFlow::Continue(())).unwrap(), best.len() as u64);
}

proptest! {
    #![proptest_config(seeded(2500))]

    #[test]
    fn every_task_agrees_with_brute_force(seed: u64, policy in policies(), memo_size in prop::sample::select(vec![0, 700, 4096, 256 << 20])) {
        for_each_objective!(agrees_with_brute_force(seed, &policy, memo_size));
    }

    #[test]
    fn solutions_come_leftmost_first_and_every_state_is_a_node(seed: u64) {
        let graph = Graph::<PLAIN>::random(seed, 12);
        let first = Search::new(&graph).policy("dead,tail,memo").unwrap().first().unwrap();
        assert_eq!(first.map(|first| first.moves), graph.best_paths().into_iter().next());

        let mut solutions = Search::new(&graph).policy("none").unwrap().with_stats().solutions();
        assert_eq!(solutions.by_ref().map(|found| found.unwrap().moves).collect::<Vec<_>>(), graph.best_paths());
        assert_eq!((solutions.search().nodes(), solutions.search().stats().nodes()), (graph.tree_size(), graph.tree_size()));
    }
}

/// Every subset of this many items is a solution, so the root is one and solutions have children.
pub struct Subsets(pub u32);

impl SearchProblem for Subsets {
    type State = u32;
    type Move = u32;
    type Moves = Range<u32>;

    fn root(&self) -> u32 {
        0
    }

    fn moves(&self, &next: &u32, _: Buffer<'_, u32>) -> Range<u32> {
        next..self.0
    }

    fn apply(&self, next: &mut u32, item: u32) {
        *next = item + 1;
    }

    fn goal(&self, _: &u32) -> bool {
        true
    }
}

#[test]
fn the_root_may_be_a_goal_and_goals_may_have_children() {
    assert!(Search::owning(Subsets(3)).first().unwrap().unwrap().moves.is_empty());
    let subsets: Vec<_> =
        Search::owning(Subsets(3)).solutions().map(|found| found.unwrap().moves).collect();
    assert_eq!(subsets, [&[][..], &[0], &[0, 1], &[0, 1, 2], &[0, 2], &[1], &[1, 2], &[2]]);
}

#[test]
fn the_iterator_does_no_more_than_it_is_asked() {
    let mut solutions = Search::owning(Subsets(1000)).solutions();
    assert_eq!(solutions.nth(4).unwrap().unwrap().moves, [0, 1, 2, 3]);
    assert_eq!(solutions.search().nodes(), 5);
}

#[test]
fn an_observer_sees_each_node_entered_judged_and_left() {
    struct Log(String);
    impl Observer<Subsets> for Log {
        fn enter(&mut self, node: Node<'_, Subsets>) {
            self.0 += &format!("({:?}", node.moves);
        }
        fn judged(&mut self, _: Node<'_, Subsets>, verdict: Verdict) {
            self.0 += if verdict == Verdict::Goal { "!" } else { "?" };
        }
        fn leave(&mut self, _: usize) {
            self.0 += ")";
        }
        fn back(&mut self, node: Node<'_, Subsets>) {
            self.0 += &node.state.to_string();
        }
    }
    let mut log = Log(String::new());
    assert_eq!(Search::owning(Subsets(2)).observe(&mut log).count().unwrap(), 4);
    assert_eq!(log.0, "([]!([0]!([0, 1]!)1)0([1]!)0)");
}

#[test]
fn an_estimate_holds_the_true_size_and_is_exact_for_a_small_search() {
    let task = tremaux::Task::Count { limit: None };
    let small = Search::owning(Subsets(8)).estimate(task);
    assert_eq!((small.nodes.mean, small.solutions.mean, small.probes), (256.0, 256.0, 0));

    let search = Search::owning(Lattice(14, 0)).policy("none").unwrap();
    let estimate = search.time_limit(std::time::Duration::MAX).estimate(task);
    // The paths across a 14×14 grid, and their prefixes.
    let (solutions, nodes) = (40_116_600.0, 155_117_519.0);
    assert!(estimate.probes > 0 && estimate.unforeseen.is_empty());
    assert!((estimate.solutions.mean / solutions - 1.0).abs() < 0.1, "{estimate:?}");
    assert!(estimate.nodes.low <= nodes && nodes <= estimate.nodes.high, "{estimate:?}");
}

#[test]
fn a_search_borrows_each_problem_of_a_batch() -> Result<(), tremaux::Stop> {
    let problems = [Subsets(1), Subsets(3), Subsets(5)];
    let mut search = Search::new(&problems[0]);
    for problem in &problems {
        search.set_problem(problem);
        assert_eq!(search.count().into_result()?, 1 << problem.0);
    }
    Ok(())
}

#[test]
fn one_search_serves_a_batch_of_problems() {
    let mut search = Search::owning(Graph::<PLAIN>::random(0, 14)).policy("dead,memo").unwrap();
    for seed in 1..200 {
        search.set_problem(Graph::random(seed, 14));
        let mut fresh =
            Search::owning(Graph::<PLAIN>::random(seed, 14)).policy("dead,memo").unwrap();
        let limit = 1 + seed % 7;
        assert_eq!(
            (search.count_up_to(limit), search.nodes()),
            (fresh.count_up_to(limit), fresh.nodes())
        );
    }
}
