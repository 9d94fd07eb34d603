//! A stored search is paths of move numbers, so a released policy text must keep its tree.
//!
//! Each line of `fixtures/trees/digests.txt` names a file of cases, a task, a number of nodes and a
//! policy, and then gives a digest for each case. The cases lie on both sides of the thresholds in
//! the rules and orders. A new order or rule gets new lines; a digest changes only with a
//! `Rules::version` that migrates the old tree.

use std::any::Any;

use tremaux::{Effect, Node, Observer, Plugin, RuleCall, Search, Verdict};
use tremaux_problems::{
    clique::{Clique, Members},
    cover::Cover,
    firenet::FireNet,
    queens::Queens,
    sudoku::Sudoku,
    tempter::Tempter,
    tiles::Tiles,
};

/// FNV-1a of the first nodes: their moves, the moves skipped between them, and their solutions.
struct TreeDigest {
    hash: u32,
    nodes_left: u64,
    restarts: bool,
    /// The hash before the latest skips, which do not count if a restart drops the move after them.
    before_skips: Option<u32>,
}

impl TreeDigest {
    fn add(&mut self, depth: usize, event: &str, text: &str) {
        if self.nodes_left > 0 {
            for byte in format!("{depth} {event} {text}\n").bytes() {
                self.hash = (self.hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            }
        }
    }
}

impl<P: Plugin<State: 'static>> Observer<P> for TreeDigest {
    fn enter(&mut self, node: Node<'_, P>) {
        let dropped = self.before_skips.take().filter(|_| self.restarts && node.moves.is_empty());
        self.hash = dropped.unwrap_or(self.hash);
    }

    fn back(&mut self, _: Node<'_, P>) {
        self.before_skips = None;
    }

    fn rule(&mut self, node: Node<'_, P>, call: RuleCall<P::Move>) {
        // A skipped move has a number too, on which those of the later moves depend.
        if let (Some(step), Effect::Cut) = (call.step, call.effect) {
            self.before_skips.get_or_insert(self.hash);
            self.add(node.moves.len(), "skip", &node.problem.label(step));
        }
    }

    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        let Node { problem, state, moves, .. } = node;
        let label = moves.last().map(|&step| problem.label(step)).unwrap_or_default();
        self.add(moves.len(), "node", &label);
        if verdict == Verdict::Goal && was_released_as_goal::<P>(state) {
            self.add(moves.len(), "goal", &problem.solution(state, moves));
        }
        self.nodes_left = self.nodes_left.saturating_sub(1);
    }
}

/// The digests are from when a clique was a solution only if it had no candidates left.
fn was_released_as_goal<P: Plugin<State: 'static>>(state: &P::State) -> bool {
    let members = (state as &dyn Any).downcast_ref::<Members>();
    members.is_none_or(|members| members.candidates().len() == 0 && !members.vertices().is_empty())
}

fn digest<P: Plugin<State: 'static>>(problem: &P, task: &str, nodes: u64, policy: &str) -> String {
    let mut digest = TreeDigest {
        hash: 0x811c_9dc5,
        nodes_left: nodes,
        restarts: policy.contains("restarts"),
        before_skips: None,
    };
    // The memo only leaves out subtrees, and when it does so is free to change.
    let search = Search::new(problem).policy(&format!("{policy},-memo")).unwrap();
    let mut search = search.seed(1).max_nodes(nodes + 1).observe(&mut digest);
    match task {
        "solve" => drop(search.best()),
        "count" => drop(search.count()),
        _ => panic!("{task} is no task"),
    }
    drop(search);
    format!("{:08x}", digest.hash)
}

fn fixture(name: &str) -> String {
    let folder = env!("CARGO_MANIFEST_DIR");
    std::fs::read_to_string(format!("{folder}/tests/fixtures/trees/{name}.txt")).unwrap()
}

fn trees_are_kept<P: Plugin<State: 'static>>() {
    let table = fixture("digests");
    let lines: Vec<_> = table.lines().filter(|line| line.starts_with(P::NAME)).collect();
    assert!(!lines.is_empty());
    let mut changed = String::new();
    for line in lines {
        let words: Vec<_> = line.split(' ').collect();
        let [file, task, nodes, policy, ref released @ ..] = words[..] else { panic!("{line}") };
        let cases = P::parse_all(&fixture(file)).unwrap();
        let found: Vec<_> =
            cases.iter().map(|case| digest(case, task, nodes.parse().unwrap(), policy)).collect();
        if found != released {
            changed += &format!("was {line}\nnow {} {}\n", words[..4].join(" "), found.join(" "));
        }
    }
    assert!(changed.is_empty(), "these trees have changed:\n{changed}");
}

macro_rules! for_each_problem {
    ($($name:ident: $problem:ty),*) => {$(
        #[test]
        fn $name() {
            trees_are_kept::<$problem>();
        }
    )*};
}

for_each_problem!(
    clique: Clique, cover: Cover, firenet: FireNet, queens: Queens, sudoku: Sudoku,
    tempter: Tempter, tiles: Tiles
);
