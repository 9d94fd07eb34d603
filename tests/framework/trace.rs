//! Traces account for every node and solution, and keep labels as text.

use std::collections::HashSet;
use std::io::BufRead;
use std::ops::Range;
use std::rc::Rc;

use proptest::prelude::*;
use serde_json::{Value, json};
use tremaux::trace::{JsonLines, Trace};
use tremaux::{
    Buffer, Cancel, Count, Dice, Input, InputError, Key, Node, Observer, Plugin, Policy, Search,
    SearchProblem, Task, Verdict, View,
};

use crate::graph::{Graph, MOST, PLAIN, policies, sorted};
use crate::seeded;

const COUNT: Task = Task::Count { limit: None };

fn lines<P: Plugin>(problem: &P, policy: &Policy<P>) -> (Vec<Value>, u64) {
    let mut bytes = Vec::new();
    let mut writer = JsonLines::new(problem, policy, &mut bytes, Cancel::new());
    let mut search = Search::new(problem).with_policy(policy).observe(&mut writer);
    let nodes = search.count().finished().map(|_| search.nodes()).unwrap();
    drop(search);
    writer.finish().unwrap();
    (
        String::from_utf8(bytes)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
        nodes,
    )
}

fn page_data(trace: &Trace) -> Value {
    data_in(&trace.html())
}

fn data_in(html: &str) -> Value {
    let data = html.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(data).unwrap()
}

/// A node of a page, with the sums over its subtree.
struct Shown {
    level: u64,
    outcome: String,
    nodes: u64,
    solutions: u64,
    is_leaf: bool,
}

fn shown(run: &Value) -> Vec<Shown> {
    let nodes = run["nodes"].as_array().unwrap();
    let read = |(index, node): (usize, &Value)| Shown {
        level: node[0].as_u64().unwrap(),
        outcome: node[3].as_str().unwrap().into(),
        nodes: node[5][0].as_u64().unwrap(),
        solutions: node[5][1].as_str().unwrap().parse().unwrap(),
        is_leaf: nodes.get(index + 1).is_none_or(|next| next[0].as_u64() <= node[0].as_u64()),
    };
    nodes.iter().enumerate().map(read).skip(1).collect()
}

/// The nodes that a page accounts for: its leaves' totals and the nodes above.
fn nodes_shown(run: &Value) -> u64 {
    shown(run).iter().map(|node| if node.is_leaf { node.nodes } else { 1 }).sum()
}

/// The sizes of the subtrees that have no solution, under a parent that has.
fn failures(run: &Value) -> Vec<u64> {
    let (mut solved_above, mut sizes) = (vec![false], Vec::new());
    for node in shown(run) {
        solved_above.truncate(node.level as usize);
        sizes.extend(
            (node.solutions == 0 && solved_above[node.level as usize - 1]).then_some(node.nodes),
        );
        solved_above.push(node.solutions > 0);
    }
    sorted(sizes)
}

fn page_has_the_figures_of_count_and_stats<const AIM: u8>(seed: u64, policy: &str, keep: usize) {
    let graph = Graph::<AIM>::random(seed, 14);
    // A trace is depth first.
    let search = || Search::new(&graph).policy(&format!("{policy},-levels")).unwrap();
    let run = &page_data(&Trace::record(&mut search(), COUNT, keep))[0]["runs"][0];
    let mut counted = search().with_stats();
    let count = graph.best_paths().len() as u64;
    assert_eq!(counted.count().unwrap(), count);

    let answer = run["answer"].as_str().unwrap().replace(',', "").replace("no ", "0 ");
    assert!(answer.starts_with(&format!("{count} solution")), "{answer}");
    let optimum = graph.optimum().filter(|_| AIM != PLAIN);
    assert_eq!(answer.split_once(" of score ").map(|(_, score)| score.parse().unwrap()), optimum);
    let nodes = shown(run);
    let last_pass = &nodes[nodes.iter().rposition(|node| node.level == 1).unwrap()..];
    let own =
        |node: &Shown| if node.is_leaf { node.solutions } else { (node.outcome == "goal").into() };
    if last_pass[0].outcome != "lump" {
        assert_eq!((last_pass[0].solutions, last_pass.iter().map(own).sum()), (count, count));
    }

    let stats = counted.stats();
    assert_eq!((nodes_shown(run), &run["stats_text"]), (stats.nodes(), &json!(stats.to_string())));
    assert_eq!(run["nodes_per_depth"], json!(stats.nodes_per_depth));
    let without_moves = run["dead_ends"].as_u64().unwrap() + run["weak_goals"].as_u64().unwrap();
    assert_eq!(without_moves, stats.dead_ends);
    assert_eq!([&run["goals"], &run["memo_hits"]], [stats.goals, stats.memo.hits]);
    for rule in run["rules"].as_array().unwrap() {
        let work = stats.rules[rule["name"].as_str().unwrap()];
        assert_eq!([&rule["cuts"], &rule["changes"]], [work.cuts, work.changes]);
    }
}

/// The moves to each node of the last pass, which is the one that a merge matches.
fn last_pass_paths(lines: &[Value]) -> HashSet<Vec<&str>> {
    let (mut path, start) =
        (Vec::new(), lines.iter().rposition(|line| line["depth"] == 0).unwrap());
    let paths = lines[start..].iter().map(|line| {
        path.truncate(line["depth"].as_u64().unwrap() as usize);
        path.push(line["move"].as_str().unwrap_or(""));
        path.clone()
    });
    paths.collect()
}

struct States(Vec<String>);

impl Observer<Graph<MOST>> for States {
    fn judged(&mut self, node: Node<'_, Graph<MOST>>, _: Verdict) {
        self.0.push(format!("{:?}", node.state));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_format_has_as_many_nodes_as_the_search(seed: u64, policy in policies()) {
        let (graph, policy) = (Graph::<MOST>::random(seed, 14), policy.parse().unwrap());
        let (lines, nodes) = lines(&graph, &policy);
        assert_eq!(lines.len() as u64, nodes);
        for line in &lines {
            let depth_above = line["parent"].as_u64().map(|parent| lines[parent as usize]["depth"].as_u64().unwrap());
            assert_eq!(line["depth"], depth_above.map_or(0, |depth| depth + 1));
            assert_eq!(line["rule"].is_string(), line["outcome"] == "cut");
        }
        let trace = Trace::record(&mut Search::new(&graph).with_policy(&policy), COUNT, usize::MAX);
        assert_eq!(trace.dot().matches("shape=").count() as u64, nodes);
    }

    #[test]
    fn a_page_has_the_figures_of_count_and_stats(seed: u64, policy in policies(), keep in 1..200usize) {
        page_has_the_figures_of_count_and_stats::<PLAIN>(seed, &policy, keep);
        page_has_the_figures_of_count_and_stats::<MOST>(seed, &policy, keep);
    }

    #[test]
    fn a_page_draws_the_states_that_the_search_saw(seed: u64, policy in policies(), within in -2..9i64) {
        let graph = Graph::<MOST>::random(seed, 12);
        let search = || Search::new(&graph).policy(&policy).unwrap().within(within);
        let mut seen = States(Vec::new());
        let count = search().observe(&mut seen).count().unwrap();
        let trace = Trace::record_with(&mut search(), COUNT, usize::MAX, View::new().with_draw(|_, trip, _| format!("{trip:?}")));
        let run = &page_data(&trace)[0]["runs"][0];
        assert!(run["answer"].as_str().unwrap().ends_with(&format!(" within {within}")));
        assert_eq!(count, shown(run).iter().rfind(|node| node.level == 1).unwrap().solutions);
        // Each drawing is one line, and no child's is the same as its parent's.
        let text = |drawing: &Value| run["texts"][drawing[2][0][1].as_u64().unwrap() as usize].as_str().unwrap();
        assert_eq!(run["drawings"].as_array().unwrap().iter().map(text).collect::<Vec<_>>(), seen.0);
    }

    #[test]
    fn partings_add_up_and_claim_only_what_is_so(seed: u64, texts in [policies(), policies()], keep in 1..100usize) {
        let graph = Graph::<MOST>::random(seed, 14);
        let policies = texts.map(|text| text.parse::<Policy<_>>().unwrap());
        let [first, second] = policies.each_ref().map(|policy| Trace::record(&mut Search::new(&graph).with_policy(policy), COUNT, keep));
        let data = page_data(&first.merged_with(second));
        let lines = policies.each_ref().map(|policy| lines(&graph, policy).0);
        let saved = |parting: &Value| parting[1][0].as_i64().unwrap() - parting[1][1].as_i64().unwrap();
        let saved: i64 = data[1]["partings"].as_array().unwrap().iter().map(saved).sum();
        assert_eq!(saved, lines[0].len() as i64 - lines[1].len() as i64);

        let entered = lines.each_ref().map(|lines| last_pass_paths(lines));
        let rows = data[1]["rows"].as_array().unwrap().iter().skip(1).map(|row| {
            let side = usize::from(row[0][0].is_null());
            let run = &data[0]["runs"][side];
            let node = &run["nodes"][row[0][side].as_u64().unwrap() as usize];
            let label = run["texts"][node[1].as_u64().unwrap() as usize].as_str().unwrap();
            (node[0].as_u64().unwrap() as usize, label, row)
        });
        let rows: Vec<_> = rows.collect();
        let mut path = Vec::new();
        for &(level, label, row) in &rows[rows.iter().rposition(|row| row.0 == 1).unwrap()..] {
            path.truncate(level - 1);
            path.push(label);
            if let Some(only) = row[1].as_u64() {
                assert_eq!(entered.each_ref().map(|paths| paths.contains(&path)), [only == 0, only == 1]);
            }
        }
    }
}

#[test]
fn a_solution_that_is_not_good_enough_is_no_dead_end() {
    let mut weak_goals = 0;
    for seed in 0..20 {
        let graph = Graph::<MOST>::random(seed, 12);
        let mut search = Search::new(&graph).policy("none").unwrap();
        let trace = Trace::record_with(&mut search, Task::Solve, usize::MAX, View::new());
        let run = &page_data(&trace)[0]["runs"][0];
        let mut leaves = Leaves::default();
        Search::new(&graph).policy("none").unwrap().observe(&mut leaves).best().unwrap();
        let count = |outcome| shown(run).iter().filter(|node| node.outcome == outcome).count();
        assert_eq!([count("dead_end"), count("weak_goal")], leaves.0);
        assert_eq!([&run["dead_ends"], &run["weak_goals"]], leaves.0);
        weak_goals += leaves.0[1];
    }
    assert!(weak_goals > 0);
}

/// Of the nodes that the engine calls dead ends, those that are no goals and those that are.
#[derive(Default)]
struct Leaves([usize; 2]);

impl Observer<Graph<MOST>> for Leaves {
    fn judged(&mut self, node: Node<'_, Graph<MOST>>, verdict: Verdict) {
        self.0[usize::from(node.problem.goal(node.state))] +=
            usize::from(verdict == Verdict::DeadEnd);
    }
}

#[test]
fn a_search_saves_nothing_by_being_stopped() {
    for policy in ["none", "strategy=deepen"] {
        for limits in [[50, u64::MAX], [700, 90], [u64::MAX, 300]] {
            let [first, second] = limits.map(|limit| {
                let search = Search::owning(Bush(3, 6)).policy(policy).unwrap();
                Trace::record_with(&mut search.max_nodes(limit), COUNT, usize::MAX, View::new())
            });
            assert_eq!(page_data(&first.merged_with(second))[1]["partings"], json!([]));
        }
    }
}

#[test]
fn folding_keeps_the_costliest_failures() {
    let mut folded = 0;
    for seed in 0..20 {
        let graph = Graph::<PLAIN>::random(seed, 22);
        let [whole, kept] = [usize::MAX, 40].map(|keep| {
            let trace =
                Trace::record(&mut Search::new(&graph).policy("none").unwrap(), COUNT, keep);
            page_data(&trace)[0]["runs"][0].take()
        });
        let floor = kept["failure_floor"].as_u64().unwrap();
        let [whole, kept] = [whole, kept].map(|run| failures(&run));
        folded += usize::from(whole != kept);
        assert!(floor == 0 || whole.iter().filter(|&&size| size >= floor).count() >= 20);
        assert!(
            whole
                .iter()
                .filter(|&&size| size > floor)
                .eq(kept.iter().filter(|&&size| size > floor))
        );
    }
    assert!(folded > 0);
}

const HOSTILE: &str = "</script>\"\\N&lt;/*SCRIPT*/";

/// A full tree of this width and depth, whose one solution is its last leaf.
struct Bush(u32, u32);

impl SearchProblem for Bush {
    type State = (u32, bool);
    type Move = u32;
    type Moves = Range<u32>;

    fn root(&self) -> (u32, bool) {
        (0, true)
    }

    fn moves(&self, &(depth, _): &(u32, bool), _: Buffer<'_, u32>) -> Range<u32> {
        0..if depth < self.1 { self.0 } else { 0 }
    }

    fn apply(&self, (depth, is_last): &mut (u32, bool), step: u32) {
        (*depth, *is_last) = (*depth + 1, *is_last && step + 1 == self.0);
    }

    fn goal(&self, &state: &(u32, bool)) -> bool {
        state == (self.1, true)
    }
}

impl Plugin for Bush {
    const NAME: &'static str = HOSTILE;

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        Ok(Some(Self(input.number("the width", 0..=9)?, input.number("the depth", 0..=9)?)))
    }

    fn generate(size: usize, _: &mut Dice) -> String {
        format!("2 {size}")
    }

    fn label(&self, _: u32) -> String {
        HOSTILE.into()
    }
}

#[test]
fn a_large_search_is_folded_but_keeps_the_path_to_its_solution() {
    for bush in [Bush(4, 8), Bush(50_000, 1), Bush(300, 2)] {
        let mut search = Search::new(&bush);
        let run = &page_data(&Trace::record(&mut search, Task::Solve, 1000))[0]["runs"][0];
        let nodes = shown(run);
        assert!((60..=1000).contains(&nodes.len()), "{}", nodes.len());
        assert_eq!(nodes_shown(run), search.nodes());
        let last = &nodes[nodes.len() - 1];
        assert_eq!((last.level, last.outcome.as_str()), (u64::from(bush.1) + 1, "goal"));
    }
}

#[test]
fn a_label_stays_text_in_every_format() {
    assert_eq!(lines(&Bush(1, 1), &Policy::default()).0[1]["move"], HOSTILE);
    let trace = Trace::record(&mut Search::owning(Bush(1, 1)), Task::Solve, 10);
    assert!(trace.dot().contains(r#"n0 -> n1 [label="</script>\"\\N&amp;lt;/*SCRIPT*/"];"#));
    assert_eq!(trace.html().matches("</script>").count(), 2);
    assert!(page_data(&trace)[0]["runs"][0]["texts"].as_array().unwrap().contains(&HOSTILE.into()));
}

/// The ways down from a number, by one or two. It is no plugin, and not even `Send`.
struct Countdown(Rc<u8>);

#[derive(Clone, Debug)]
struct Left(u8);

impl SearchProblem for Countdown {
    type State = Left;
    type Move = u8;
    type Moves = Range<u8>;

    fn root(&self) -> Left {
        Left(*self.0)
    }

    fn moves(&self, left: &Left, _: Buffer<'_, u8>) -> Range<u8> {
        1..left.0.min(2) + 1
    }

    fn apply(&self, left: &mut Left, step: u8) {
        left.0 -= step;
    }

    fn goal(&self, left: &Left) -> bool {
        left.0 == 0
    }

    fn key(&self, left: &Left, key: &mut Key) {
        key.add(&left.0);
    }

    fn prune(&self, left: &Left) -> bool {
        left.0 == 200
    }
}

#[test]
fn a_bare_problem_is_traced_in_one_call_and_shown_by_debug() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tree.html");
    tremaux::trace_page!(&Countdown(2.into()), COUNT, &path).unwrap();
    let page = &data_in(&std::fs::read_to_string(path).unwrap())[0];
    assert_eq!([&page["title"], &page["runs"][0]["answer"]], ["Countdown: count", "2 solutions"]);
    assert_eq!(page["runs"][0]["texts"], json!(["", "Left(2)", "Left(1)", "1", "Left(0)", "2"]));
}

#[test]
fn a_trace_starts_where_its_search_does_and_counts_past_64_bits() {
    let problem = Countdown(0.into());
    let mut search = Search::new(&problem).policy("memo").unwrap().start_at(Left(100));
    assert_eq!(search.count().stop(), None);
    let trace = Trace::record_with(&mut search, COUNT, 50, tremaux::view!(Countdown));
    let run = &page_data(&trace)[0]["runs"][0];
    // The Fibonacci number F(101).
    assert_eq!(run["answer"], "573147844013817084101 solutions");
    assert_eq!(run["nodes"][1][5][1], "573147844013817084101");
    assert_eq!(run["texts"][1], "Left(100)");
}

#[test]
fn lines_name_prune_and_give_the_solutions_of_memo_hits() {
    let (problem, policy, mut bytes) = (Countdown(201.into()), Policy::default(), Vec::new());
    let mut writer =
        JsonLines::with_view(&problem, &policy, &mut bytes, Cancel::new(), View::new());
    let count = Search::new(&problem).with_policy(&policy).observe(&mut writer).count().unwrap();
    let lines: Vec<Value> =
        bytes.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert_eq!(lines[1]["rule"], "prune");
    let solutions = |line: &Value| match line["solutions"].as_str() {
        Some(remembered) => remembered.parse().unwrap(),
        None => Count::from(u64::from(line["outcome"] == "goal")),
    };
    assert_eq!(lines.iter().map(solutions).sum::<Count>(), count);
}
