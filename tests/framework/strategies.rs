//! Deepening on graphs with cycles, and the order in which the other strategies look.

use std::ops::Range;

use proptest::prelude::*;
use tremaux::{Buffer, Dice, Keeps, Key, Objective, Policy, Rules, Search, SearchProblem};

use crate::seeded;
use crate::way::Way;

/// The cheapest way round a ring with random chords to its last stop.
struct Roads<const COSTED: bool> {
    roads: Vec<[(usize, i64); 2]>,
    distances: Vec<i64>,
}

impl<const COSTED: bool> Roads<COSTED> {
    fn random(seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        let size = dice.between(1, 6);
        let mut road = |to: Option<usize>| {
            (to.unwrap_or(dice.below(size)), if COSTED { [2, 3, 5, 7][dice.below(4)] } else { 1 })
        };
        let roads: Vec<_> = (0..size).map(|at| [road(None), road(Some((at + 1) % size))]).collect();
        let mut distances = vec![1000; size];
        distances[size - 1] = 0;
        for at in (0..size).cycle().take(size * size) {
            distances[at] = roads[at]
                .iter()
                .map(|&(to, cost)| cost + distances[to])
                .fold(distances[at], i64::min);
        }
        Self { roads, distances }
    }

    fn cheapest_ways(&self, at: usize) -> u64 {
        let onward = self.roads[at]
            .iter()
            .filter(|&&(to, cost)| cost + self.distances[to] == self.distances[at]);
        onward.map(|&(to, _)| self.cheapest_ways(to)).sum::<u64>().max(1)
    }
}

impl<const COSTED: bool> SearchProblem for Roads<COSTED> {
    type State = (usize, i64);
    type Move = usize;
    type Moves = Range<usize>;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = if COSTED { Objective::Minimize } else { Objective::None };
    // It never overestimates, but it is not consistent.
    const RULES: Rules<Self> = match COSTED {
        true => Rules::<Self>::new()
            .bound("guess", "", |map, &(at, cost)| cost + map.distances[at] / (1 + at as i64 % 3)),
        false => Rules::new().cut("guess", "", |_, _| false),
    };

    fn root(&self) -> (usize, i64) {
        (0, 0)
    }

    fn moves(&self, _: &(usize, i64), _: Buffer<'_, usize>) -> Range<usize> {
        0..2
    }

    fn apply(&self, (at, cost): &mut (usize, i64), road: usize) {
        let (to, more) = self.roads[*at][road];
        (*at, *cost) = (to, *cost + more);
    }

    fn goal(&self, &(at, _): &(usize, i64)) -> bool {
        at + 1 == self.roads.len()
    }

    fn score(&self, &(_, cost): &(usize, i64)) -> i64 {
        cost * i64::from(COSTED)
    }

    fn key(&self, (at, _): &(usize, i64), key: &mut Key) {
        key.add(at);
    }
}

const POLICIES: [&str; 6] =
    ["none", "guess", "memo", "guess,memo", "memo,order=shuffled", "guess,memo,strategy=deepen"];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn ida_finds_and_counts_the_cheapest_ways(seed: u64, policy in prop::sample::select(&POLICIES[..])) {
        let map = Roads::<true>::random(seed);
        let mut search = Search::new(&map).policy(policy).unwrap();
        assert_eq!(search.best().unwrap().unwrap().score, map.distances[0]);
        assert_eq!(search.count().unwrap(), map.cheapest_ways(0));
    }

    #[test]
    fn deepening_lists_the_shortest_ways_first_and_each_once(seed: u64, policy in prop::sample::select(&POLICIES[..])) {
        let map = Roads::<false>::random(seed);
        let ways = map.cheapest_ways(0) as usize;
        let found: Vec<_> = Search::new(&map).policy(policy).unwrap().within(i64::MAX).solutions().take(ways + 1).map(|found| found.unwrap().moves).collect();
        assert_eq!(found.iter().filter(|moves| moves.len() as i64 == map.distances[0]).count(), ways);
        assert!(found.is_sorted_by_key(Vec::len) && found.iter().collect::<std::collections::HashSet<_>>().len() == ways + 1);
    }
}

#[test]
fn strategies_that_might_not_end_are_refused_where_depth_is_unbounded() {
    assert!(
        "strategy=restarts"
            .parse::<Policy<Roads<true>>>()
            .unwrap_err()
            .to_string()
            .contains("unbounded")
    );
}

/// Forty binary choices, of which only the first matters and must not be the first move.
struct Trap;

impl SearchProblem for Trap {
    type State = (u32, u64);
    type Move = u64;
    type Moves = Range<u64>;

    fn root(&self) -> (u32, u64) {
        (0, 0)
    }

    fn moves(&self, &(depth, _): &(u32, u64), _: Buffer<'_, u64>) -> Range<u64> {
        0..if depth < 40 { 2 } else { 0 }
    }

    fn apply(&self, (depth, bits): &mut (u32, u64), bit: u64) {
        (*depth, *bits) = (*depth + 1, *bits | bit << *depth);
    }

    fn goal(&self, &(depth, bits): &(u32, u64)) -> bool {
        depth == 40 && bits % 2 == 1
    }
}

#[test]
fn discrepancies_and_restarts_get_out_of_an_early_mistake() {
    let solve = |policy, seed| {
        Search::new(&Trap)
            .policy(policy)
            .unwrap()
            .seed(seed)
            .max_nodes(20_000)
            .first()
            .finished()
            .map(|found| found.unwrap().state.1)
    };
    assert_eq!(solve("none", 0), None);
    assert_eq!(solve("strategy=lds", 0), Some(1));
    assert!(solve("strategy=restarts", 1).is_some());
    assert_eq!(solve("strategy=restarts", 1), solve("strategy=restarts", 1));
    assert_ne!(solve("strategy=restarts", 1), solve("strategy=restarts", 2));
}

/// Three moves at each of `DEPTH` levels. The rules drop the first, and a goal needs the last move at the
/// levels in this mask.
struct Dropped(u32);

impl Dropped {
    const DEPTH: u32 = 22;
}

impl SearchProblem for Dropped {
    /// The depth, the last move, and the levels at which that was the last of the three.
    type State = (u32, u32, u32);
    type Move = u32;
    type Moves = Range<u32>;

    const RULES: Rules<Self> = Rules::<Self>::new()
        .skip("skip", "", |_, _, step| (step == 0).into())
        .keeps(Keeps::OneBelow)
        .cut("cut", "", |_, state| state.1 == 0)
        .keeps(Keeps::One);

    fn root(&self) -> Self::State {
        (0, 1, 0)
    }

    fn moves(&self, state: &Self::State, _: Buffer<'_, u32>) -> Range<u32> {
        0..if state.0 < Self::DEPTH { 3 } else { 0 }
    }

    fn apply(&self, state: &mut Self::State, step: u32) {
        *state = (state.0 + 1, step, state.2 | (step / 2) << state.0);
    }

    fn goal(&self, state: &Self::State) -> bool {
        state.0 == Self::DEPTH && state.2 & self.0 == self.0
    }
}

#[test]
fn a_move_that_a_rule_drops_is_no_discrepancy() {
    for (rule, nodes_to_a_leaf) in [("skip", 23), ("cut", 45)] {
        let policy = format!("{rule},strategy=lds");
        let mut search = Search::owning(Dropped(0)).policy(&policy).unwrap();
        assert!(search.first().unwrap().is_some());
        assert_eq!(search.nodes(), nodes_to_a_leaf);

        // Two discrepancies are needed, however the passes are stopped, replayed and shared.
        let problem = Dropped(1 << 3 | 1 << 12);
        let expected =
            Vec::from_iter((0..Dropped::DEPTH).map(|level| 1 + (problem.0 >> level & 1)));
        let mut whole = Search::new(&problem).policy(&policy).unwrap();
        assert!(whole.first().unwrap().unwrap().moves == expected && whole.nodes() < 5000);
        for (threads, max_nodes, resumes) in
            [(1, 1, false), (1, 1, true), (1, 7, true), (3, 200, true)]
        {
            let way = Way {
                policy: policy.clone(),
                threads,
                polls_often: threads > 1,
                max_nodes,
                resumes,
                ..Way::plain()
            };
            let mut nodes = 0;
            let found = way.ask(&problem, None, |search| {
                let first = search.first();
                nodes = search.nodes();
                first
            });
            assert_eq!(found.unwrap().moves, expected);
            assert!(
                if threads == 1 { nodes == whole.nodes() } else { nodes < 10_000 },
                "{way:?}: {nodes}"
            );
        }
    }
}

#[cfg(feature = "plugin")]
impl<const COSTED: bool> tremaux::Plugin for Roads<COSTED> {
    const NAME: &'static str = "roads";

    fn parse(input: &mut tremaux::Input<'_>) -> Result<Option<Self>, tremaux::InputError> {
        input.number("the seed", 0..=u64::MAX).map(|seed| Some(Self::random(seed)))
    }

    fn generate(_: usize, dice: &mut Dice) -> String {
        dice.below(40).to_string()
    }
}

#[cfg(feature = "check")]
#[test]
fn check_lets_branches_go_on_where_the_problem_says_that_they_may() {
    tremaux::check::assert_sound::<Roads<true>>();
    assert_eq!(tremaux::check::Check::<Roads<false>>::default().generated().fault, None);
}
