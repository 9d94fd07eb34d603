//! Orders that learn from failures, against brute force and across stops and resumes.

use std::cmp::Reverse;
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use tremaux::{
    Buffer, Context, Deduced, Dice, Frontier, Key, Listed, Objective, Rules, Search, SearchProblem,
    Task,
};

use crate::seeded;

const VARIABLES: usize = 7;
const VALUES: u8 = 3;

type Choice = (usize, u8);
type Values = [Option<u8>; VARIABLES];

/// A value for each variable, with no forbidden pair of choices and the most worth.
struct Csp {
    forbidden: Vec<[Choice; 2]>,
    worth: [[i64; VALUES as usize]; VARIABLES],
    /// What happened, in order, with the number of its pass.
    log: Mutex<Vec<(u64, Event)>>,
}

enum Event {
    Blamed(usize),
    /// The failures of each variable.
    Saw(Vec<u64>),
}

impl Csp {
    fn random(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let pairs = dice.between(10, 70);
        let mut choice = || (dice.below(VARIABLES), dice.below(VALUES.into()) as u8);
        let pairs = (0..pairs).map(|_| [choice(), choice()]);
        let forbidden = pairs.filter(|[first, second]| first.0 != second.0).collect();
        let worth = [(); _].map(|()| [(); _].map(|()| dice.below(4) as i64));
        Self { forbidden, worth, log: Mutex::default() }
    }

    /// The worth of every solution.
    fn brute_force(&self) -> Vec<i64> {
        let value = |code: u32, variable| (code / 3u32.pow(variable as u32) % 3) as u8;
        let holds = |code, (variable, chosen): Choice| value(code, variable) == chosen;
        let is_allowed =
            |&code: &u32| !self.forbidden.iter().any(|&[a, b]| holds(code, a) && holds(code, b));
        let worth = |code| (0..VARIABLES).map(|v| self.worth[v][usize::from(value(code, v))]).sum();
        (0..3u32.pow(VARIABLES as u32)).filter(is_allowed).map(worth).collect()
    }

    fn allowed(&self, values: &Values, variable: usize) -> impl Iterator<Item = Choice> {
        let is_made = |(variable, value): Choice| values[variable] == Some(value);
        let clashes = move |choice| {
            self.forbidden
                .iter()
                .any(|&[a, b]| a == choice && is_made(b) || b == choice && is_made(a))
        };
        (0..VALUES).map(move |value| (variable, value)).filter(move |&choice| !clashes(choice))
    }

    fn open(values: &Values) -> impl Iterator<Item = usize> {
        (0..VARIABLES).filter(|&variable| values[variable].is_none())
    }

    /// Whether a variable has no value left. It takes the blame.
    fn is_stuck(&self, values: &Values, cx: Context<'_, Self>) -> bool {
        let stuck = Self::open(values).find(|&open| self.allowed(values, open).next().is_none());
        if let Some(variable) = stuck {
            cx.blame(variable);
            self.log.lock().unwrap().push((cx.pass(), Event::Blamed(variable)));
        }
        stuck.is_some()
    }

    fn most_failed(
        &self,
        values: &Values,
        buffer: Buffer<'_, Choice>,
        cx: Context<'_, Self>,
    ) -> Listed {
        let failures = (0..VARIABLES).map(|variable| cx.failures(variable)).collect();
        self.log.lock().unwrap().push((cx.pass(), Event::Saw(failures)));
        let variable = Self::open(values).min_by_key(|&variable| Reverse(cx.failures(variable)));
        buffer.fill(variable.into_iter().flat_map(|variable| self.allowed(values, variable)))
    }
}

impl SearchProblem for Csp {
    type State = Values;
    type Move = Choice;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Maximize;
    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut_with("stuck", "", Self::is_stuck)
        .deduce_with("fails", "", |csp, values, cx| {
            if csp.is_stuck(values, cx) { Deduced::Failed } else { Deduced::Nothing }
        })
        .skip_with("ahead", "", |csp, values, (variable, value), cx| {
            let mut next = *values;
            next[variable] = Some(value);
            csp.is_stuck(&next, cx).into()
        })
        .bound("most", "", |csp, values| csp.score(values) + 3 * Self::open(values).count() as i64)
        .order_with("failed", "", Self::most_failed);

    fn root(&self) -> Values {
        [None; _]
    }

    fn moves(&self, values: &Values, buffer: Buffer<'_, Choice>) -> Listed {
        buffer.fill(Self::open(values).take(1).flat_map(|variable| self.allowed(values, variable)))
    }

    fn apply(&self, values: &mut Values, (variable, value): Choice) {
        values[variable] = Some(value);
    }

    fn goal(&self, values: &Values) -> bool {
        values.iter().all(Option::is_some)
    }

    fn score(&self, values: &Values) -> i64 {
        let worth = |(value, worth): (&Option<u8>, &[i64; _])| Some(worth[usize::from((*value)?)]);
        values.iter().zip(&self.worth).filter_map(worth).sum()
    }

    fn key(&self, values: &Values, key: &mut Key) {
        key.add(values);
    }
}

fn policies() -> impl Strategy<Value = String> {
    let rules = subsequence(vec!["stuck", "fails", "ahead", "most"], 1..=4).prop_shuffle();
    let orders = select(vec!["failed", "given/failed", "failed/shuffled"]);
    (rules, orders, 1..6u32).prop_map(|(rules, orders, unit)| {
        format!("{},order={orders},strategy=restarts/{unit}", rules.join(","))
    })
}

#[cfg(feature = "serde")]
fn stored(frontier: Frontier) -> Frontier {
    serde_json::from_str(&serde_json::to_string(&frontier).unwrap()).unwrap()
}

#[cfg(not(feature = "serde"))]
fn stored(frontier: Frontier) -> Frontier {
    frontier
}

/// Gives each few nodes of a task to a new search, and returns one that has resumed the finished task.
fn in_pieces<'a>(csp: &'a Csp, policy: &str, task: Task, nodes: u64) -> Search<'a, Csp> {
    let mut search = Search::new(csp).policy(policy).unwrap().max_nodes(nodes);
    loop {
        let stop = search.run(task);
        let frontier = stored(search.frontier().unwrap());
        search = Search::new(csp).max_nodes(nodes).resume(frontier).unwrap();
        if stop.is_none() {
            return search;
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn learning_agrees_with_brute_force(seed: u64, policy in policies(), has_memo: bool, nodes in 1..30u64) {
        let csp = Csp::random(seed);
        let worths = csp.brute_force();
        let optimum = worths.iter().copied().max();
        let policy = if has_memo { policy + ",memo" } else { policy };

        let best = in_pieces(&csp, &policy, Task::Solve, nodes).best().unwrap();
        prop_assert_eq!(best.as_ref().map(|best| best.score), optimum);
        prop_assert!(best.is_none_or(|best| csp.goal(&best.state)));
        let count = in_pieces(&csp, &policy, Task::Count { limit: None }, nodes).count().unwrap();
        prop_assert_eq!(count, worths.iter().filter(|&&worth| Some(worth) == optimum).count() as u64);
    }

    #[test]
    fn a_resumed_search_learns_the_same(seed: u64, policy in policies(), nodes in 1..30u64) {
        let csp = Csp::random(seed);
        let end = |mut search: Search<'_, Csp>| {
            (search.best().unwrap().map(|best| best.moves), search.nodes())
        };
        let whole = Search::new(&csp).policy(&policy).unwrap();
        prop_assert_eq!(end(in_pieces(&csp, &policy, Task::Solve, nodes)), end(whole));
    }
}

#[test]
fn an_order_sees_the_blames_of_all_earlier_passes_and_no_others() {
    let mut most_seen = 0;
    for seed in 0..20 {
        let csp = Csp::random(seed);
        let mut search =
            Search::new(&csp).policy("stuck,order=failed,strategy=restarts/2").unwrap();
        assert_eq!(search.run(Task::Solve), None);
        let mut blames = Vec::new();
        for (pass, event) in csp.log.lock().unwrap().iter() {
            match event {
                Event::Blamed(variable) => blames.push((*pass, *variable)),
                Event::Saw(seen) => {
                    let mut totals = vec![0; VARIABLES];
                    let earlier = blames.iter().filter(|blame| blame.0 < *pass);
                    earlier.for_each(|blame| totals[blame.1] += 1);
                    assert_eq!(*seen, totals);
                    most_seen = most_seen.max(totals.iter().sum());
                }
            }
        }
    }
    assert!(most_seen > 10);
}

#[test]
fn other_strategies_see_no_failures() {
    let csp = Csp::random(3);
    Search::new(&csp).policy("stuck,order=failed,strategy=lds").unwrap().run(Task::Solve);
    let log = csp.log.into_inner().unwrap();
    assert!(log.iter().any(|(_, event)| matches!(event, Event::Blamed(_))));
    assert!(
        log.iter().all(|(_, event)| !matches!(event, Event::Saw(seen) if *seen != [0; VARIABLES]))
    );
}
