use std::time::Duration;

use super::{Folder, package_file, run};

/// Runs the command again for as long as it is stopped, on one to three threads; gives each output.
pub(super) fn until_finished(folder: &Folder, words: &str) -> Vec<String> {
    let mut outputs = Vec::new();
    loop {
        let ran = folder
            .run(&format!("{words} --checkpoint saved --threads {}", 1 + outputs.len() % 3), "");
        if ran.status == 0 {
            return [outputs, vec![ran.out]].concat();
        }
        outputs.push(ran.ended(3));
    }
}

#[test]
fn the_last_run_prints_what_an_unbroken_run_does() {
    let samples = ["tempter", "firenet", "sudoku", "cover", "clique"]
        .map(|problem| (problem, package_file(&format!("samples/{problem}.txt"))));
    for (problem, input) in samples.into_iter().chain([
        ("queens", "6 9 3".into()),
        ("tiles", "goal blank-first\n1 4 2 3 7 5 6 8 0\n3 2 5 7 1 4 0 6 8".into()),
    ]) {
        for task in ["solve", "count --limit 50"] {
            let whole = run(&format!("{task} {problem} --json --threads 1"), &input).json(0);
            let part =
                1 + whole.iter().filter_map(|line| line["nodes"].as_u64()).max().unwrap() / 4;
            let outputs = until_finished(
                &Folder::new().with("in", &input),
                &format!("{task} {problem} in --max-nodes {part}"),
            );
            assert_eq!(
                outputs.last(),
                Some(&run(&format!("{task} {problem}"), &input).out),
                "{task} {problem}"
            );
        }
    }
}

#[test]
fn a_listing_goes_on_without_a_gap_or_a_repeat() {
    let outputs =
        until_finished(&Folder::new().with("in", "6 11"), "enumerate queens in --max-nodes 40000");
    let solutions = |text: &str| {
        let mut lines: Vec<_> =
            text.lines().filter(|line| line.contains(' ')).map(String::from).collect();
        lines.sort();
        lines
    };
    assert!(
        outputs.len() > 3
            && solutions(&outputs.concat()) == solutions(&run("enumerate queens", "6 11").out)
    );
}

#[test]
fn ten_hard_kills_leave_the_count_exact() {
    let folder = Folder::new().with("in", "8 12");
    let words = "count queens in --policy lookahead --checkpoint saved --checkpoint-every 0";
    let mut dice = tremaux::Dice::new(1);
    for kill in 0..10 {
        let (before, mut child) =
            (folder.read("saved"), folder.start(&format!("{words} --threads {}", 1 + kill % 3)));
        while folder.read("saved") == before && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_micros(dice.below(3000) as u64));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let resumed = folder.run(&format!("{words} --max-nodes 0 --json"), "").out;
    assert!(resumed.contains("\"92\""), "{resumed}");
    assert_eq!(folder.run(words, "").ended(0), "92\n14200\n");
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_left_untouched() {
    let folder = Folder::new();
    folder.run("count queens --checkpoint saved --max-nodes 500", "10").ended(3);
    let saved = folder.read("saved");
    let others = [
        ("count queens", "11", "input"),
        ("solve queens", "10", "task"),
        ("count queens --seed 1", "10", "seed"),
        ("count queens --policy memo", "10", "policy"),
        ("count firenet", "10", "problem"),
    ];
    for (words, input, difference) in others {
        folder
            .run(&format!("{words} --checkpoint saved"), input)
            .refused(&format!("another search: its {difference}"));
        assert_eq!(folder.read("saved"), saved);
    }
    let (head, _) = saved.split_once('\n').unwrap();
    let [changed_head, changed_case] =
        [("\"seed\":0", "\"seed\":1"), ("\"cases\":\" ", "\"cases\":\" 0")]
            .map(|(old, new)| saved.replace(old, new));
    for damaged in [&saved[..saved.len() / 2], head, &changed_head, &changed_case, "", "my notes"] {
        folder.write("saved", damaged);
        folder.run("count queens --checkpoint saved", "10").refused("damaged");
        assert_eq!(folder.read("saved"), damaged);
    }
    folder.run("count queens --checkpoint no/such/folder", "10").refused("no/such/folder");
}

/// These files stand for what users have stored. Never regenerate them.
#[test]
fn files_of_format_version_1_still_open() {
    let fixture = |name: &str| package_file(&format!("tests/fixtures/v1-{name}"));
    let folder = Folder::new()
        .with("saved", &fixture("checkpoint.json"))
        .with("jobs", &fixture("jobs.jsonl"))
        .with("old", &fixture("results.jsonl"));
    assert_eq!(folder.run("count queens --policy lookahead,order=shuffled --checkpoint saved --max-nodes 4000", "6\n9\n").ended(0), "4\n352\n");

    folder.write(
        "new",
        &folder.run("work", &folder.run("merge jobs old --pending", "").ended(3)).ended(0),
    );
    assert_eq!(folder.run("merge jobs old new", "").ended(0), "352\n");
}

#[test]
fn many_small_cases_take_little_room_and_resume_in_any_order() {
    let input: String = (0..20_000).map(|case| format!("{}\n", 1 + case % 5)).collect();
    let folder = Folder::new().with("in", &input);
    let words = "solve queens in --checkpoint saved --threads 2";
    folder.run(&format!("{words} --case 19000"), "").ended(0);
    folder.run(&format!("{words} --max-nodes 3"), "").ended(3);
    let answers = run("solve queens", &input).out;
    assert!(folder.run(words, "").ended(0) == answers);
    assert!(folder.run(&format!("{words} --max-nodes 0"), "").ended(0) == answers);
    assert!(folder.read("saved").len() < 20_000 * 16);
}

#[test]
fn a_second_run_on_one_checkpoint_is_refused() {
    let folder = Folder::new().with("in", "30");
    let words = "count queens in --checkpoint saved --checkpoint-every 0 --threads 1";
    let mut first = folder.start(words);
    while folder.read("saved").is_empty() {
        std::thread::yield_now();
    }
    let second = folder.run(&format!("{words} --max-nodes 1"), "");
    first.kill().and_then(|()| first.wait()).unwrap();
    second.refused("in use by another run");
}

#[test]
fn a_limit_on_many_threads_loses_no_solution() {
    let (folder, words) =
        (Folder::new().with("in", "11"), "enumerate queens in --checkpoint saved --threads 8");
    let outputs = ["--limit 700", "--limit 1900", ""]
        .map(|limit| folder.run(&format!("{words} {limit}"), "").ended(0));
    assert_eq!(outputs.each_ref().map(|output| output.lines().count()), [700, 1200, 780]);
    assert_eq!(outputs.concat().lines().collect::<std::collections::HashSet<_>>().len(), 2680);
}

#[test]
fn a_setting_is_part_of_a_stored_search() {
    let folder = Folder::new().with("in", "1 2 3 4 5 6 7 0 8");
    let words = "solve tiles in --checkpoint saved";
    for _ in 0..2 {
        assert_eq!(folder.run(&format!("{words} --set goal=blank-last"), "").ended(0), "1\n");
    }
    folder
        .run(&format!("{words} --set goal=blank-first"), "")
        .refused("its setting goal is blank-last");
    folder.run(words, "").refused("not unset");

    folder.write("jobs", &folder.run("split tiles in --jobs 2 --set goal=blank-last", "").ended(0));
    assert_eq!(folder.run("merge jobs -", &folder.run("work jobs", "").out).ended(0), "1\n");
}
