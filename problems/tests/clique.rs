//! Maximum clique against brute force, and its file formats.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use tremaux::{Case, Dice, Input, Plugin, Search};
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
fn the_constructor_refuses_an_edge_outside_the_graph() {
    assert!(Clique::new(2, &[(0, 2)]).is_none());
}

#[test]
fn the_sample_has_two_largest_cliques() {
    let graph = &Clique::parse_all(include_str!("../samples/clique.txt")).unwrap()[0];
    assert_eq!(graph.answer(Search::new(graph).best().unwrap().as_ref()), "4");
    assert_eq!(Search::new(graph).count().unwrap(), 2);
}

#[test]
fn the_forms_of_real_files_read_alike() {
    for text in [
        "p edge 4 2\ne 1 2\ne 3 2\n",
        "My graph\r\nc\r\nc a comment\r\np col\t4   2\r\n\r\nn 1 7\r\n e 1\u{a0}2\r\nc\r\ne\t2\t3",
        "p edge 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\ne 4 4\n",
        "p edge 4 4\ne 1 2\ne 2 3\n",
        "P EDGE 4 2 E 1 2 E 2 3",
        "p edge 4 2\nd 2 L2\nx MINLENGTH 3\nv 0.5 1\nv 2 1\ne 1 2\ne 2 3",
        "%%MatrixMarket matrix coordinate pattern symmetric\n% a path\n4 4 2\n2 1\n3 2",
        "%MatrixMarket matrix coordinate real general\n4 4 4\n1 1 0\n1 2 -1e3\n2 1 .5\n2 3 1",
        "%%MatrixMarket matrix coordinate pattern symmetric\np edge 4 2\ne 1 2\ne 2 3",
    ] {
        let graphs = Clique::parse_all(text).unwrap();
        let mut edges: Vec<_> = graphs[0].edges().map(|(a, b)| (a.min(b), a.max(b))).collect();
        edges.sort();
        assert_eq!((graphs.len(), graphs[0].vertex_count()), (1, 4), "{text:?}");
        assert_eq!(edges, [(0, 1), (1, 2)], "{text:?}");
    }
    assert_eq!(Clique::parse_all("p edge 1 0\nc next\np edge 2 1\ne 1 2").unwrap().len(), 2);
}

#[test]
fn an_edge_list_keeps_its_vertex_numbers() {
    for (text, clique) in [
        ("# FromNodeId\tToNodeId\n0\t10\n0\t20\n10\t20\n20\t30\n", "0 10 20"),
        ("source,target,weight\n7,5,0.5\n5,9,2\n,,\n9,7,1\n9,1,1", "5 7 9"),
        ("\"a\";\"b\"\n\"7\";\"5\";0,5\n\"5\";\"9\";2", "5 7|5 9"),
        ("% sym\n1 2 1 1082008561\n2 1 1 1082008562\n2 2 1 1082008563", "1 2"),
        ("-1 116374117927631468606 {}\n3 3 {'weight': 3}", "-1 116374117927631468606"),
        ("A graph,,\n,,\n1.0,2.0,NaN\n2.0,3.0,\n3.0,1.0,2.5\n3.0,4.0,1", "1 2 3"),
        ("4 4 3\n2 1\n3 1\n3 2", "1 2 3"),
    ] {
        let case = Case::<Clique>::parse_all(text).unwrap().remove(0);
        let graph = &Clique::parse_all(&case.text).unwrap()[0];
        let found =
            Search::new(graph).solutions().map(|found| graph.solution(&found.unwrap().state, &[]));
        assert_eq!(found.collect::<BTreeSet<_>>(), clique.split('|').map(String::from).collect());
    }
}

#[test]
fn titles_and_comments_may_be_in_any_encoding() {
    for text in
        [&b"\xcd\xbc\nc caf\xe9\np edge 2 1\nc \xe9\ne 1 2"[..], b"# \xe9\n1 2 # \xe9\n% \xe9"]
    {
        let graph = Input::new("text", text).next_case::<Clique>().unwrap().unwrap();
        assert_eq!(graph.edges().count(), 1);
    }
}

#[test]
fn bad_input_names_its_cause() {
    for (text, cause) in [
        ("e 1 2\n", "expected a line `p edge VERTICES EDGES`"),
        ("1 2\n2 x\n", "line 2, case 1: expected an edge `U V`"),
        ("4 2\n1 2\n2 3\n", "line 1, case 1: `4 2` may be an edge or the size"),
        ("4 4\n2 4\n1 3\n2 4\n1 3\n", "may be an edge or the size"),
        ("4 4\n2 3\n1 3\n1 2 4\n3\n", "line 4, case 1: each line of an edge list"),
        ("0 1 1\n1 0 1\n1 1 0\n", "an adjacency matrix"),
        (",source,target\n0,5,6\n1,6,7\n", "not in the first two columns"),
        ("19\nc binary\np edge 9 1\n\0\u{1}\n", "the binary DIMACS form"),
        ("%%MatrixMarket matrix array real general\n1 1\n0\n", "not `array`"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 2\n", "2 by 3"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "cut off after 1"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 1\n1 2 0.0\n", "an entry of 0"),
        ("p cnf 3 1\n1 2 0\n", "`cnf`"),
        ("p edge 3 1\ne 0 1\n", "line 2, case 1: a vertex must be a whole number from 1 to 3"),
        ("p edge 3 2\ne 1\ne 2 3\n", "line 2, case 1: the line ends where a vertex should be"),
        ("p edge 3 1\n1 2\n", "expected an edge `e U V`"),
        ("p edge 3 3\ne 1 2\n", "cut off after 1 of the 3 edges"),
        ("p edge 99999999999 0\n", "the number of vertices must be"),
    ] {
        let error = Clique::parse_all(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?} gave {error}");
    }
}
