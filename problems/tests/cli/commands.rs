use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use super::{Folder, QUEENS, finish, package_file, run};

fn problems() -> Vec<String> {
    run("list --json", "")
        .json(0)
        .iter()
        .map(|plugin| plugin["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn every_plugin_reads_what_it_generates_under_every_named_policy() {
    assert_eq!(problems(), ["tempter", "firenet", "queens", "sudoku", "cover", "clique", "tiles"]);
    for problem in problems() {
        let case = run(&format!("generate {problem} --seed 5"), "").ended(0);
        assert_eq!(case, run(&format!("generate {problem} --seed 5"), "").ended(0));
        let counts = ["none", "default", "all,memo,order=shuffled"]
            .map(|policy| run(&format!("count {problem} --policy {policy}"), &case).ended(0));
        assert!(counts.iter().all(|count| *count == counts[0]), "{problem}: {counts:?}");
        assert!(
            run(
                &format!("solve {problem} --show"),
                &package_file(&format!("samples/{problem}.txt"))
            )
            .ended(0)
            .lines()
            .count()
                > 1
        );
    }
}

#[test]
fn answers_come_as_text_and_as_json() {
    assert_eq!(run("solve queens", "4 3").ended(0), "2 4 1 3\nNO\n");
    assert_eq!(run("count queens --limit 3", "4 5 3").ended(0), "2\n3\n0\n");
    assert_eq!(
        run("enumerate queens --limit 3 --threads 1", "4 5").ended(0),
        "2 4 1 3\n3 1 4 2\n\n1 3 5 2 4\n1 4 2 5 3\n2 4 1 3 5\n"
    );
    assert_eq!(run("solve hdu1045 --case 2", "1 . 2 .. .. 1 ?").ended(0), "2\n");

    let timeless = |words, input| {
        let mut lines = run(words, input).json(0);
        assert!(lines.iter_mut().all(|line| {
            line.as_object_mut().unwrap().remove("seconds").is_some_and(|seconds| seconds.is_f64())
        }));
        Value::from(lines)
    };
    let solved =
        json!({"case": 1, "status": "solved", "answer": "YES", "solution": "R", "nodes": 2});
    let unsolvable =
        json!({"case": 2, "status": "unsolvable", "answer": "NO", "solution": null, "nodes": 1});
    assert_eq!(
        timeless("solve hdu1010 --json --policy classic", "1 2 1 SD 1 2 2 SD"),
        json!([solved, unsolvable])
    );
    assert_eq!(
        timeless("count queens --json --policy none", "8"),
        json!([{"case": 1, "status": "solved", "count": "92", "limit_reached": false, "nodes": 2057}])
    );
    assert_eq!(run("enumerate queens --json", "1").json(0), [json!({"case": 1, "solution": "1"})]);
}

#[test]
fn a_stopped_case_is_unknown_and_the_rest_go_on() {
    for limit in ["--max-nodes 5000", "--timeout 0.05"] {
        let ran = run(&format!("count queens {limit}"), "4 30 1");
        assert!(ran.err.starts_with("case 2: ") && ran.err.contains("so far"), "{}", ran.err);
        assert_eq!(ran.ended(3), "2\nUNKNOWN\n1\n");
    }
    let line = run("count queens --json --max-nodes 5000", "30").json(3).remove(0);
    assert_eq!(
        [&line["status"], &line["count"], &line["nodes"]],
        [&json!("stopped"), &Value::Null, &json!(5000)]
    );
}

#[test]
fn bad_input_comes_after_the_answers_before_it_and_outranks_a_stop() {
    let ran = Folder::new()
        .with("boards", "4\n30\n\n-1\n5\n")
        .run("count queens boards --max-nodes 999", "");
    assert_eq!(ran.out, "2\nUNKNOWN\n");
    ran.refused(
        "boards, line 4, case 3: the board size must be a whole number from 0 to 64, not `-1`",
    );
}

#[test]
fn an_empty_input_and_text_after_the_terminator_get_a_note() {
    let note = |input| {
        let ran = run("count queens", input);
        assert_eq!(ran.status, 0);
        ran.err
    };
    assert_eq!(note(" \n"), "note: standard input is empty\n");
    assert!(note("4\n0\n5\n").contains("line 2: this ends the input"));
    let overruled = run("solve tiles --set goal=blank-last", "goal blank-first\n1 0 2 3 4 5 6 7 8");
    assert!(overruled.err.contains("line 1: from here on") && overruled.ended(0) == "1\n");
    assert_eq!([note("0"), note("4\n0\n\n"), note("4")], ["", "", ""]);
}

#[test]
fn mistakes_in_usage_get_the_valid_names() {
    run("solve temper", "").refused("valid names: tempter, hdu1010, firenet");
    run("solve tempter --policy partiy", "").refused("parity");
    run("solve tempter --policy order=x", "").refused("compass");
    run("solve queens missing.txt", "").refused("missing.txt");
    run("solve queens --case 3", "4").refused("there is no case 3: the input has 1 case");
    run("solve queens --timeout -1", "").refused("not negative");
    run("count queens --memo-size lots", "").refused("64M");
    run("generate queens --size 65", "").refused("from 1 to 64");
}

#[test]
fn a_mixed_batch_comes_out_in_order_on_any_number_of_threads() {
    let sizes: Vec<usize> =
        (0..3000).map(|case| if case % 499 == 7 { 12 } else { 1 + case * case % 8 }).collect();
    let input: String = sizes.iter().map(|size| format!("{size}\n")).collect();
    let expected: String = sizes.iter().map(|size| format!("{}\n", QUEENS[size - 1])).collect();
    for threads in [1, 2, 7] {
        assert!(run(&format!("count queens --threads {threads}"), &input).ended(0) == expected);
        let listed =
            run(&format!("enumerate queens --json --threads {threads}"), "4 12 5 11").json(0);
        assert!(
            listed.is_sorted_by_key(|line| line["case"].as_u64())
                && listed.len() == 2 + 14_200 + 10 + 2680
        );
        assert_eq!(
            run(&format!("enumerate queens --limit 9000 --threads {threads}"), "12")
                .ended(0)
                .lines()
                .count(),
            9000
        );
    }
}

#[test]
fn a_case_is_answered_before_the_next_is_typed() {
    let folder = Folder::new();
    let mut child = folder.start("count queens");
    let (mut stdin, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for size in [8, 12, 5] {
        writeln!(stdin, "{size}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), QUEENS[size - 1].to_string());
    }
    drop(stdin);
    finish(child).ended(0);
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let folder = Folder::new().with("size", "20");
    for words in [
        "enumerate queens size",
        "trace queens size --task count",
        "generate tempter --cases 999999999999",
    ] {
        let mut child = folder.start(words);
        assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_some());
        let ran = finish(child);
        assert_eq!((ran.status, &ran.err[..]), (0, ""));
    }
}

#[test]
fn stats_and_progress_go_to_standard_error_only_when_asked() {
    assert_eq!(run("count queens", "12").err, "");
    let ran = run("count queens --stats --policy lookahead,memo --progress-every 0", "12");
    assert!(
        ["nodes: ", "lookahead", " hits, ", " evictions, ", "% of the tree", "nodes/s"]
            .iter()
            .all(|part| ran.err.contains(part)),
        "{}",
        ran.err
    );
    assert_eq!(ran.ended(0), "14200\n");
}

#[test]
fn restarts_find_the_same_route_on_any_number_of_threads() {
    let mazes = run("generate tempter --size 7 --cases 284 --seed 2", "").ended(0);
    let words =
        "solve tempter --case 284 --show --policy classic,memo,strategy=restarts --memo-size 16K";
    let [one, eight] =
        [1, 8].map(|threads| run(&format!("{words} --threads {threads}"), &mazes).ended(0));
    assert_eq!(one, eight);
}
