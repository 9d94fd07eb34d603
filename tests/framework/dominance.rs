//! Dominance between states and the beam: that they are right, and that they cut.

use tremaux::{Dice, GaveWay, Search, SearchProblem};

use crate::answers::Choices;
use crate::graph::{LEAST, MOST};
use crate::levels::{
    ACYCLIC, AMPLE, ANY_WAY, ANY_WAY_ROUND, BY_ITSELF, CYCLIC, NO_LIMIT, medium, run, small,
    small_with_cycles,
};
use crate::network::{Layout, Position, Routes};

fn with_resources(layout: fn(&mut Dice) -> Layout) -> impl Fn(&mut Dice) -> Layout {
    move |dice| Layout { resources: dice.between(1, 3), ..layout(dice) }
}

#[test]
fn dominance_changes_no_answer_under_any_strategy() {
    let terms: &[&[&str]] = &[
        &["memo", "memo", "memo=auto", "memo=5"],
        &["levels", "levels=auto", "-levels"],
        &["", "", "", "order=shuffled"],
        &[
            "strategy=dfs",
            "strategy=dfs",
            "strategy=beam",
            "strategy=deepen",
            "strategy=ida",
            "strategy=lds",
            "strategy=restarts/2",
        ],
    ];
    let seen = run(0..500, &ACYCLIC, Choices { terms, ..ANY_WAY }, with_resources(small));
    assert!(seen.dominated > 200 && seen.widened > 10);
}

#[test]
fn nor_does_it_where_states_recur() {
    // Passes that lose their states would try every way through some hundreds of them.
    let choices =
        Choices { memo_sizes: &[40_000, AMPLE], max_nodes: &[NO_LIMIT, 300], ..ANY_WAY_ROUND };
    let seen = run(0..300, &CYCLIC, choices, with_resources(small_with_cycles));
    assert!(seen.dominated > 20);
}

#[test]
fn a_search_turns_to_beams_by_itself() {
    let choices =
        Choices { terms: &[&["bound"], &["memo=auto"]], max_nodes: &[NO_LIMIT], ..BY_ITSELF };
    let large = |dice: &mut Dice| Layout { layers: 24, width: 20, unkeyed: 0.0, ..tight(dice) };
    let seen = run(0..4, &ACYCLIC[1..3], choices, large);
    assert!(seen.dominated > 0 && seen.widened > 0);
}

/// Resources run out on most routes, so bounds that take them for free are weak.
fn tight(dice: &mut Dice) -> Layout {
    Layout { layers: 16, width: 12, roads: (4, 6), resources: 3, ..medium(dice) }
}

/// The optimum, the nodes that it takes, and the states that were dominated.
fn solve<P: SearchProblem>(problem: &P, policy: &str) -> (Option<i64>, u64, u64) {
    let mut search = Search::new(problem).policy(policy).unwrap();
    let score = search.best().unwrap().map(|best| best.score);
    (score, search.nodes(), search.stats().memo.dominated)
}

fn saves_nodes<P: SearchProblem>(problem: &P, policy: &str) {
    let (optimum, all_nodes, none) = solve(problem, &format!("{policy},-dominance"));
    let (score, nodes, dominated) = solve(problem, policy);
    assert!(optimum.is_some() && score == optimum && none == 0 && dominated > 0, "{policy}");
    assert!(10 * nodes < 9 * all_nodes, "{policy}: {nodes} of {all_nodes}");
}

#[test]
fn dominance_saves_nodes_in_the_memo_and_in_levels() {
    for resources in 1..=3 {
        let layout = Layout { layers: 12, width: 5, roads: (4, 6), resources, ..Layout::default() };
        let finite = Routes::<Position, MOST, false>::random(layout, 1);
        for policy in ["memo,-levels", "memo,levels"] {
            saves_nodes(&finite, policy);
        }
        let cyclic = Routes::<Position, LEAST, true>::random(Layout { returns: 0.2, ..layout }, 1);
        saves_nodes(&cyclic, "memo");
    }
}

#[test]
fn a_beam_improves_its_solution_and_its_bound_as_it_widens() {
    let layout = Layout { layers: 24, width: 6, unkeyed: 0.0, ..tight(&mut Dice::new(1)) };
    let routes = Routes::<Position, MOST, false>::random(layout, 2);
    let optimum = routes.network.routes(|toll| toll, 0).0.pop_last().unwrap().0;
    let mut search = Search::new(&routes).policy("bound,strategy=beam").unwrap().max_nodes(50);
    let (mut scores, mut bounds) = (Vec::new(), Vec::new());
    while search.best().stop().is_some() {
        scores.extend(search.best_score());
        bounds.extend(search.proved_bound());
    }
    let levels = search.stats().levels;
    assert!(levels.walks > 3 && levels.nodes == search.nodes(), "{levels:?}");
    assert!(scores.is_sorted() && bounds.iter().rev().is_sorted(), "{scores:?} {bounds:?}");
    assert!(scores[0] < optimum && optimum <= bounds[bounds.len() - 1], "{scores:?} {bounds:?}");
    assert_eq!((search.best_score(), search.proved_bound()), (Some(optimum), Some(optimum)));

    // At the cap, the passes go on from its best.
    let mut search = Search::new(&routes).policy("bound,strategy=beam").unwrap().memo_size(8000);
    assert_eq!(search.best().unwrap().unwrap().score, optimum);
    let levels = search.stats().levels;
    assert!(levels.walks > 1 && levels.gave_way == Some(GaveWay::NoRoom), "{levels:?}");
}

fn stops_change_nothing<P: SearchProblem>(problem: &P, policy: &str, max_nodes: u64) {
    let finish = |max_nodes| {
        let mut search = Search::new(problem).policy(policy).unwrap().max_nodes(max_nodes);
        while search.best().stop().is_some() {}
        (search.best_score(), search.nodes())
    };
    assert_eq!(finish(max_nodes), finish(NO_LIMIT), "{policy}");
}

#[test]
fn the_nodes_of_a_beam_do_not_depend_on_where_it_is_stopped() {
    for seed in 0..40 {
        let dice = &mut Dice::new(seed);
        let routes = Routes::<Position, MOST, false>::random(tight(dice), seed);
        for policy in ["strategy=beam", "bound,memo=auto"] {
            stops_change_nothing(&routes, policy, dice.between(1, 200) as u64);
        }
    }
}
