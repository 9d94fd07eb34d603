//! Limits on the score, the best few, counts by score and samples.

use std::collections::HashMap;
use std::io::Read;
use std::time::Duration;

use serde_json::json;

use super::checkpoints::until_finished;
use super::{Folder, finish, run};

/// An open 4×4 board has C(4, k)² k! ways to place k blockhouses, and a lone street 1 and 1.
const BOARDS: &str = "4 .... .... .... .... 1 .";
const ANSWERS: [(&str, &str); 7] = [
    ("count --by-score", "0 1\n1 16\n2 72\n3 96\n4 24\n\n0 1\n1 1\n"),
    ("count --by-score --within 3", "3 96\n4 24\n\n"),
    ("count --within 2", "192\n0\n"),
    ("count --within -5 --limit 200", "200\n2\n"),
    ("solve --within 2", "4\nNO\n"),
    ("solve --top 3", "4\n4\n4\n\n1\n0\n"),
    ("solve --top 2 --within 5", "NO\n\nNO\n"),
];

#[test]
fn each_question_has_one_answer_at_once_and_from_a_checkpoint() {
    for (question, answer) in ANSWERS {
        let words = format!("{question} firenet in");
        let folder = Folder::new().with("in", BOARDS);
        assert_eq!(folder.run(&words, "").ended(0), answer, "{question}");
        let outputs = until_finished(&folder, &format!("{words} --max-nodes 40 --policy none"));
        assert!(outputs.len() > 1 && outputs.last().unwrap() == answer, "{question}: {outputs:?}");
        assert_eq!(
            folder.run(&format!("{words} --checkpoint saved --policy none"), "").ended(0),
            answer
        );
    }
    let folder = Folder::new();
    folder.run("count firenet --within 2 --checkpoint saved", BOARDS).ended(0);
    folder
        .run("count firenet --checkpoint saved", BOARDS)
        .refused("limit on the score is 2, not none");
}

#[test]
fn each_question_has_that_answer_on_a_cluster() {
    for (question, answer) in ANSWERS {
        let jobs = run(&format!("split firenet --jobs 3 --policy none --task {question}"), BOARDS)
            .ended(0);
        let (folder, mut results) = (Folder::new().with("jobs", &jobs), String::new());
        while let pending = folder.run("merge jobs - --pending", &results)
            && pending.status != 0
        {
            results += &folder.run("work --max-nodes 60", &pending.ended(3)).ended(0);
        }
        assert_eq!(folder.run("merge jobs -", &results).ended(0), answer, "{question}");
    }
}

#[test]
fn every_clique_counts() {
    let triangle = "p edge 3 3 e 1 2 e 1 3 e 2 3";
    assert_eq!(run("count clique --by-score", triangle).ended(0), "0 1\n1 3\n2 3\n3 1\n");
    assert_eq!(run("count clique --within 2", triangle).ended(0), "4\n");
    assert_eq!(run("solve clique --top 5", triangle).ended(0), "3\n2\n2\n2\n1\n");
}

#[test]
fn the_best_few_are_distinct_and_come_best_first() {
    let lines = run("solve firenet --top 30 --json --case 1", BOARDS).json(0);
    let boards: HashMap<_, _> = lines.iter().map(|line| (line["solution"].as_str(), ())).collect();
    assert_eq!(boards.len(), 30);
    for (line, rank) in lines.iter().zip(1..) {
        let placed = line["solution"].as_str().unwrap().matches('O').count();
        assert!(
            line["rank"] == rank
                && line["score"] == placed
                && placed == 3 + usize::from(rank <= 24)
        );
    }
    let counts = run("count firenet --by-score --json --case 2", BOARDS).json(0).remove(0);
    assert_eq!(counts["counts"], json!([{"score": 0, "count": "1"}, {"score": 1, "count": "1"}]));
}

#[test]
fn a_sample_is_of_what_enumerate_prints_and_is_fixed_by_the_seed() {
    let (all, words) = (run("enumerate queens", "6").ended(0), "sample queens in --limit 400");
    let folder = Folder::new().with("in", "6");
    let picks = folder.run(&format!("{words} --threads 1"), "").ended(0);
    let times = all.lines().map(|solution| picks.lines().filter(|pick| *pick == solution).count());
    let times: Vec<_> = times.collect();
    assert!(
        times.iter().sum::<usize>() == 400 && times.iter().all(|times| (65..135).contains(times))
    );
    assert_eq!(until_finished(&folder, &format!("{words} --max-nodes 50")).last(), Some(&picks));
    assert_ne!(folder.run(&format!("{words} --seed 1"), "").ended(0), picks);
    assert_eq!(run("sample queens --json", "3 1").json(0), [json!({"case": 2, "solution": "1"})]);
}

/// Two routes of two steps, in a maze whose root takes long to judge.
fn wide_maze() -> String {
    let mut rows = vec![".".repeat(100); 100];
    rows[0].replace_range(..1, "S");
    rows[1].replace_range(1..2, "D");
    format!("100 100 2\n{}", rows.join("\n"))
}

#[test]
fn a_pick_that_comes_again_is_not_replayed() {
    // Replaying each would take minutes.
    let picks = run("sample tempter --limit 200000 --timeout 30", &wide_maze()).ended(0);
    let [right_first, down_first] = ["RD\n", "DR\n"].map(|route| picks.matches(route).count());
    assert!(right_first + down_first == 200_000 && right_first.abs_diff(down_first) < 3000);
}

#[test]
fn the_time_limit_holds_while_picks_are_printed() {
    let folder = Folder::new().with("in", "6 1");
    let words = "sample queens in --limit 100000 --checkpoint saved --timeout 1";
    let mut child = folder.start(words);
    // The pipe fills, so the first case cannot end before its time is up.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    std::thread::sleep(Duration::from_millis(1100));
    let ran = finish(child);
    assert!(ran.err.contains("case 1: time limit reached after printing"), "{}", ran.err);
    let printed = ran.ended(3);
    let (first, _) = printed.split_once("UNKNOWN\n\n1\n").unwrap();
    assert!(first.lines().count() < 100_000);

    let whole = folder.run(&format!("{words} --case 1").replace("--timeout 1", "--timeout 0"), "");
    assert!(whole.ended(0)[1..].starts_with(first));
}

#[test]
fn a_question_without_a_meaning_is_refused() {
    for words in ["solve --top 2", "count --by-score", "count --within 1", "split --jobs 2 --top 2"]
    {
        run(&format!("{words} queens"), "4").refused("needs a score, and queens has none");
    }
    run("split firenet --jobs 2 --task sample", BOARDS).refused("solve, count");
    run("split firenet --jobs 2 --by-score", BOARDS).refused("needs --task count");
    run("compare firenet --within 2", BOARDS).refused("takes no --within");
    run("work --within 2", "").refused("give --within to split");
    run("solve queens --set goal=1", "4").refused("--set goal: this problem has no settings");
}

#[test]
fn a_stopped_solve_gives_its_best_score_and_the_bound_that_it_has_proved() {
    let graph = run("generate clique --size 60 --seed 1", "").ended(0);
    let whole = run("solve clique --progress-every 9 --threads 1", &graph);
    let found = whole.err.lines().filter_map(|line| line.split_once("with score ")?.1.parse().ok());
    let found: Vec<i64> = found.collect();
    let optimum = whole.ended(0).trim().parse().unwrap();
    assert!(found.is_sorted_by(|earlier, later| earlier < later) && found.last() == Some(&optimum));

    let stopped = run("solve clique --max-nodes 12 --json", &graph);
    assert!(stopped.err.contains("proved bound: "), "{}", stopped.err);
    let line = stopped.json(3).remove(0);
    assert!(
        (line["best_score"].as_i64()..=line["bound"].as_i64()).contains(&Some(optimum)),
        "{line}"
    );
}

#[test]
fn a_full_memo_is_named_in_the_progress_and_at_the_stop() {
    let board = format!("20\n{}", "....................\n".repeat(20));
    let words =
        "count firenet --policy default,-levels --max-nodes 300000 --threads 1 --progress-every 0";
    let advice = |size| {
        let ran = run(&format!("{words} --memo-size {size}"), &board);
        let advice =
            ran.err.lines().filter(|line| line.contains("memo is full (raise --memo-size)"));
        advice.map(|line| line.starts_with("progress")).collect::<Vec<_>>()
    };
    let is_progress = advice("64K");
    assert_eq!([is_progress.first(), is_progress.last()], [Some(&true), Some(&false)]);
    assert!(advice("256M").is_empty());
}

#[test]
fn a_search_stops_at_the_depth_limit_and_names_it() {
    let ran = run("count queens --max-depth 5", "4 8");
    assert!(
        ran.err.contains("case 2: depth limit") && ran.err.contains("--max-depth"),
        "{}",
        ran.err
    );
    assert_eq!(ran.ended(3), "2\nUNKNOWN\n");
    let jobs = run("split queens --jobs 1", "8").ended(0);
    run("work --max-depth 5", &jobs).refused("depth limit");
}
