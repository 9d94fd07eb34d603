//! Comparing and tuning policies. Nothing here depends on how long a search takes.

use std::time::Duration;

use tremaux::compare::{self, Compare};
use tremaux::{Case, Rulebook, Search, Task};

use crate::bare::{Jugs, Zigzag};
use crate::walk::{PLANTED, Planted, Walk};

const MAZES: &str =
    "7 S.../..../..../...D  8 S../.../..D  9 S.../.X../..../..D.  15 S.../..../..../D...";

fn unhurried(cases: &[Case<Walk<false>>]) -> Compare<'_, Walk<false>> {
    Compare { max_nodes: Some(u64::MAX), ..Compare::new(cases) }
}

#[test]
fn figures_equal_those_of_plain_searches() {
    let cases = Case::<Walk<false>>::parse_all(MAZES).unwrap();
    let comparison = unhurried(&cases).run(&["none", "parity,distance"]).unwrap();
    assert!(
        comparison.disagreements.is_empty()
            && comparison.policies.is_sorted_by(|left, right| left.seconds <= right.seconds)
    );
    let total = |policy: &str, figure: fn(&Search<'_, Walk<false>>) -> u64| -> u64 {
        let searches = cases
            .iter()
            .map(|case| Search::new(&case.problem).policy(policy).unwrap().with_stats());
        searches.map(|mut search| search.best().finished().map(|_| figure(&search)).unwrap()).sum()
    };
    for result in &comparison.policies {
        assert_eq!(
            (result.finished, result.nodes),
            (4, total(&result.policy, |search| search.nodes()))
        );
    }
    let distance = &comparison.worth[1];
    assert_eq!(
        distance.cuts,
        total("parity,distance", |search| search.stats().rules["distance"].cuts)
    );
    assert_eq!(
        distance.saving.unwrap().nodes as u64,
        total("parity", |search| search.nodes())
            - total("parity,distance", |search| search.nodes())
    );
}

#[test]
fn a_rule_that_another_covers_has_no_sole_cuts() {
    let cases = Case::parse_all(MAZES).unwrap();
    let rules = Rulebook::<Walk<false>>::new()
        .cut("first", "", |_, walker| walker.is_at(5))
        .unwrap()
        .cut("second", "", |_, walker| walker.is_at(5) || walker.is_at(2))
        .unwrap();
    let worth = Compare { rules, ..unhurried(&cases) }.run(&["first,second"]).unwrap().worth;
    assert!(
        worth[0].cuts > 0 && worth[0].sole_cuts == 0 && worth[1].sole_cuts == worth[1].cuts,
        "{worth:?}"
    );
}

#[test]
fn a_wrong_rule_is_named_with_its_case() {
    PLANTED.set(Planted::RoomOffByOne);
    let cases = Case::<Walk<false>>::parse_all(MAZES).unwrap();
    let comparison = unhurried(&cases).run(&[]).unwrap();
    let agreeing: Vec<_> = crate::graph::sorted(
        comparison
            .policies
            .iter()
            .filter(|result| result.agrees)
            .map(|result| &result.policy[..])
            .collect(),
    );
    assert_eq!(agreeing, ["default,-room", "none"]);
    assert!(
        comparison.to_string().contains("case 2: default gives no solution, but none gives solved"),
        "{comparison}"
    );
}

#[test]
fn a_policy_that_runs_out_is_a_lower_bound() {
    let cases = Case::<Walk<false>>::parse_all("23 S..../...../...../...../....D").unwrap();
    let comparison =
        Compare { max_nodes: Some(300), ..Compare::new(&cases) }.run(&["none", "parity"]).unwrap();
    let [best, worst] = &comparison.policies[..] else { panic!("two policies were given") };
    assert_eq!((&best.policy[..], worst.finished, worst.nodes), ("parity", 0, 300));
    assert!(comparison.to_string().contains("≥ 300"));
}

#[test]
fn names_stay_text_in_every_report() {
    let cases = Case::parse_all(MAZES).unwrap();
    let rules = Rulebook::<Walk<false>>::new().cut("@</script>|\"", "", |_, _| false).unwrap();
    let comparison =
        Compare { rules, ..unhurried(&cases) }.run(&["@</script>|\"", "-parity"]).unwrap();
    assert!(
        comparison.csv().contains("\n\"'@</script>|\"\"\",4,")
            && comparison.csv().contains("\n'-parity,4,")
    );
    assert!(comparison.markdown().contains("| @\\</script\\>\\|\" |"));
    assert_eq!(comparison.html().matches("</script>").count(), 2);
    assert!(
        comparison
            .json_lines()
            .lines()
            .all(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["finished"] == 4)
    );
}

#[test]
fn tuning_ranks_every_rule_and_finds_the_one_that_decides() {
    // Parity refutes each of these at the root, and nothing else can within any budget.
    let maze = format!("71 S{}D\n", ".".repeat(79));
    let cases = Case::<Walk<false>>::parse_all(&maze.repeat(2)).unwrap();
    let tuning =
        Compare { budget: Some(Duration::from_secs(1)), ..Compare::new(&cases) }.tune().unwrap();
    assert_eq!(
        (tuning.ranking.len(), tuning.ranking[0].finished, tuning.ranking[1].rule),
        (7, 0, Some("parity"))
    );
    let won = tuning
        .confirmation
        .as_ref()
        .unwrap()
        .verdict()
        .starts_with(&format!("{} won", tuning.winner));
    assert!(tuning.confirmed == Some(won) && tuning.policy.contains("parity"), "{tuning}");
    assert!(
        Search::new(&cases[0].problem).policy(&tuning.policy).unwrap().first().unwrap().is_none()
    );
}

#[test]
fn borrowed_values_are_compared_in_one_call() {
    let mazes: Vec<Walk<false>> = tremaux::Plugin::parse_all(MAZES).unwrap();
    let comparison =
        compare::policies(&mazes[1..3], Task::Count { limit: None }, &["parity"]).unwrap();
    let cases = &comparison.policies[0].cases;
    assert_eq!(
        (comparison.problem, cases[0].case, cases[0].answer.as_deref()),
        ("Walk", 1, Some("2"))
    );
}

#[test]
fn a_lead_within_the_noise_is_no_win() {
    let cases = Case::parse_all(MAZES).unwrap();
    let mut comparison = unhurried(&cases).run(&["parity,distance", "distance,parity"]).unwrap();
    for (second, spread, wins) in [(1.02, 0.0, false), (1.2, 0.2, false), (1.2, 0.01, true)] {
        for (result, seconds) in comparison.policies.iter_mut().zip([1.0, second]) {
            (result.seconds, result.spread) = (seconds, spread);
        }
        let verdict = comparison.verdict();
        assert_eq!(
            (comparison.winner().is_some(), verdict.contains(" won: "), !verdict.contains("noise")),
            (wins, wins, wins)
        );
    }
}

#[test]
fn only_rules_that_cannot_be_inlined_put_every_policy_in_the_common_loop() {
    let cases = Case::parse_all(MAZES).unwrap();
    let shares = |other| unhurried(&cases).run(&["parity,distance", other]).unwrap().common_loop;
    assert_eq!([shares("distance,parity"), shares("distance")], [true, false]);
}

#[test]
fn prune_and_settings_are_compared_and_tuned() {
    let cases = compare::cases([5, 6].map(|size| Zigzag { size, flaw: None }));
    let compare = Compare { task: Task::Count { limit: None }, ..Compare::of(&cases) };
    let comparison = compare.run(&["default", "default,look=1"]).unwrap();
    let result = |text| comparison.policies.iter().find(|result| result.policy == text).unwrap();
    assert!(result("default,look=1").nodes < result("default").nodes);
    assert_eq!(result("default").cases[1].answer.as_deref(), Some("61"));
    assert!(comparison.worth.iter().any(|worth| worth.rule == "prune" && worth.sole_cuts > 0));

    let steps = std::cell::RefCell::new(String::new());
    let on_step = |_, doing: &str| *steps.borrow_mut() += doing;
    Compare { on_step: Some(&on_step), ..compare }.tune().unwrap();
    assert!(["prune", "look=1", "look=2"].iter().all(|term| steps.borrow().contains(term)));
}

#[test]
fn states_that_recur_are_spent_with_the_memo_and_run_out_of_nodes_without() {
    let cases =
        compare::cases([([13, 15], 14), ([6, 9], 4)].map(|(sizes, wanted)| Jugs::<false> {
            sizes,
            wanted,
            keyed_jugs: 2,
        }));
    let comparison = Compare { max_nodes: Some(20_000), ..Compare::of(&cases) }
        .run(&["none", "default"])
        .unwrap();
    let answers =
        |index: usize| comparison.policies[index].cases.iter().map(|case| case.answer.as_deref());
    assert!(
        answers(0).eq([Some("solved"), Some("no solution")]) && answers(1).eq([None, None]),
        "{comparison}"
    );
}
