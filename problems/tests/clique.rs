//! Maximum clique against brute force.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use tremaux::{Dice, Plugin, Search};
use tremaux_problems::clique::Clique;

fn random_edges(vertices: u32, density: f64, seed: u64) -> Vec<(u32, u32)> {
    let mut dice = Dice::new(seed);
    let pairs = (0..vertices).flat_map(|high| (0..high).map(move |low| (low, high)));
    pairs.filter(|_| dice.chance(density)).collect()
}

/// The largest cliques, by growing all cliques one vertex at a time.
fn brute_force(vertices: u32, edges: &[(u32, u32)]) -> Vec<String> {
    let edges: BTreeSet<_> = edges.iter().copied().collect();
    let mut cliques = vec![Vec::new()];
    loop {
        let mut grown = Vec::new();
        for clique in &cliques {
            for new in clique.last().map_or(0, |last| last + 1)..vertices {
                if clique.iter().all(|&old| edges.contains(&(old, new))) {
                    grown.push([&clique[..], &[new]].concat());
                }
            }
        }
        if grown.is_empty() {
            let names = |clique: &Vec<u32>| clique.iter().map(|at| (at + 1).to_string()).collect();
            return cliques.iter().map(names).map(|names: Vec<_>| names.join(" ")).collect();
        }
        cliques = grown;
    }
}

fn assert_agrees(vertices: u32, edges: &[(u32, u32)], expected: &[String], policy: &str) {
    let graph = Clique::new(vertices as usize, edges).unwrap();
    let mut search = Search::new(&graph).policy(policy).unwrap();
    let best = search.best().unwrap().unwrap();
    assert!(expected.contains(&graph.solution(&best.state, &best.moves)));
    assert_eq!(best.score as usize, expected[0].split_whitespace().count());
    assert_eq!(search.count().unwrap(), expected.len() as u64);
    let listed = search.solutions().map(|found| graph.solution(&found.unwrap().state, &[]));
    assert_eq!(listed.collect::<BTreeSet<_>>(), expected.iter().cloned().collect());
}

#[test]
fn keeps_the_contract() {
    tremaux::check::assert_sound::<Clique>();
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_task_agrees_with_brute_force(
        vertices in 0..15u32,
        density in 0.0..1.0,
        seed: u64,
        rules in subsequence(vec!["size", "colours", "palette", "neighbours", "forcing", "memo"], 0..=6)
            .prop_shuffle(),
        start in select(vec!["none", "order=shuffled", "strategy=ida", "strategy=restarts/4"]),
    ) {
        let edges = random_edges(vertices, density, seed);
        let policy = [&[start], &rules[..]].concat().join(",");
        assert_agrees(vertices, &edges, &brute_force(vertices, &edges), &policy);
    }
}

#[test]
fn forcing_keeps_every_largest_clique_of_a_dense_graph() {
    let graph = Clique::new(100, &random_edges(100, 0.7, 1)).unwrap();
    let [with, without] = ["default", "default,-forcing"].map(|policy| {
        let mut search = Search::new(&graph).policy(policy).unwrap();
        ((search.count().unwrap(), search.best_score()), search.nodes())
    });
    assert!(with.0 == without.0 && with.1 < without.1, "{with:?} {without:?}");
}

/// Two sparse halves are joined completely, which gives long rows but few cliques.
#[test]
fn neighbourhoods_of_many_words_agree_with_brute_force() {
    for side in [70, 140, 300, 530] {
        let across = (0..side).flat_map(|low| (side..2 * side).map(move |high| (low, high)));
        let (left, right) =
            (random_edges(side, 0.02, 1), [(side, 2 * side - 1), (side + 3, side + 66)]);
        let mut expected = Vec::new();
        for clique in brute_force(side, &left) {
            expected.extend(right.map(|(low, high)| format!("{clique} {} {}", low + 1, high + 1)));
        }
        let edges: Vec<_> = across.chain(left).chain(right).collect();
        assert_agrees(2 * side, &edges, &expected, "default");
    }
}

#[test]
fn a_large_sparse_graph_with_a_hub_takes_few_nodes() {
    let rim = 200_000;
    let wheel: Vec<_> = (0..rim).flat_map(|at| [(at, (at + 1) % rim), (at, rim)]).collect();
    let graph = Clique::new(rim as usize + 1, &wheel).unwrap();
    let mut search = Search::new(&graph).max_nodes(4 * u64::from(rim));
    assert_eq!(search.best().unwrap().unwrap().score, 3);
    assert_eq!(search.count().unwrap(), u64::from(rim));
}

#[test]
fn the_memo_counts_the_cliques_of_a_moon_moser_graph() {
    let mut edges = random_edges(120, 1.0, 0);
    edges.retain(|(low, high)| low / 3 != high / 3);
    let graph = Clique::new(120, &edges).unwrap();
    assert_eq!(Search::new(&graph).max_nodes(1_000_000).count().unwrap(), 3u64.pow(40));
}

#[test]
fn the_end_of_a_long_dive_is_the_solution_given() {
    let mut edges = random_edges(80, 1.0, 0);
    edges.retain(|&edge| edge != (0, 1));
    let graph = Clique::new(80, &edges).unwrap();
    let best = Search::new(&graph).best().unwrap().unwrap();
    assert_eq!([best.state.vertices().len(), best.moves.len(), best.score as usize], [79; 3]);
}

#[test]
fn the_constructor_refuses_an_edge_outside_the_graph() {
    assert!(Clique::new(2, &[(0, 2)]).is_none());
}

#[test]
fn the_sample_has_two_largest_cliques() {
    let graph = &Clique::parse_all(include_str!("../samples/clique.txt")).unwrap()[0];
    assert_eq!(graph.answer(Search::new(graph).best().unwrap().as_ref()), "4");
    assert_eq!(Search::new(graph).count().unwrap(), 2);
}
