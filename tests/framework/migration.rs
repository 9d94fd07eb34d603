//! A search that was stored when its tree had a lead-in goes on in the tree without it.

use std::ops::{ControlFlow, Range};

use tremaux::{Buffer, Frontier, Objective, Rules, Search, SearchProblem};

const IDLE_MOVES: usize = 3;
const DIGITS: usize = 5;

/// Numbers of five digits in base 3 with an even digit sum, scored by that sum modulo 6. Version 1 begins
/// with idle moves, version 2 has none, and version 3 knows nothing of the others.
struct Digits<const VERSION: u32>;

#[derive(Clone)]
struct Written {
    idle_moves_left: usize,
    digits: Vec<i64>,
}

impl<const VERSION: u32> SearchProblem for Digits<VERSION> {
    type State = Written;
    type Move = i64;
    type Moves = Range<i64>;

    const OBJECTIVE: Objective = Objective::Maximize;
    const RULES: Rules<Self> = match VERSION {
        1 => Rules::new(),
        2 => Rules::<Self>::new().version(2, |_, old, _| (old.version == 1).then_some(IDLE_MOVES)),
        _ => Rules::<Self>::new().version(VERSION, |_, _, _| None),
    };

    fn root(&self) -> Written {
        Written { idle_moves_left: if VERSION == 1 { IDLE_MOVES } else { 0 }, digits: Vec::new() }
    }

    fn moves(&self, written: &Written, _: Buffer<'_, i64>) -> Range<i64> {
        match written.digits.len() {
            _ if written.idle_moves_left > 0 => 0..1,
            DIGITS => 0..0,
            _ => 0..3,
        }
    }

    fn apply(&self, written: &mut Written, digit: i64) {
        match written.idle_moves_left {
            0 => written.digits.push(digit),
            _ => written.idle_moves_left -= 1,
        }
    }

    fn goal(&self, written: &Written) -> bool {
        written.digits.len() == DIGITS && self.score(written) % 2 == 0
    }

    fn score(&self, written: &Written) -> i64 {
        written.digits.iter().sum::<i64>() % 6
    }
}

/// Lists solutions until the search ends or stops.
fn listed<const VERSION: u32>(search: &mut Search<'_, Digits<VERSION>>) -> Vec<Vec<i64>> {
    let mut listed = Vec::new();
    drop(search.for_each(|found| {
        listed.push(found.state.digits.clone());
        ControlFlow::Continue(())
    }));
    listed
}

fn stopped_best<const VERSION: u32>(policy: &str, nodes: u64) -> Frontier {
    let mut search = Search::new(&Digits::<VERSION>).policy(policy).unwrap().max_nodes(nodes);
    drop(search.best());
    search.frontier().unwrap()
}

#[test]
fn a_listing_goes_on_from_any_node_and_has_each_solution_once() {
    for policy in ["none", "strategy=deepen", "strategy=ida", "strategy=lds"] {
        let mut expected = listed(&mut Search::new(&Digits::<2>).policy(policy).unwrap());
        expected.sort();
        for nodes in (0..12).chain((12..1800).step_by(13)) {
            let mut old = Search::new(&Digits::<1>).policy(policy).unwrap().max_nodes(nodes);
            let mut found = listed(&mut old);
            let stored = serde_json::to_string(&old.frontier().unwrap()).unwrap();
            let frontier = serde_json::from_str(&stored).unwrap();
            found.extend(listed(&mut Search::new(&Digits::<2>).resume(frontier).unwrap()));
            found.sort();
            assert_eq!(found, expected, "{policy} after {nodes} nodes");
        }
    }
}

#[test]
fn the_best_so_far_is_kept_and_no_node_is_searched_twice() {
    let mut whole = Search::new(&Digits::<1>);
    let expected = whole.best().unwrap().unwrap().state.digits;
    for nodes in [4, 9, 100, 10_000] {
        let mut rest = Search::new(&Digits::<2>).resume(stopped_best::<1>("none", nodes)).unwrap();
        assert_eq!(rest.best().unwrap().unwrap().moves, expected);
        assert_eq!(rest.nodes(), whole.nodes());
    }
}

#[test]
fn a_frontier_is_migrated_only_once() {
    let migrated = Search::new(&Digits::<2>).resume(stopped_best::<1>("none", 100)).unwrap();
    let stored = serde_json::to_string(&migrated.frontier().unwrap()).unwrap();
    let again = Search::new(&Digits::<2>).resume(serde_json::from_str(&stored).unwrap()).unwrap();
    assert_eq!(again.frontier(), migrated.frontier());
}

#[test]
fn what_cannot_be_migrated_is_refused() {
    assert!(Search::new(&Digits::<3>).resume(stopped_best::<2>("none", 100)).is_err());
    assert!(Search::new(&Digits::<2>).resume(stopped_best::<3>("none", 100)).is_err());
    assert!(Search::new(&Digits::<2>).resume(stopped_best::<1>("order=shuffled", 100)).is_err());
}

#[test]
fn a_shuffled_restart_begins_again() {
    for nodes in [5, 1_000] {
        let search = Search::new(&Digits::<1>).policy("order=shuffled,strategy=restarts/2");
        let mut old = search.unwrap().max_nodes(nodes);
        drop(old.first());
        let mut rest = Search::new(&Digits::<2>).resume(old.frontier().unwrap()).unwrap();
        assert!(Digits::<2>.goal(&rest.first().unwrap().unwrap().state));
    }
}
