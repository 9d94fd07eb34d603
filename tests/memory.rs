//! The memo's cap, as the allocator sees it. The allocator is the whole program's, so this is one test in a
//! program of its own.

use std::alloc::System;
use std::ops::Range;

use cap::Cap;
use tremaux::{Buffer, Key, Objective, Search, SearchProblem, Task};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// For what the cap leaves out, such as the policy and the path. Threads add their batches of children.
const SPARE_BYTES: usize = 48 << 10;

const TOWNS: u64 = 1 << 18;
const ROADS: u64 = 4;

/// Scattered roads between very many towns. Unless they are `CYCLIC`, a route has 12 of them. `S` is what
/// else a state carries.
struct Scatter<S, const CYCLIC: bool> {
    luggage: S,
    has_resource: bool,
}

#[derive(Clone)]
struct Trip<S> {
    town: u64,
    roads: u32,
    tolls: i64,
    fuel: i64,
    _luggage: S,
}

impl<S: Clone, const CYCLIC: bool> SearchProblem for Scatter<S, CYCLIC> {
    type State = Trip<S>;
    type Move = u64;
    type Moves = Range<u64>;

    const UNBOUNDED: bool = CYCLIC;
    const OBJECTIVE: Objective = Objective::Minimize;

    fn root(&self) -> Trip<S> {
        Trip { town: 0, roads: 0, tolls: 0, fuel: 0, _luggage: self.luggage.clone() }
    }

    fn moves(&self, trip: &Trip<S>, _: Buffer<'_, u64>) -> Range<u64> {
        0..if CYCLIC || trip.roads < 12 { ROADS } else { 0 }
    }

    fn apply(&self, trip: &mut Trip<S>, road: u64) {
        let scattered = (trip.town * ROADS + road + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        trip.town = (scattered >> 32) % TOWNS;
        trip.roads += u32::from(!CYCLIC);
        trip.tolls += 1 + (scattered >> 61) as i64;
        trip.fuel += (scattered >> 59) as i64 % 4 * i64::from(self.has_resource);
    }

    fn goal(&self, trip: &Trip<S>) -> bool {
        trip.roads == 12
    }

    fn score(&self, trip: &Trip<S>) -> i64 {
        trip.tolls
    }

    fn key(&self, trip: &Trip<S>, key: &mut Key) {
        key.add(&(trip.town, trip.roads));
        if self.has_resource {
            key.less_is_better(trip.fuel);
        }
    }
}

/// The allocator knows only the peak so far, so the caps must rise from call to call.
fn fills_its_cap<S: Clone + Send + Sync, const CYCLIC: bool>(luggage: S, cap: usize, base: usize) {
    let policies: &[_] = match CYCLIC {
        true => &["memo"],
        false => &["memo,-levels", "memo,levels", "memo,strategy=beam"],
    };
    let questions = [
        (Task::Solve, false, 1),
        (Task::Solve, true, 1),
        (Task::CountByScore, false, 1),
        (Task::Solve, false, 2),
    ];
    for policy in policies {
        for (task, has_resource, threads) in questions {
            let problem = Scatter::<S, CYCLIC> { luggage: luggage.clone(), has_resource };
            let search = Search::new(&problem).policy(policy).unwrap().memo_size(cap);
            #[cfg(feature = "threads")]
            let search = search.threads(threads);
            // A search that has no room for its states may go very deep.
            let mut search = search.max_nodes(cap as u64 / 8).max_depth(100);
            let case = format!("{policy}, {task:?}, {has_resource}, {threads}, {cap}");
            assert!(search.run(task).is_some(), "{case}");
            let peak = ALLOCATOR.max_allocated() - base;
            assert!(peak <= cap + cap / 32 + SPARE_BYTES, "{case}: {peak}");
        }
    }
}

#[test]
fn memo_and_levels_keep_under_the_cap() {
    let base = ALLOCATOR.allocated();
    for cap in [100 << 10, 500 << 10, 2500 << 10] {
        fills_its_cap::<_, false>((), cap, base);
        fills_its_cap::<_, true>((), cap, base);
        fills_its_cap::<_, false>(vec![0u8; 500], cap, base);
        assert!(ALLOCATOR.max_allocated() - base > cap / 4 * 3, "the cap was never near");
    }
}
