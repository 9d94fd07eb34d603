//! Every question about the routes through a network, against its dynamic programme.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use num_bigint::BigUint;
use tremaux::{Dice, GaveWay, Outcome, Search, SearchProblem, Solution, Stop};

use crate::graph::{MOST, PLAIN};
use crate::network::{Holder, Layout, Routes, Scores};
use crate::way::{Problem, Way};

/// A search that takes more nodes will not end.
const MOST_NODES: u64 = 1 << 23;
/// More routes are not listed.
const MOST_LISTED: u32 = 500;
/// Where the routes are endless, the oracle knows all that cost this much or less.
const KNOWN_COST: i64 = 40;

/// What the searches of a test have done, so that it can tell that it covers what it means to.
#[derive(Debug, Default)]
pub struct Seen {
    /// The questions in which levels ran and did not give way, and those with several walks.
    pub answered: u32,
    pub widened: u32,
    pub gave_way: Vec<GaveWay>,
    pub widest: u64,
    pub dominated: u64,
    pub evictions: u64,
    /// The networks with infinitely many routes, and the most bits of a count.
    pub endless: u32,
    pub count_bits: u64,
}

/// The choices from which the ways of a test are drawn.
#[derive(Clone, Copy)]
pub struct Choices {
    /// Of each list, one goes into the policy.
    pub terms: &'static [&'static [&'static str]],
    pub memo_sizes: &'static [usize],
    pub threads: &'static [usize],
    pub polls_often: bool,
    pub max_nodes: &'static [u64],
}

pub fn pick<T: Copy>(items: &[T], dice: &mut Dice) -> T {
    items[dice.below(items.len())]
}

impl Choices {
    pub fn draw(&self, seed: u64, dice: &mut Dice) -> Way {
        let mut terms: Vec<_> =
            ["dead", "bound", "ahead", "close"].into_iter().filter(|_| dice.chance(0.5)).collect();
        dice.shuffle(&mut terms);
        terms.extend(self.terms.iter().map(|choices| pick(choices, dice)));
        let threads = pick(self.threads, dice);
        let max_nodes = pick(self.max_nodes, dice);
        Way {
            seed,
            policy: terms.join(","),
            memo_size: pick(self.memo_sizes, dice),
            threads,
            polls_often: threads > 1 && self.polls_often,
            has_stats: dice.chance(0.3),
            max_nodes: max_nodes.min(MOST_NODES),
            resumes: dice.chance(0.5),
        }
    }
}

struct Inquiry<'a, P> {
    problem: &'a P,
    way: &'a Way,
    within: Option<i64>,
    seen: &'a mut Seen,
}

impl<'a, P: Problem> Inquiry<'a, P> {
    fn ask<T>(&mut self, mut task: impl FnMut(&mut Search<'a, P>) -> Outcome<T>) -> T {
        self.way.ask(self.problem, self.within, |search| {
            let outcome = task(search);
            self.seen.note(search, self.way, outcome.stop().is_none());
            outcome
        })
    }
}

impl Seen {
    fn note<P: SearchProblem>(&mut self, search: &Search<P>, way: &Way, is_finished: bool) {
        let tremaux::Stats { levels, memo, .. } = search.stats();
        assert!(search.nodes() < MOST_NODES, "it does not end: {levels:?} {memo:?}");
        assert!(memo.bytes <= way.memo_size as u64, "{memo:?}");
        self.widest = self.widest.max(levels.widest);
        self.gave_way.extend(levels.gave_way.filter(|reason| !self.gave_way.contains(reason)));
        if is_finished {
            self.answered += u32::from(levels.nodes > 0 && levels.gave_way.is_none());
            self.widened += u32::from(levels.walks > 1);
            self.dominated += memo.dominated;
            self.evictions += memo.evictions;
        }
    }
}

/// Asks every question that has an end about a random network.
pub fn check<S: Holder, const AIM: u8, const CYCLIC: bool>(
    layout: Layout,
    way: &Way,
    seen: &mut Seen,
) where
    Routes<S, AIM, CYCLIC>: Problem<Move = u32>,
{
    println!("aim {AIM}, {}, {layout:?}, {way:?}", std::any::type_name::<S>());
    let problem = &Routes::<S, AIM, CYCLIC>::random(layout, way.seed);
    let dice = &mut Dice::new(!way.seed);
    // Without a score, the routes through a cyclic network rank by their length.
    let is_by_length = AIM == PLAIN && CYCLIC;
    let sign = if AIM == MOST { 1 } else { -1 };
    let price: fn(i64) -> i64 = match AIM {
        PLAIN => |_| i64::from(CYCLIC),
        _ => |toll| toll,
    };
    let (mut all, is_endless) = problem.network.routes(price, KNOWN_COST as usize);
    seen.endless += u32::from(is_endless);
    let best_of = |scores: &Scores| scores.keys().copied().max_by_key(|score| sign * score);
    let cost = |roads: &[u32]| {
        let tolls = problem.network.tolls_of(roads);
        if AIM == PLAIN { price(0) * roads.len() as i64 } else { tolls }
    };
    let cost_of = |found: &Solution<Routes<S, AIM, CYCLIC>>| {
        assert_eq!(found.score, if AIM == PLAIN { 0 } else { cost(&found.moves) });
        cost(&found.moves)
    };

    // Telling finite from endless takes a map of all the states.
    let states_fit = !CYCLIC || way.memo_size >= 1 << 20 && !way.policy.contains("-levels");
    if is_endless && states_fit && AIM != PLAIN {
        let mut search = way.search(problem);
        let stops = std::iter::repeat_with(|| (search.count_by_score().stop(), search.nodes()));
        let mut stops = stops.take_while(|stop| stop.1 < MOST_NODES).map(|stop| stop.0);
        assert_eq!(stops.find(|&stop| stop != Some(Stop::NodeLimit)), Some(Some(Stop::Endless)));
    }
    let is_unknown = is_endless && best_of(&all).is_none_or(|best| best > KNOWN_COST - 5);
    if is_unknown || (AIM == MOST && (is_endless || !states_fit)) {
        return;
    }

    let within = (dice.chance(0.4) && (AIM != PLAIN || CYCLIC))
        .then(|| (best_of(&all).unwrap_or(3) - sign * (dice.below(5) as i64 - 1)).max(-9))
        .filter(|&within| !is_by_length || within >= 0);
    println!("within {within:?}");
    all.retain(|&score, _| within.is_none_or(|within| sign * score >= sign * within));
    let optimum = best_of(&all);
    let mut counted = all.clone();
    counted.retain(|&score, _| within.is_some() || Some(score) == optimum);
    let count: BigUint = counted.values().sum();
    seen.count_bits = seen.count_bits.max(count.bits());
    let mut inquiry = Inquiry { problem, way, within, seen };

    let best = inquiry.ask(|search| {
        let best = search.best();
        let is_beaten = |bound| optimum.is_some_and(|optimum| sign * optimum > sign * bound);
        assert!(!search.proved_bound().is_some_and(is_beaten));
        assert!(AIM == PLAIN || best.stop().is_some() || search.proved_bound() == optimum);
        best
    });
    assert_eq!(best.as_ref().map(cost_of), optimum);
    let first = inquiry.ask(Search::first);
    assert_eq!(first.is_some(), optimum.is_some());
    assert!(first.is_none_or(|first| is_endless || all.contains_key(&cost_of(&first))));

    assert_eq!(inquiry.ask(Search::count).to_biguint(), count);
    let limit = dice.between(1, 9) as u64;
    let up_to = inquiry.ask(|search| search.count_up_to(limit));
    assert_eq!(up_to.to_biguint(), count.clone().min(limit.into()));

    let picks = inquiry.ask(|search| search.sample(2));
    assert_eq!(picks.len(), if counted.is_empty() { 0 } else { 2 });
    assert!(picks.iter().all(|pick| counted.contains_key(&cost_of(pick))));

    if count <= MOST_LISTED.into() {
        let mut listed = BTreeSet::new();
        inquiry.ask(|search| {
            search.for_each(|node| {
                assert!(counted.contains_key(&cost(node.moves)));
                assert!(listed.insert(node.moves.to_vec()));
                ControlFlow::Continue(())
            })
        });
        assert_eq!(count, listed.len().into());
    }

    if within.is_some() || (states_fit && !is_endless) || is_by_length {
        let by_score = inquiry.ask(Search::count_by_score).into_iter();
        let by_score: Scores = by_score.map(|(score, count)| (score, count.to_biguint())).collect();
        let unscored = optimum.map(|_| (0, count.clone()));
        assert_eq!(by_score, if AIM == PLAIN { Scores::from_iter(unscored) } else { all.clone() });
    }

    let size = dice.between(1, 5);
    let mut ranked: Vec<_> = (all.iter())
        .flat_map(|(&score, count)| vec![score; count.try_into().unwrap_or(size).min(size)])
        .collect();
    ranked.sort_by_key(|score| -sign * score);
    ranked.truncate(size);
    let is_known = ranked.len() == size && ranked[size - 1] <= KNOWN_COST;
    if within.is_some() || (states_fit && (!is_endless || is_known)) {
        let top = inquiry.ask(|search| search.top(size));
        assert_eq!(top.iter().map(cost_of).collect::<Vec<_>>(), ranked);
        assert_eq!(BTreeSet::from_iter(top.iter().map(|found| &found.moves)).len(), top.len());
    }

    if AIM != PLAIN {
        let mut scores = Vec::new();
        let search = within.into_iter().fold(way.search(problem), Search::within);
        let mut search = search.on_improvement(|found| scores.push(cost_of(found)));
        while search.best().stop().is_some() {}
        drop(search);
        assert!(scores.is_sorted_by(|earlier, later| sign * earlier < sign * later), "{scores:?}");
        assert_eq!(scores.last().copied(), optimum);
    }
}
