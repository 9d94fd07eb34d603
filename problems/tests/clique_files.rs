//! The files that graphs come in.

use std::collections::BTreeSet;

use tremaux::{Case, Input, Plugin, Search};
use tremaux_problems::clique::Clique;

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

/// The largest cliques of a file's graph, which must be the same when read from a job's text.
fn largest_cliques(text: &str) -> String {
    let case =
        Case::<Clique>::parse_all(text).unwrap_or_else(|error| panic!("{text}\n{error}")).remove(0);
    let [in_file, in_job] =
        [case.problem, Clique::parse_all(&case.text).unwrap().remove(0)].map(|graph| {
            let found = Search::new(&graph)
                .solutions()
                .map(|found| graph.solution(&found.unwrap().state, &[]));
            Vec::from_iter(found.collect::<BTreeSet<_>>()).join("|")
        });
    assert_eq!(in_file, in_job, "{text}");
    in_file
}

#[test]
fn an_edge_list_with_one_reading_needs_no_setting() {
    for (text, cliques) in [
        ("# FromNodeId\tToNodeId\n0\t10\n0\t20\n10\t20\n20\t30\n", "0 10 20"),
        ("source,target,weight\n7,5,0.5\n5,9,2\n,,\n9,7,1\n9,1,1", "5 7 9"),
        ("\"a\";\"b\"\n\"7\";\"5\";0,5\n\"5\";\"9\";2", "5 7|5 9"),
        ("% sym\n1 2 1 1082008561\n2 1 1 1082008562\n2 2 1 1082008563", "1 2"),
        ("-1 116374117927631468606 {}\n3 3 {'weight': 3}", "-1 116374117927631468606"),
        ("A graph,,\n,,\n1.0,2.0,NaN\n2.0,3.0,\n3.0,1.0,2.5\n3.0,4.0,1", "1 2 3"),
        ("4 4 3\n2 1\n3 1\n3 2", "1 2 3"),
        ("1 2 5\n2 3 7\n3 1 2", "1 2 3"),
        ("1 2 1\n1 3 2\n2 3 3", "1 2 3"),
        ("1 2 0,5\n1\t3 1,5 # a, b\n2  3\t2 #c", "1 2 3"),
        ("1\t2\n1\t\t3\n2 \t3", "1 2 3"),
        ("[(1, 2),\n (1, 3),\n (2, 3)]", "1 2 3"),
        ("[[1, 2],\n [1, 3],\n [2, 3]]", "1 2 3"),
        ("1 2 friend\n1 3 old friend\n2 3 foe", "1 2 3"),
        ("c made for a test\nid_1,id_2\n1,2\n1,3\n2,3", "1 2 3"),
        // The header says where the vertices are.
        (",source,target\n0,5,6\n1,6,7\n2,5,7", "5 6 7"),
        ("Id;Target;Type;Source\n0;5;x;6\n1;6;x;7\n2;5;x;7", "5 6 7"),
        // Names.
        ("source,target\nred,green\ngreen,blue\nred,blue", "blue green red"),
        ("a b\nb c\nc a\nc d\ne p\np q", "a b c"),
        ("cat cow 2\ncow crab 3\ncat crab 1", "cat cow crab"),
        ("one,other,weight\nC#,F#,2\nF#,Go,3\nC#,Go,1", "C# F# Go"),
        (
            "New York\tOslo\nOslo\tRome, Italy\nRome, Italy\tNew York",
            "\"New York\" Oslo \"Rome, Italy\"",
        ),
        (
            "(0, 0) (0, 1) {}\n(0, 0) (1, 0) {}\n(0, 1) (1, 0) {}",
            "\"(0, 0)\" \"(0, 1)\" \"(1, 0)\"",
        ),
        ("(0, 0) (0, 1)\n(0, 0) (1, 0)\n(0, 1) (1, 0)", "\"(0, 0)\" \"(0, 1)\" \"(1, 0)\""),
        ("% bip unweighted\n% 3 2 2\n1 2\n1 3\n2 3", "1 2'|1 3'|2 3'"),
    ] {
        assert_eq!(largest_cliques(text), cliques, "{text}");
    }
}

#[test]
fn a_file_with_two_readings_is_read_with_the_setting_that_its_error_names() {
    for (text, setting, cliques) in [
        // Other columns: those of pandas, R, road networks, contact logs and Cytoscape.
        ("\tsource\ttarget\n0\t1\t2\n1\t1\t3\n2\t2\t3", "columns=2,3", "1 2 3"),
        ("\"from\" \"to\"\n\"1\" 1 2\n\"2\" 1 3\n\"3\" 2 3", "columns=2,3", "1 2 3"),
        (",a,b\n0,1,2\n1,2,3\n0,3,1", "columns=2,3", "1 2 3"),
        ("0 1 2\n1 2 3\n2 3 1", "columns=2,3", "1 2 3"),
        ("0 0 1 0.5\n1 0 2 0.25\n2 1 2 1.5", "columns=2,3", "0 1 2"),
        ("0,a,b\n1,b,c\n2,a,c", "columns=2,3", "a b c"),
        ("140 1 2\n140 2 3\n160 1 3", "columns=2,3", "1 2 3"),
        ("e 1 2\ne 2 3\ne 1 3", "columns=2,3", "1 2 3"),
        ("1 2 5\n3 4 6", "columns=1,2", "1 2|3 4"),
        ("1 2 5 0 0\n1 3 6 0 0\n2 3 1 0 0", "columns=1,2", "1 2 3"),
        // Lists of neighbours.
        ("1\t2,3\n2\t1,3\n3\t1,2", "format=adjacency", "1 2 3"),
        ("1 2,3\n2 1,3\n3 1,2", "format=adjacency", "1 2 3"),
        ("2 1 3\n1 2 3\n3 1 2", "format=adjacency", "1 2 3"),
        ("1 2 3\n2 3\n3", "format=adjacency", "1 2 3"),
        ("1 2 3\n2 3", "format=adjacency", "1 2 3"),
        ("1: 2 3\n2: 3", "format=adjacency", "1 2 3"),
        ("1: [2, 3]\n2: [3]\n3: []", "format=adjacency", "1 2 3"),
        ("a b c\nb c", "format=adjacency", "a b c"),
        ("a\tb,c\nb\tc", "format=adjacency", "a b c"),
        ("a: b, c\nb: c", "format=adjacency", "a b c"),
        // METIS: plain, with a lone vertex, and with weights.
        ("4 6 0\n2 3 4\n1 3 4\n1 2 4\n1 2 3", "format=metis", "1 2 3 4"),
        ("% a cycle\n4 4\n2 4\n1 3\n2 4\n1 3", "format=metis", "1 2|1 4|2 3|3 4"),
        ("4 3\n3 4\n\n1 4\n1 3", "format=metis", "1 3 4"),
        ("4 4\n2 3\n1 3\n1 2 4\n3", "format=metis", "1 2 3"),
        ("4 3 011\n9 3 7 4 7\n9\n9 1 7 4 7\n9 1 7 3 7", "format=metis", "1 3 4"),
        // Matrices.
        ("0 1 1\n1 0 1\n1 1 0", "format=matrix", "1 2 3"),
        ("0 2 3\n2 0 4\n3 4 0", "format=matrix", "1 2 3"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0", "format=matrix", "a b c"),
        // The first line.
        ("4 2\n1 2\n2 3", "header=1", "1 2|2 3"),
        ("4 2\n1 2\n2 3", "header=0", "1 2|2 3|2 4"),
        ("3\n1 2\n2 3", "header=1", "1 2|2 3"),
        ("Graph 1\n1 2\n2 3", "header=1", "1 2|2 3"),
        ("hero,villain\nAnn,Bob", "header=1", "Ann Bob"),
        ("hub spoke\n1 2", "header=1", "1 2"),
        ("from to\nto be\nbe from", "header=0", "be from to"),
        // Names among numbers, and comments.
        ("hub 1\nhub 2\n1 2", "format=edges", "1 2 hub"),
        ("1.5 2.5\n2.5 3.5", "format=edges", "1.5 2.5|2.5 3.5"),
        ("1 2\nc next\n2 3", "comments=c", "1 2|2 3"),
        ("x,#y\n#y,z\nz,x", "comments=none", "#y x z"),
        (
            "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 0.0\n2 3 1",
            "zeros=ignored",
            "2 3",
        ),
        (
            "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 0.0\n2 3 1",
            "zeros=edge",
            "1 2|2 3",
        ),
    ] {
        let error = Clique::parse_all(text).map(drop).expect_err(text).cause;
        let (name, value) = setting.split_once('=').unwrap();
        let named = if name == "format" { setting } else { name };
        assert!(error.contains(&format!("--set {named}")), "{text}\n{error}");
        assert_eq!(largest_cliques(&format!("{name} {value}\n{text}")), cliques, "{text}");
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
    let error = Input::new("text", &b"a caf\xe9\na caf\xe8"[..]).next_case::<Clique>().unwrap_err();
    assert!(error.cause.contains("UTF-8"), "{error}");
}

#[test]
fn bad_input_names_its_cause() {
    for (text, cause) in [
        ("e 1 2\np edge 2 1\n", "`e 1 2` stands above the line that starts the graph"),
        ("1 2\n\n\n2 3\n\n4\n", "line 6, case 1: expected an edge"),
        ("# only a comment\n", "no edge"),
        ("format metis\n3 2\n2\n3\n1 2\n", "at both its ends"),
        ("format metis\n3 3\n2 3\n1 3\n", "smaller than `3 3`"),
        ("format matrix\n0 1 1 1\n1 0 1 1\n", "not square"),
        ("columns 2,2\n1 2\n", "two different columns"),
        ("19\nc binary\np edge 9 1\n\0\u{1}\n", "the binary DIMACS form"),
        ("%%MatrixMarket matrix array real general\n1 1\n0\n", "not `array`"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 2\n", "2 by 3"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "cut off after 1"),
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
