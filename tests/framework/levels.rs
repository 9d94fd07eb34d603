//! Searches level by level: that they are right, that they run, and that they give way.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;
use tremaux::{Cancel, Dice, GaveWay, Outcome, Policy, Rulebook, Search, SearchProblem, Stop};

use crate::answers::{Choices, Seen, check, pick};
use crate::graph::{LEAST, MOST, PLAIN};
use crate::network::{Boxed, History, Layout, Network, Position, Routes, Trail};
use crate::way::{Way, stored};

pub type Check = fn(Layout, &Way, &mut Seen);

/// The first two have states that levels hold. The others are made again from the ways to them.
pub const ACYCLIC: [Check; 5] = [
    check::<Position, PLAIN, false>,
    check::<Position, MOST, false>,
    check::<Boxed, LEAST, false>,
    check::<Trail, MOST, false>,
    check::<History, PLAIN, false>,
];
pub const CYCLIC: [Check; 4] = [
    check::<Position, LEAST, true>,
    check::<Position, MOST, true>,
    check::<Boxed, PLAIN, true>,
    check::<Trail, LEAST, true>,
];

pub const AMPLE: usize = 256 << 20;
pub const NO_LIMIT: u64 = u64::MAX;

/// For networks that are small enough to search without a memo.
pub const ANY_WAY: Choices = Choices {
    terms: &[
        &["memo", "memo=auto", "memo=5", "-memo"],
        &["levels", "levels", "levels", "strategy=beam", "levels=auto", "-levels"],
        &["", "", "", "order=shuffled"],
    ],
    memo_sizes: &[0, 700, 2000, 5000, 12_000, 40_000, AMPLE, AMPLE, AMPLE],
    threads: &[1, 1, 1, 1, 1, 3],
    polls_often: true,
    max_nodes: &[NO_LIMIT, NO_LIMIT, 7, 40],
};

pub const ANY_WAY_ROUND: Choices = Choices {
    terms: &[
        &["memo", "memo=auto"],
        &["levels", "levels=auto", "levels=auto", "-levels"],
        &["", "", "", "", "order=shuffled", "strategy=deepen"],
    ],
    ..ANY_WAY
};

/// Checks a network and a way for each seed, with each kind of problem in turn.
pub fn run(
    seeds: Range<u64>,
    checks: &[Check],
    choices: Choices,
    layout: impl Fn(&mut Dice) -> Layout,
) -> Seen {
    let mut seen = Seen::default();
    for (seed, check) in seeds.zip(checks.iter().cycle()) {
        let dice = &mut Dice::new(seed);
        check(layout(dice), &choices.draw(seed, dice), &mut seen);
    }
    println!("{seen:?}");
    seen
}

pub fn small(dice: &mut Dice) -> Layout {
    Layout {
        layers: dice.between(1, 7),
        width: dice.between(1, 6),
        roads: (dice.below(3), 3),
        leaps: pick(&[0.0, 0.3], dice),
        early_goals: pick(&[0.0, 0.2], dice),
        unkeyed: pick(&[0.0, 0.0, 0.3], dice),
        padding: pick(&[0, 0, 3, 40], dice),
        ..Layout::default()
    }
}

pub fn small_with_cycles(dice: &mut Dice) -> Layout {
    Layout {
        layers: dice.between(1, 5),
        width: dice.between(1, 4),
        roads: (dice.below(2), 3),
        returns: pick(&[0.1, 0.3], dice),
        unkeyed: 0.0,
        ..small(dice)
    }
}

/// Its states take a few thousand nodes, and its whole tree some ten times that.
pub fn medium(dice: &mut Dice) -> Layout {
    Layout {
        layers: 13,
        width: dice.between(50, 100),
        roads: (2, 3),
        early_goals: pick(&[0.0, 0.01], dice),
        unkeyed: pick(&[0.0, 0.0, 0.1], dice),
        padding: pick(&[0, 3], dice),
        ..Layout::default()
    }
}

#[test]
fn small_networks_are_answered_or_left_to_the_passes() {
    let seen = run(0..400, &ACYCLIC, ANY_WAY, small);
    assert!(seen.answered > 400 && seen.gave_way == [GaveWay::NoRoom]);
}

#[test]
fn networks_with_cycles_end_unless_their_routes_are_endless() {
    let seen = run(0..400, &CYCLIC, ANY_WAY_ROUND, small_with_cycles);
    assert!(seen.answered > 400 && seen.gave_way == [GaveWay::NoRoom]);
    assert!((80..320).contains(&seen.endless));
}

pub const BY_ITSELF: Choices = Choices {
    terms: &[&["memo=auto", "memo"]],
    memo_sizes: &[12_000, 40_000, 200_000, AMPLE, AMPLE],
    threads: &[1, 1, 2],
    polls_often: false,
    max_nodes: &[NO_LIMIT, NO_LIMIT, 700],
};

#[test]
fn a_search_turns_to_levels_by_itself_unless_its_state_is_costly_to_copy() {
    let layout = Layout { layers: 11, width: 1500, roads: (3, 4), ..Layout::default() };
    let choices = Choices {
        terms: &[&["-bound,-ahead,-close,memo=auto"]],
        memo_sizes: &[AMPLE],
        max_nodes: &[NO_LIMIT],
        ..BY_ITSELF
    };
    let seen = run(0..3, &ACYCLIC[..3], choices, |_| layout);
    assert!(seen.answered >= 3 && seen.widest > 1000 && seen.gave_way.is_empty());
    let seen = run(0..2, &ACYCLIC[3..], choices, |_| layout);
    assert!(seen.answered == 0 && seen.gave_way == [GaveWay::LargeState]);
    let seen = run(0..1, &ACYCLIC, Choices { memo_sizes: &[40_000], ..choices }, |_| layout);
    assert!(seen.answered == 0 && seen.gave_way == [GaveWay::NoRoom]);
}

#[test]
fn larger_networks_are_right_however_late_the_room_runs_out() {
    let choices = Choices {
        terms: &[&["memo", "memo=auto"], &["levels", "levels=auto", "strategy=beam"]],
        memo_sizes: &[4000, 8000, 16_000, 30_000, 60_000, 150_000, AMPLE],
        ..BY_ITSELF
    };
    let layout = |dice: &mut Dice| Layout {
        layers: 10,
        width: dice.between(3, 40),
        roads: (2, 4),
        leaps: pick(&[0.0, 0.2], dice),
        resources: dice.below(4),
        ..medium(dice)
    };
    let seen = run(0..60, &ACYCLIC, choices, layout);
    assert!(seen.answered > 15 && seen.gave_way.contains(&GaveWay::NoRoom));
}

#[test]
fn larger_networks_with_cycles_are_right_when_states_are_forgotten() {
    let choices = Choices { memo_sizes: &[12_000, 20_000, 40_000, AMPLE], ..BY_ITSELF };
    let layout = |dice: &mut Dice| Layout {
        layers: 9,
        width: 40,
        returns: pick(&[0.002, 0.2], dice),
        unkeyed: 0.0,
        ..medium(dice)
    };
    let seen = run(0..16, &CYCLIC, choices, layout);
    assert!(seen.answered > 16 && seen.evictions > 0);
}

#[test]
fn counts_grow_past_any_machine_word() {
    let choices = Choices {
        terms: &[&["memo"], &["levels", "levels=auto", "-levels"]],
        memo_sizes: &[AMPLE],
        // A resumed search has lost its memo, so each run must have time to fill one.
        max_nodes: &[NO_LIMIT, 4000],
        ..BY_ITSELF
    };
    let layout =
        |_: &mut Dice| Layout { layers: 130, width: 3, roads: (3, 6), ..Layout::default() };
    let seen = run(0..8, &[ACYCLIC[0], ACYCLIC[4]], choices, layout);
    assert!(seen.answered > 4 && seen.count_bits > 256);
    let seen = run(0..3, &ACYCLIC[1..3], choices, |dice| Layout { layers: 40, ..layout(dice) });
    assert!(seen.answered > 2);
}

#[cfg(feature = "threads")]
#[test]
fn threads_share_a_wide_level() {
    use std::collections::HashSet;
    use std::sync::{Arc, Mutex};

    let choices = Choices {
        terms: &[&["memo"], &["levels"]],
        memo_sizes: &[AMPLE, AMPLE, 1 << 20],
        threads: &[2, 3],
        polls_often: false,
        max_nodes: &[NO_LIMIT, 30_000],
    };
    let layout = Layout { layers: 8, width: 6000, roads: (6, 8), ..Layout::default() };
    let seen = run(0..2, &ACYCLIC[..2], choices, |_| layout);
    assert!(seen.answered > 0 && seen.widest > 4096);

    let routes = Routes::<Position, PLAIN, false>::random(layout, 0);
    let threads = Arc::new(Mutex::new(HashSet::new()));
    let seen = threads.clone();
    let policy =
        watched("levels", move || _ = seen.lock().unwrap().insert(std::thread::current().id()));
    // A helper may come too late for a level, or for all of them.
    let is_shared = (0..20).any(|_| {
        let mut search = Search::new(&routes).with_policy(&policy).threads(2);
        assert_eq!(search.count().unwrap().to_biguint(), total(&routes.network));
        assert_eq!(search.stats().levels.nodes, search.nodes());
        std::mem::take(&mut *threads.lock().unwrap()).len() > 1
    });
    assert!(is_shared);
}

fn total(network: &Network) -> BigUint {
    network.routes(|_| 0, 0).0.into_values().sum()
}

/// A policy with the memo and these terms, which calls `watch` at every node.
fn watched<P: SearchProblem>(terms: &str, watch: impl Fn() + Send + Sync + 'static) -> Policy<P> {
    let book = Rulebook::new().cut("watch", "", move |_, _| {
        watch();
        false
    });
    book.unwrap().policy(&format!("watch,memo,{terms}")).unwrap()
}

#[test]
fn levels_give_way_where_keys_come_back_at_many_depths() {
    let choices =
        Choices { terms: &[&["memo"]], memo_sizes: &[AMPLE], max_nodes: &[NO_LIMIT], ..BY_ITSELF };
    let layout = Layout { layers: 60, width: 250, roads: (2, 3), leaps: 0.5, ..Layout::default() };
    let seen = run(0..1, &ACYCLIC[..1], choices, |_| layout);
    assert_eq!(seen.gave_way, [GaveWay::ManyDepths]);
}

#[test]
fn a_state_that_might_recur_needs_no_key_if_it_does_not() {
    let layout = |dice: &mut Dice| Layout { unkeyed: 0.3, ..small(dice) };
    assert!(run(0..100, &CYCLIC, ANY_WAY_ROUND, layout).gave_way.contains(&GaveWay::NoKey));
}

fn crosses_a_grid<P: SearchProblem>(grid: &P, width: usize, memo_size: usize) {
    let mut search = Search::new(grid).policy("memo").unwrap().memo_size(memo_size);
    // Each town is expanded once, although the table could never hold them all.
    search = search.max_nodes(4 * (width * width) as u64);
    let length = search.best().map(|best| best.map(|best| best.moves.len()));
    let stats = search.stats();
    assert_eq!(length.finished(), Some(Some(2 * width - 2)), "{stats:?}");
    assert!(stats.levels.gave_way.is_none() && stats.memo.evictions > 0, "{stats:?}");
}

#[test]
fn a_walk_forgets_the_states_and_links_that_it_has_left_behind() {
    for (width, memo_size) in [(52, 48 << 10), (100, 192 << 10), (150, 440 << 10)] {
        let grid = || Network::grid(width);
        crosses_a_grid(&Routes::<Position, LEAST, true>::through(grid()), width, memo_size);
        crosses_a_grid(&Routes::<Boxed, PLAIN, true>::through(grid()), width, memo_size);
    }
}

#[test]
fn a_search_that_is_stopped_with_a_full_memo_says_so() {
    let grid = Routes::<Position, LEAST, true>::through(Network::grid(52));
    let search = |bytes| Search::new(&grid).policy("memo").unwrap().memo_size(bytes);
    let mut cramped = search(4 << 10).max_nodes(20_000);
    assert!(cramped.best().stop().is_some() && cramped.stats().is_memo_full());
    assert!(cramped.proved_bound().is_some_and(|bound| (1..=102).contains(&bound)));
    let mut hurried = search(AMPLE).max_nodes(2000);
    assert!(hurried.best().stop().is_some() && !hurried.stats().is_memo_full());
    assert_eq!(search(128 << 10).max_nodes(11_000).best().unwrap().unwrap().score, 102);
}

#[test]
fn a_cap_that_is_changed_after_a_stop_holds_for_the_rest() {
    let grid = Routes::<Position, LEAST, true>::through(Network::grid(100));
    let stopped = |bytes, nodes| {
        let mut search =
            Search::new(&grid).policy("memo").unwrap().memo_size(bytes).max_nodes(nodes);
        assert_eq!(search.best().stop(), Some(Stop::NodeLimit));
        search
    };
    // Before the walk has given way, and after.
    for nodes in [200, 20_000] {
        let mut raised = stopped(20 << 10, nodes).memo_size(AMPLE).max_nodes(50_000);
        assert_eq!(raised.best().unwrap().unwrap().score, 198);
    }
    let mut lowered = stopped(AMPLE, 20_000).memo_size(20 << 10).max_nodes(1000);
    assert!(lowered.best().stop().is_some() && lowered.stats().memo.bytes <= 20 << 10);
}

/// Each run is a new search from the last one's frontier, and is cancelled after so many nodes, whether
/// or not they are new.
fn in_short_runs<P: SearchProblem, T>(
    problem: &P,
    terms: &str,
    nodes: u64,
    task: impl Fn(&mut Search<P>) -> Outcome<T>,
) -> T {
    let mut frontier = None;
    for run in 0..20_000 {
        let (cancel, calls) = (Cancel::new(), AtomicU64::new(0));
        let handle = cancel.clone();
        let policy = watched(terms, move || {
            if calls.fetch_add(1, Ordering::Relaxed) == nodes {
                handle.cancel();
            }
        });
        let mut search = Search::new(problem).with_policy(&policy).cancel_on(&cancel);
        if let Some(frontier) = frontier {
            search = search.resume(stored(frontier)).unwrap();
        }
        match task(&mut search) {
            Outcome::Stopped { reason, .. } => assert_eq!(reason, Stop::Cancelled),
            Outcome::Finished(answer) => {
                assert!(run > 1, "it was hardly stopped");
                return answer;
            }
        }
        frontier = search.frontier();
    }
    panic!("`{terms}` does not end");
}

#[test]
fn a_search_ends_even_if_no_run_is_long_enough_for_its_walk() {
    for seed in 0..3 {
        let layout = Layout { layers: 11, ..medium(&mut Dice::new(seed)) };
        let plain = Routes::<Position, PLAIN, false>::random(layout, seed);
        let scored = Routes::<Position, MOST, false>::random(layout, seed);
        let most = scored.network.routes(|toll| toll, 0).0.pop_last().map(|most| most.0);
        for terms in ["levels", "levels=auto", "strategy=beam"] {
            let count = in_short_runs(&plain, terms, 150, |search| search.count());
            assert_eq!(count.to_biguint(), total(&plain.network));
            let best = in_short_runs(&scored, terms, 150, |search| search.best());
            assert_eq!(best.map(|best| best.score), most);
        }
    }
    let grid = Routes::<Position, LEAST, true>::through(Network::grid(6));
    assert_eq!(in_short_runs(&grid, "", 40, |search| search.count()), 252);
    let grid = Routes::<Boxed, PLAIN, true>::through(Network::grid(6));
    assert_eq!(in_short_runs(&grid, "", 40, |search| search.count()), 252);
}

#[test]
fn a_depth_limit_holds_level_by_level() {
    let layout = Layout { layers: 7, width: 4, roads: (2, 3), ..Layout::default() };
    let routes = Routes::<Position, MOST, false>::random(layout, 1);
    for policy in ["memo,levels", "bound,strategy=beam"] {
        let search = |depth| Search::new(&routes).policy(policy).unwrap().max_depth(depth);
        assert_eq!(search(6).count().stop(), None);
        let best = search(5).best().map(|best| best.is_some());
        assert_eq!(best, Outcome::Stopped { reason: Stop::DepthLimit, so_far: false });
    }
    let grid = Routes::<Boxed, PLAIN, true>::through(Network::grid(4));
    let stops = [5, 6].map(|depth| Search::new(&grid).max_depth(depth).first().stop());
    assert_eq!(stops, [Some(Stop::DepthLimit), None]);
}

#[test]
fn short_runs_still_come_to_map_the_states_of_a_cycle_that_gains() {
    let layout = Layout { layers: 5, width: 1, roads: (0, 3), returns: 0.3, ..Layout::default() };
    let choices =
        Choices { terms: &[&["memo"]], memo_sizes: &[AMPLE], max_nodes: &[40], ..BY_ITSELF };
    assert!(run(0..60, &CYCLIC[1..2], choices, |_| layout).answered > 0);
}

#[test]
fn deepening_ends_where_a_limit_on_the_score_ends_every_cycle() {
    let layout = Layout { layers: 5, width: 2, roads: (1, 3), returns: 0.3, ..Layout::default() };
    for seed in 0..200 {
        let routes = Routes::<Position, LEAST, true>::random(layout, seed);
        let cheapest = routes.network.routes(|toll| toll, 9).0.into_keys().next();
        let search = Search::new(&routes).policy("memo,strategy=deepen").unwrap();
        let first = search.within(9).max_nodes(10_000).first().map(|first| first.is_some());
        assert_eq!(first.finished(), Some(cheapest.is_some_and(|cost| cost <= 9)), "{seed}");
    }
}
