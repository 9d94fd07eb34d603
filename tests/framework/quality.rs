//! Comparing searches that do not finish. They are stopped by their nodes, and only gaps that no timing
//! could turn round are compared.

use std::time::Duration;

use tremaux::compare::{self, Compare, Measure, PolicyResult};
use tremaux::{Buffer, Listed, Objective, Rules, Search, SearchProblem};

const DIGITS: u32 = 40;
const NODES: u64 = 20_000;

/// Forty digits, of which the first must not be 0. The score is `base` less their sum.
struct Digits {
    base: i64,
}

#[derive(Clone, Default)]
struct Written {
    len: u32,
    sum: i64,
    first: Option<i64>,
}

fn offer(written: &Written, digits: [i64; 3], buffer: Buffer<'_, i64>) -> Listed {
    buffer.filter(digits, |_| written.len < DIGITS)
}

impl SearchProblem for Digits {
    type State = Written;
    type Move = i64;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = Rules::<Self>::new()
        .bound("loose", "", |digits, written| {
            digits.base - written.sum - 3 * i64::from(DIGITS - written.len)
        })
        .order("middle", "", |_, written, buffer| offer(written, [1, 0, 2], buffer))
        .order("falling", "", |_, written, buffer| offer(written, [2, 1, 0], buffer));

    fn root(&self) -> Written {
        Written::default()
    }

    fn moves(&self, written: &Written, buffer: Buffer<'_, i64>) -> Listed {
        offer(written, [0, 1, 2], buffer)
    }

    fn apply(&self, written: &mut Written, digit: i64) {
        written.first.get_or_insert(digit);
        written.len += 1;
        written.sum += digit;
    }

    fn goal(&self, written: &Written) -> bool {
        written.len == DIGITS && written.first != Some(0)
    }

    fn score(&self, written: &Written) -> i64 {
        self.base - written.sum
    }
}

fn names(policies: &[PolicyResult]) -> Vec<&str> {
    policies.iter().map(|result| &result.policy[..]).collect()
}

#[test]
fn unfinished_policies_are_ranked_by_their_solutions() {
    // The optima are above 0, at 0, and below it with worse scores above.
    for base in [100, 80, 70] {
        let cases = compare::cases([Digits { base }]);
        let compare = Compare { max_nodes: Some(NODES), ..Compare::of(&cases) };
        let comparison =
            compare.run(&["loose", "loose,order=middle", "loose,order=falling"]).unwrap();
        let policies = &comparison.policies;
        assert_eq!(names(policies), ["loose,order=falling", "loose,order=middle", "loose"]);
        assert_eq!(comparison.winner().unwrap().policy, "loose,order=falling");
        for result in policies {
            let search = Search::new(&cases[0].problem).policy(&result.policy).unwrap();
            let mut search = search.max_nodes(NODES);
            assert!(search.best().stop().is_some());
            let quality = result.quality.as_ref().unwrap();
            assert_eq!(quality.best_score, search.best_score());
            assert_eq!(quality.bound, search.proved_bound());
        }
        let nothing = policies[2].quality.as_ref().unwrap();
        assert_eq!((nothing.found, nothing.primal_integral), (0, 1.0));
        assert!(comparison.to_string().contains("time to best  primal integral"), "{comparison}");
    }
}

#[test]
fn the_primal_integral_is_at_least_the_last_gap() {
    let cases = compare::cases([Digits { base: 100 }, Digits { base: 200 }]);
    let compare = Compare { max_nodes: Some(NODES), ..Compare::of(&cases) };
    let comparison = compare.run(&["order=middle", "order=falling"]).unwrap();
    let middle = &comparison.policies[1];
    let gaps = middle.cases.iter().zip([20, 120]).map(|(case, optimum)| {
        let score = case.best_score.unwrap() as f64;
        (score - f64::from(optimum)) / score
    });
    let integral = middle.quality.as_ref().unwrap().primal_integral;
    assert!((gaps.sum::<f64>() / 2.0..1.0).contains(&integral), "{comparison}");
}

#[test]
fn nothing_wins_where_nothing_was_found() {
    let cases = compare::cases([Digits { base: 100 }]);
    let compare = Compare { max_nodes: Some(NODES), ..Compare::of(&cases) };
    let comparison = compare.run(&["none", "loose"]).unwrap();
    assert!(comparison.winner().is_none());
    assert!(comparison.verdict().starts_with("No policy found a solution"));
}

#[test]
fn tuning_finds_the_policy_with_the_best_solutions() {
    let cases = compare::cases([Digits { base: 100 }, Digits { base: 101 }]);
    let budget = Some(Duration::from_secs(600));
    let tuning = Compare { max_nodes: Some(NODES), budget, ..Compare::of(&cases) }.tune().unwrap();
    assert_eq!((tuning.measure, tuning.confirmed), (Some(Measure::PrimalIntegral), Some(true)));
    let mut search =
        Search::new(&cases[0].problem).policy(&tuning.policy).unwrap().max_nodes(NODES);
    assert!(search.best().stop().is_some() && search.best_score() == Some(20), "{tuning}");
    assert!(!tuning.to_string().contains("fastest"));
}
