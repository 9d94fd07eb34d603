//! States that recur, against Bellman and Ford's algorithm.

use std::ops::{ControlFlow, Range};

use proptest::prelude::*;
use proptest::sample::select;
use tremaux::{Buffer, Dice, Keeps, Key, Objective, Rules, Search, SearchProblem, Stop};

use crate::seeded;
use crate::way::{Way, ways};

const FAR: i64 = 1000;

/// Random one-way roads from town 0, which may lead to no goal.
struct Towns<const COSTED: bool> {
    roads: Vec<Vec<(usize, i64)>>,
    /// From each town to the nearest goal.
    distances: Vec<i64>,
}

impl<const COSTED: bool> Towns<COSTED> {
    fn random(seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        let size = dice.between(1, 9);
        let mut roads_out = |_| {
            let count = dice.between(1, 3);
            (0..count)
                .map(|_| (dice.below(size), if COSTED { dice.between(1, 3) as i64 } else { 1 }))
                .collect()
        };
        let roads: Vec<Vec<_>> = (0..size).map(&mut roads_out).collect();
        let mut distances: Vec<_> =
            (0..size).map(|at| if at > 2 && dice.chance(0.25) { 0 } else { FAR }).collect();
        for at in (0..size).cycle().take(size * size) {
            distances[at] = roads[at]
                .iter()
                .map(|&(to, cost)| cost + distances[to])
                .fold(distances[at], i64::min);
        }
        Self { roads, distances }
    }

    /// The ways from a town to a goal that cost no more than `left`, leftmost first, with their costs.
    fn ways(&self, at: usize, left: i64) -> Vec<(Vec<usize>, i64)> {
        let mut ways = Vec::from_iter((self.distances[at] == 0).then_some((Vec::new(), 0)));
        for (road, &(to, cost)) in self.roads[at].iter().enumerate() {
            if cost + self.distances[to] <= left {
                let onward = self.ways(to, left - cost).into_iter();
                ways.extend(onward.map(|(way, more)| ([&[road], &way[..]].concat(), cost + more)));
            }
        }
        ways
    }
}

impl<const COSTED: bool> SearchProblem for Towns<COSTED> {
    type State = (usize, i64);
    type Move = usize;
    type Moves = Range<usize>;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = if COSTED { Objective::Minimize } else { Objective::None };
    const RULES: Rules<Self> = match COSTED {
        // It never overestimates, but it is not consistent.
        true => Rules::<Self>::new().bound("guess", "", |towns, &(at, cost)| {
            cost + towns.distances[at] % FAR / (1 + at as i64 % 3)
        }),
        false => Rules::<Self>::new()
            .cut("guess", "", |towns, &(at, _)| at == 2 && towns.distances[at] == FAR),
    };

    fn root(&self) -> (usize, i64) {
        (0, 0)
    }

    fn moves(&self, &(at, _): &(usize, i64), _: Buffer<'_, usize>) -> Range<usize> {
        0..self.roads[at].len()
    }

    fn apply(&self, (at, cost): &mut (usize, i64), road: usize) {
        let (to, more) = self.roads[*at][road];
        (*at, *cost) = (to, *cost + more * i64::from(COSTED));
    }

    fn goal(&self, &(at, _): &(usize, i64)) -> bool {
        self.distances[at] == 0
    }

    fn score(&self, &(_, cost): &(usize, i64)) -> i64 {
        cost
    }

    fn key(&self, (at, _): &(usize, i64), key: &mut Key) {
        key.add(at);
    }
}

fn agrees<const COSTED: bool>(way: &Way) {
    let towns = &Towns::<COSTED>::random(way.seed);
    let least = Some(towns.distances[0]).filter(|&least| least < FAR);
    let cheapest = least.map_or(Vec::new(), |least| towns.ways(0, least));
    let cheapest: Vec<_> = cheapest.into_iter().map(|(moves, _)| moves).collect();

    let best = way.ask(towns, None, Search::best).map(|best| best.moves);
    assert!(best.as_ref().map_or(least.is_none(), |best| cheapest.contains(best)));
    assert!(COSTED || way.policy.contains('=') || best.as_ref() == cheapest.first());
    assert_eq!(way.ask(towns, None, Search::first).is_some(), least.is_some());
    assert_eq!(way.ask(towns, None, Search::count), cheapest.len() as u64);
    let mut listed = Vec::new();
    way.ask(towns, None, |search| {
        search.for_each(|node| {
            listed.push(node.moves.to_vec());
            ControlFlow::Continue(())
        })
    });
    assert_eq!(crate::graph::sorted(listed), cheapest);
    let picks = way.ask(towns, None, |search| search.sample(3));
    assert!(
        picks.len() == 3 * usize::from(least.is_some())
            && picks.iter().all(|pick| cheapest.contains(&pick.moves))
    );

    let within = (way.seed >> 8) as i64 % 7;
    let near = towns.ways(0, within);
    assert_eq!(way.ask(towns, Some(within), Search::count), near.len() as u64);
    assert_eq!(way.ask(towns, Some(within), Search::best).is_some(), !near.is_empty());
    let cost =
        |found: &tremaux::Solution<_>| if COSTED { found.score } else { found.moves.len() as i64 };
    let top: Vec<_> =
        way.ask(towns, Some(within), |search| search.top(4)).iter().map(cost).collect();
    assert!(crate::graph::sorted(near.iter().map(|way| way.1).collect()).iter().take(4).eq(&top));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_cheapest_ways_are_found_and_counted_or_there_are_none(
        way in ways(select(vec!["default", "memo", "default,-levels", "default,order=shuffled", "default,strategy=deepen"]).prop_map(String::from))
    ) {
        agrees::<true>(&way);
        agrees::<false>(&way);
    }
}

/// Measuring so many litres with jugs that can be filled, emptied and poured into each other.
struct Jugs<const UNBOUNDED: bool>([u32; 3], u32);

impl<const UNBOUNDED: bool> SearchProblem for Jugs<UNBOUNDED> {
    type State = [u32; 3];
    type Move = usize;
    type Moves = Range<usize>;

    const UNBOUNDED: bool = UNBOUNDED;
    const MAX_DEPTH: usize = if UNBOUNDED { 5000 } else { 900 };

    fn root(&self) -> [u32; 3] {
        [0; 3]
    }

    fn moves(&self, _: &[u32; 3], _: Buffer<'_, usize>) -> Range<usize> {
        0..12
    }

    fn apply(&self, jugs: &mut [u32; 3], step: usize) {
        match (step % 3, step / 3) {
            (from, 3) => jugs[from] = 0,
            (from, to) if from == to => jugs[to] = self.0[to],
            (from, to) => {
                let poured = jugs[from].min(self.0[to] - jugs[to]);
                (jugs[from], jugs[to]) = (jugs[from] - poured, jugs[to] + poured);
            }
        }
    }

    fn goal(&self, jugs: &[u32; 3]) -> bool {
        jugs.contains(&self.1)
    }

    fn key(&self, jugs: &[u32; 3], key: &mut Key) {
        key.add(jugs);
    }
}

#[test]
fn each_state_is_searched_once_however_long_the_way() {
    let solve = |jugs, litres| {
        let mut search = Search::owning(Jugs::<true>(jugs, litres));
        (search.first().unwrap().map(|found| found.moves.len()), search.nodes())
    };
    assert_eq!(solve([2, 4, 6], 3), (None, 1 + 12 * 24));
    // Each round of four moves leaves one litre more. There are some 2,000 states, in two chains.
    let (moves, nodes) = solve([500, 501, 0], 250);
    assert!(moves == Some(998) && nodes < 2 * 12 * 2004, "{moves:?} after {nodes}");
}

#[test]
fn a_problem_that_forgets_to_be_unbounded_stops_at_its_depth_limit() {
    for policy in ["none", "memo"] {
        let search = || Search::owning(Jugs::<false>([2, 4, 6], 3)).policy(policy).unwrap();
        for (mut search, depth) in [(search(), 900), (search().max_depth(7), 7)] {
            assert_eq!(
                (search.first().stop(), search.nodes()),
                (Some(Stop::DepthLimit), depth + 1)
            );
        }
    }
    // A key shows the cycle long before that.
    let mut search = Search::owning(Jugs::<false>([3, 5, 0], 4)).max_depth(2_000_000);
    assert!(search.first().stop() == Some(Stop::DepthLimit) && search.nodes() < 5000);
    assert!(Stop::DepthLimit.to_string().contains("`UNBOUNDED`"));
}

/// A walk on a ring of so many cells to the one opposite, with a state that owns memory. Its rules keep
/// only a longer way.
struct Ring(usize);

impl SearchProblem for Ring {
    type State = Vec<usize>;
    type Move = usize;
    type Moves = Range<usize>;

    const UNBOUNDED: bool = true;
    const RULES: Rules<Self> = Rules::<Self>::new()
        .skip("one", "", |_, at, step| (at[0] == 0 && step == 2).into())
        .keeps(Keeps::One)
        .skip("below", "", |_, _, step| (step == 2).into())
        .keeps(Keeps::OneBelow);

    fn root(&self) -> Vec<usize> {
        vec![0]
    }

    fn moves(&self, _: &Vec<usize>, _: Buffer<'_, usize>) -> Range<usize> {
        0..3
    }

    fn apply(&self, at: &mut Vec<usize>, step: usize) {
        at[0] = (at[0] + [self.0 - 1, 1, 2][step]) % self.0;
    }

    fn goal(&self, at: &Vec<usize>) -> bool {
        at[0] == self.0 / 2
    }

    fn key(&self, at: &Vec<usize>, key: &mut Key) {
        key.add(&at[0]);
    }
}

#[test]
fn rules_that_keep_one_solution_do_not_hide_the_shortest() {
    for policy in ["none", "one", "below", "one,memo", "below,memo"] {
        // The second size leaves no room to hold states, so levels make them again.
        for memo_size in [1 << 28, 1 << 14] {
            let mut search = Search::new(&Ring(14)).policy(policy).unwrap().memo_size(memo_size);
            assert_eq!(search.first().unwrap().unwrap().moves, [1, 2, 2, 2], "{policy}");
            assert_eq!(search.count().unwrap(), 4, "{policy}");
        }
    }
}

#[cfg(feature = "threads")]
#[test]
fn a_walk_goes_on_through_ticks_while_helpers_wait() {
    let search = Search::owning(Jugs::<true>([22, 46, 78], 1)).threads(2).poll_every(50);
    assert!(search.on_progress(std::time::Duration::ZERO, |_| {}).first().unwrap().is_none());
}
