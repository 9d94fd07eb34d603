//! Policy text, and rules added from outside.

use proptest::prelude::*;
use tremaux::{Deduced, Keeps, Policy, Rulebook, Rules, Search, Skip, Task};

use crate::graph::{Graph, MOST, PLAIN, policies};
use crate::seeded;
use crate::shapes::Copied;
use crate::tasks::Subsets;

fn spelled(text: &str) -> String {
    text.parse::<Policy<Graph<MOST>>>()
        .map_or_else(|error| error.to_string(), |policy| policy.to_string())
}

#[test]
fn terms_apply_from_left_to_right() {
    assert_eq!(spelled(""), "none");
    assert_eq!(spelled(" tail , dead,memo"), "tail,dead,memo");
    assert_eq!(
        spelled("default,-bound,-memo,dead,order=shuffled"),
        "corridor,tail,ahead,twin,dead,order=shuffled"
    );
    assert_eq!(spelled("default,none,bound,strategy=restarts/9"), "bound,strategy=restarts/9");
    assert_eq!(spelled("dead,count:memo=3"), "solve:dead,count:dead,count:memo=3");
}

#[test]
fn a_mistyped_name_gets_the_valid_ones() {
    assert!(
        spelled("ded").starts_with(
            "unknown rule or policy `ded`; valid names: none, default, all, dead, bound"
        )
    );
    assert!(spelled("default,-ded").starts_with("unknown rule `ded`; valid names: dead, bound"));
    assert_eq!(
        spelled("count:order=x"),
        "unknown order `x`; valid names: given, backwards, shuffled"
    );
    assert!(spelled("strategy=bfs").ends_with("dfs, deepen, ida, lds, restarts, beam"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_policy_spelled_out_reads_back_the_same(solving in policies(), counting in policies()) {
        let counting = counting.replace(',', ",count:").replace("count:,", "");
        let policy: Policy<Graph<PLAIN>> = format!("{solving},{counting}").parse().unwrap();
        let again: Policy<Graph<PLAIN>> = policy.to_string().parse().unwrap();
        assert_eq!(again.to_string(), policy.to_string());
        let graph = Graph::random(3, 14);
        let nodes = |policy| {
            let mut search = Search::new(&graph).with_policy(policy);
            [Task::Solve, Task::Count { limit: None }].map(|task| (search.run(task), search.nodes()))
        };
        assert_eq!(nodes(&again), nodes(&policy));
    }
}

#[test]
fn an_added_rule_that_keeps_one_solution_is_dropped_from_a_count() {
    let book = Rulebook::<Subsets>::new().skip("all", "", |_, _, _| Skip::Rest);
    assert!(book.is_err_and(|error| error.to_string().contains("taken")));
    let book = Rulebook::<Subsets>::new().skip("late", "", |_, _, item| (item > 0).into()).unwrap();
    let count = |book: Rulebook<Subsets>| {
        Search::owning(Subsets(3))
            .with_policy(&book.policy("late").unwrap())
            .count()
            .unwrap()
            .to_u64()
    };
    assert_eq!((count(book.clone()), count(book.keeps(Keeps::OneBelow))), (Some(2), Some(8)));
}

#[test]
fn added_rules_run_in_the_order_named() {
    let book = Rulebook::<Subsets>::new()
        .cut("four", "", |_, &next| next == 4)
        .unwrap()
        .cut("even", "", |_, &next| next > 0 && next % 2 == 0)
        .unwrap();
    let cuts = |text| {
        let policy = book.policy(text).unwrap();
        let mut search = Search::owning(Subsets(4)).with_policy(&policy).with_stats();
        assert_eq!(search.count().unwrap(), 4);
        search.stats().rules.values().map(|rule| rule.cuts).collect::<Vec<_>>()
    };
    assert_eq!((cuts("four,even"), cuts("even,four")), (vec![4, 2, 0], vec![0, 6, 0]));
    assert!(book.cut("memo", "", |_, _| false).is_err());
}

#[test]
fn a_plus_sign_changes_nothing() {
    assert_eq!(
        spelled("+default,+order=backwards, count: +memo"),
        spelled("default,order=backwards,count:memo")
    );
}

#[test]
fn orders_take_turns_only_under_restarts() {
    assert_eq!(
        spelled("order=given/backwards,strategy=restarts"),
        "order=given/backwards,strategy=restarts"
    );
    assert_eq!(spelled("order=backwards/given"), "order=backwards");
}

#[test]
fn prune_is_a_rule_that_tables_show_only_where_it_cut() {
    let (pruned, plain) = (Copied(Graph::random(5, 20)), Subsets(3));
    let mut search = Search::new(&pruned).with_stats();
    search.run(Task::Solve);
    assert!(search.stats().rules["prune"].calls > 0);
    let error = Search::new(&pruned).policy("prun").err().unwrap().to_string();
    assert!(error.contains("first, second, prune, memo"), "{error}");

    let mut search = Search::new(&plain).with_stats();
    search.run(Task::Solve);
    assert!(!search.stats().to_string().contains("prune"));
    assert!(Search::new(&plain).policy("prune").is_ok());
}

#[test]
fn a_setting_is_spelled_only_where_it_differs_and_changes_only_the_work() {
    let spelled = |text: &str| text.parse::<Policy<Copied>>().map(|policy| policy.to_string());
    assert_eq!(spelled("slack=0,first").unwrap(), "first,slack=0");
    assert_eq!(spelled("slack=0,first,slack=2").unwrap(), "first");
    assert!(spelled("slak=0").unwrap_err().to_string().ends_with("order, strategy, memo, slack"));

    let problem = Copied(
        (0..).map(|seed| Graph::random(seed, 20)).find(|graph| graph.paths().len() > 50).unwrap(),
    );
    let [tight, slack] = ["first,slack=0", "first,slack=9"].map(|policy| {
        let mut search = Search::new(&problem).policy(policy).unwrap();
        (search.count().unwrap(), search.nodes())
    });
    assert!(tight.0 == slack.0 && tight.1 < slack.1);
}

#[test]
fn a_rulebook_adds_whatever_rules_can_declare() {
    let rules = Rules::<Subsets>::new()
        .deduce_with("jump", "", |_, next, cx| {
            if i64::from(*next) != cx.setting("from") {
                return Deduced::Nothing;
            }
            *next += 1;
            Deduced::Changed
        })
        .setting("from", "", 9, &[])
        .order("odd", "", |subsets, &next, _| (next | 1)..subsets.0)
        .policy("default", "jump,from=1");
    let book = Rulebook::new().with(rules).unwrap();
    let count = |text| {
        Search::new(&Subsets(3)).with_policy(&book.policy(text).unwrap()).count().unwrap().to_u64()
    };
    // These change the tree, which a real rule must not, so that the counts show them at work.
    assert_eq!(["jump", "default", "order=odd"].map(count), [Some(8), Some(6), Some(3)]);
}
