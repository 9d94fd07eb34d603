//! Every question against brute force, in every variant of the loop: under any policy, memo size,
//! number of threads and way of stopping.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;
use tremaux::{Count, Search, SearchProblem, Solution, Stop, Task};

use crate::graph::{self, Graph, LEAST, MOST, PLAIN, Path, sorted};
use crate::memo::Lattice;
use crate::seeded;
use crate::shapes::{self, Buffered, Copied, Shape, Trailed, Undone};
use crate::tasks::Subsets;
use crate::way::{Problem, Way, ways};

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, Count> {
    let mut counts = BTreeMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += &Count::from(1));
    counts
}

fn agrees<const AIM: u8, P: Shape<AIM> + Problem>(problem: &P, way: &Way) {
    let (graph, sign) = (problem.graph(), Graph::<AIM>::SIGN);
    let within = (AIM != PLAIN && way.seed & 8 == 0).then_some((way.seed >> 8) as i64 % 12 - 2);
    let mut all = graph.paths();
    all.retain(|(_, score)| within.is_none_or(|within| score * sign >= within * sign));
    all.sort_by_key(|(_, score)| -score * sign);
    let optimum = all.first().map(|best| best.1);
    let counted = all.iter().filter(|(_, score)| within.is_some() || Some(*score) == optimum);
    let counted: Vec<Path> = sorted(counted.map(|(path, _)| path.clone()).collect());
    let pair = |found: &Solution<P>| (P::path(&found.state, &found.moves), found.score);

    let best = way.ask(problem, within, |search| {
        let best = search.best();
        let is_beaten = |bound| optimum.is_some_and(|optimum| optimum * sign > bound * sign);
        assert!(!search.proved_bound().is_some_and(is_beaten));
        assert!(AIM == PLAIN || best.stop().is_some() || search.proved_bound() == optimum);
        best
    });
    assert_eq!(best.as_ref().map(|best| best.score), optimum);
    assert!(best.is_none_or(|best| all.contains(&pair(&best))));
    assert_eq!(way.ask(problem, within, Search::count), counted.len() as u64);

    let mut listed = Vec::new();
    let list = |search: &mut Search<P>| {
        search.for_each(|node| {
            listed.push(P::path_to(node));
            ControlFlow::Continue(())
        })
    };
    assert_eq!(way.ask(problem, within, list), counted.len() as u64);
    assert_eq!(sorted(listed), counted);

    let size = (way.seed >> 16) as usize % 7;
    let mut top: Vec<_> =
        way.ask(problem, within, |search| search.top(size)).iter().map(pair).collect();
    assert!(top.iter().map(|found| found.1).eq(all.iter().take(size).map(|found| found.1)));
    assert!(top.iter().all(|found| all.contains(found)));
    top.sort();
    assert!(top.windows(2).all(|pair| pair[0] != pair[1]));

    assert_eq!(
        way.ask(problem, within, Search::count_by_score),
        tally(all.iter().map(|found| found.1))
    );
    let by_length =
        Box::new(|search: &mut Search<P>| search.count_by(|node| P::path_to(node).len()));
    assert_eq!(way.ask_by(problem, within, false, by_length), tally(counted.iter().map(Vec::len)));

    // The picks are those of a plain search with the same tree.
    let picks = |way: &Way| {
        way.ask(problem, within, |search| search.sample(size)).iter().map(pair).collect::<Vec<_>>()
    };
    let picked = picks(way);
    assert_eq!(picked.len(), if counted.is_empty() { 0 } else { size });
    assert!(picked.iter().all(|(path, _)| counted.contains(path)));
    assert_eq!(
        picked,
        picks(&Way { threads: 1, memo_size: 0, max_nodes: u64::MAX, ..way.clone() })
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_question_agrees_with_brute_force(way in ways(graph::policies())) {
        match way.seed % 3 {
            0 => agrees(&Graph::<PLAIN>::random(way.seed, 12), &way),
            1 => agrees(&Graph::<MOST>::random(way.seed, 12), &way),
            _ => agrees(&Graph::<LEAST>::random(way.seed, 12), &way),
        }
    }

    #[test]
    fn so_do_copied_states_undo_stacks_and_a_problems_own_undo(way in ways(shapes::policies())) {
        agrees(&Copied(Graph::random(way.seed, 13)), &way);
        agrees(&Buffered(Graph::random(way.seed, 13)), &way);
        agrees(&Undone(Graph::random(way.seed, 12)), &way);
        agrees(&Trailed(&Graph::random(way.seed, 12)), &way);
    }

    #[test]
    fn every_loop_enters_the_same_nodes(seed: u64, policy in shapes::policies(), max_nodes in 1..50u64) {
        let problem = Copied(Graph::random(seed, 20));
        let search = || Search::new(&problem).policy(&policy).unwrap().within(0);
        let finish = |mut search: Search<Copied>| {
            while search.count().stop().is_some() {}
            (search.nodes(), search.stats())
        };
        let (nodes, stats) = finish(search().with_stats());
        assert_eq!((finish(search()).0, finish(search().max_nodes(max_nodes)).0), (nodes, nodes));
        assert_eq!(finish(search().with_stats().max_nodes(max_nodes)), (nodes, stats.clone()));

        let mut seen = tremaux::Stats::default();
        seen.rules = stats.rules.keys().map(|&name| (name, Default::default())).collect();
        seen.memo = finish(search().observe(&mut seen)).1.memo;
        assert_eq!(seen, stats);
    }

    #[test]
    fn improvements_rise_to_the_optimum_and_a_first_bound_costs_no_nodes(seed: u64) {
        let graph = Graph::<LEAST>::random(seed, 14);
        let (problem, mut scores) = (Trailed(&graph), Vec::new());
        let search = || Search::new(&problem).policy("first").unwrap();
        let mut watched = Search::new(&problem).policy("first").unwrap().on_improvement(|found| scores.push(found.score));
        let nodes = (watched.run(Task::Solve), watched.nodes()).1;
        drop(watched);
        assert!(scores.is_sorted_by(|earlier, later| earlier > later));
        assert_eq!(scores.last().copied(), graph.optimum());
        for &score in &scores {
            let mut bounded = search().within(score);
            assert_eq!(bounded.best().unwrap().map(|best| best.score), graph.optimum());
            assert!(bounded.nodes() <= nodes);
        }
    }
}

#[test]
fn samples_are_uniform_in_a_lopsided_tree() {
    // A walk that chose its moves evenly would find the 20 paths from 1/64 to 1/8 of the time.
    for (policy, seed) in [("none", 1), ("memo", 2), ("memo,order=shuffled", 3)] {
        let mut search = Search::owning(Lattice(3, 0)).policy(policy).unwrap().seed(seed);
        let picks: Vec<_> =
            search.sample(4000).unwrap().into_iter().map(|pick| pick.moves).collect();
        let counts = tally(picks.iter());
        let deviation = |count: &Count| (count.to_u64().unwrap() as f64 - 200.0).powi(2) / 200.0;
        let chi_square: f64 = counts.values().map(deviation).sum();
        // The 0.1% and 99.9% points for 19 degrees of freedom.
        assert!(counts.len() == 20 && (5.4..43.8).contains(&chi_square), "{chi_square}");
        let repeats = picks.windows(2).filter(|pair| pair[0] == pair[1]).count();
        assert!((150..250).contains(&repeats), "{repeats} picks repeat the one before");
    }
}

/// Numbers of four digits below three, after a hundred zeros. It counts the moves that are made.
struct Digits(std::sync::atomic::AtomicU64);

impl SearchProblem for Digits {
    type State = (u32, u32);
    type Move = u32;
    type Moves = std::ops::Range<u32>;

    fn root(&self) -> (u32, u32) {
        (0, 0)
    }

    fn moves(&self, &(depth, _): &(u32, u32), _: tremaux::Buffer<'_, u32>) -> Self::Moves {
        match depth {
            ..100 => 0..1,
            100..104 => 0..3,
            _ => 0..0,
        }
    }

    fn apply(&self, state: &mut (u32, u32), digit: u32) {
        self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        *state = (state.0 + 1, 10 * state.1 + digit);
    }

    fn goal(&self, state: &(u32, u32)) -> bool {
        state.0 == 104
    }
}

#[test]
fn picks_share_the_replay_of_their_common_moves() {
    let digits = Digits(0.into());
    let picks = Search::new(&digits).sample(1000).unwrap();
    let spelled = |moves: &[u32]| moves.iter().fold(0, |number, digit| 10 * number + digit);
    assert_eq!(picks.len(), 1000);
    assert!(picks.iter().all(|pick| pick.state == (104, spelled(&pick.moves))));
    assert!(digits.0.into_inner() < 10_000);
}

#[test]
fn a_sample_keeps_to_its_time_while_it_replays_and_still_ends() {
    let digits = Digits(0.into());
    let states = |picks: Vec<tremaux::Solution<Digits>>| -> Vec<_> {
        picks.iter().map(|pick| pick.state).collect()
    };
    let mut search = Search::new(&digits);
    assert_eq!(search.run(Task::Sample { size: 50 }), None);
    let mut search = search.time_limit(std::time::Duration::ZERO);
    assert_eq!(search.sample(50).into_result().err(), Some(Stop::TimeLimit));
    let picks = (0..50).find_map(|_| search.sample(50).finished());
    assert_eq!(picks.map(states), Search::new(&digits).sample(50).finished().map(states));
}

#[test]
fn the_memo_samples_from_more_solutions_than_a_word_can_count() {
    let mut search = Search::owning(Lattice(40, 0));
    let picks = search.sample(60).unwrap();
    assert!(picks.iter().all(|pick| pick.state == [40, 40]) && search.nodes() < 20_000);
    assert!((18..=42).contains(&picks.iter().filter(|pick| pick.moves[0] == 0).count()));
}

#[test]
fn a_search_can_start_at_any_state() {
    let mut search = Search::owning(Lattice(5, 0)).start_at([3, 2]);
    assert_eq!(search.count().unwrap(), 10);
    assert_eq!(search.first().unwrap().unwrap().moves, [0, 0, 1, 1, 1]);
    assert!(Search::owning(Lattice(5, 0)).resume(search.frontier().unwrap()).is_err());
    search.set_problem(Lattice(2, 0));
    assert_eq!(search.count().unwrap(), 6);
}

#[test]
fn a_finished_listing_starts_over() {
    let mut search = Search::owning(Subsets(4));
    for _ in 0..2 {
        let mut visits = 0;
        let count = search.for_each(|_| {
            visits += 1;
            ControlFlow::Continue(())
        });
        assert_eq!((count.unwrap().to_u64(), visits), (Some(16), 16));
    }
    assert_eq!(search.count_by(|node| node.moves.len()).unwrap().values().sum::<Count>(), 16);
    assert_eq!(search.solutions().count(), 16);
}

#[test]
fn a_search_that_panicked_starts_over() {
    let mut search = Search::owning(Subsets(6));
    let visit = |node: tremaux::Node<Subsets>| match node.moves {
        [1, 2] => std::panic::resume_unwind(Box::new(())),
        _ => ControlFlow::Continue(()),
    };
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| search.for_each(visit))).is_err()
    );
    assert!(search.frontier().is_none());
    assert_eq!(search.solutions().count(), 64);
}

#[test]
fn settings_after_a_resume_keep_the_frontier_or_say_that_they_cannot() {
    let problem = Subsets(9);
    let mut first = Search::new(&problem).policy("order=shuffled").unwrap().seed(5).max_nodes(100);
    assert_eq!(first.count().stop(), Some(Stop::NodeLimit));
    let resumed = || Search::new(&problem).resume(first.frontier().unwrap()).unwrap();

    let mut same = resumed().seed(5).policy("order=shuffled,memo").unwrap().max_nodes(412);
    assert_eq!((same.nodes(), same.count().unwrap().to_u64()), (100, Some(512)));
    assert_eq!(resumed().seed(6).count().stop(), Some(Stop::OtherSearch));
    assert_eq!(resumed().policy("none").unwrap().count().stop(), Some(Stop::OtherSearch));
    assert!(Search::new(&problem).seed(6).resume(first.frontier().unwrap()).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn a_frontier_that_the_first_release_stored_goes_on() {
    let stored = r#"{"task":{"count":{"limit":null}},"best":null,"finished":false,
        "pass":{"counting":true,"number":0,"target":0,"nodes_before":0},
        "branches":[{"path":[0,0,0,0],"floor":0}],
        "tally":{"nodes":4,"count":"4","ceiling":-9223372036854775808,"cut_short":false}}"#;
    let mut search =
        Search::owning(Subsets(6)).resume(serde_json::from_str(stored).unwrap()).unwrap();
    assert_eq!((search.count().unwrap().to_u64(), search.nodes()), (Some(64), 64));
}

/// Three items to take or leave, whose worth was meant to be maximised.
struct Aimless;

impl SearchProblem for Aimless {
    type State = (u32, i64);
    type Move = i64;
    type Moves = std::ops::Range<i64>;

    fn root(&self) -> (u32, i64) {
        (0, 0)
    }

    fn moves(&self, state: &(u32, i64), _: tremaux::Buffer<'_, i64>) -> Self::Moves {
        0..if state.0 < 3 { 2 } else { 0 }
    }

    fn apply(&self, state: &mut (u32, i64), worth: i64) {
        *state = (state.0 + 1, state.1 + worth);
    }

    fn goal(&self, state: &(u32, i64)) -> bool {
        state.0 == 3
    }

    fn score(&self, state: &(u32, i64)) -> i64 {
        state.1 + 1
    }
}

#[test]
fn a_score_without_an_objective_is_not_passed_off_as_a_best() {
    assert_eq!(Search::new(&Aimless).best().stop(), Some(Stop::NoObjective));
    assert_eq!(Search::new(&Aimless).top(3).stop(), Some(Stop::NoObjective));
    assert_eq!(Search::new(&Aimless).count_by_score().stop(), Some(Stop::NoObjective));
    assert_eq!(Search::new(&Aimless).count().unwrap(), 8);
}

#[cfg(feature = "threads")]
#[test]
fn a_search_and_its_iterator_move_to_another_thread() {
    let mut search = Search::owning(Subsets(12)).on_progress(std::time::Duration::ZERO, |_| {});
    let solutions = Search::owning(Subsets(3)).solutions();
    let counts = std::thread::spawn(move || (search.count().unwrap().to_u64(), solutions.count()));
    assert_eq!(counts.join().unwrap(), (Some(4096), 8));
}
