//! Half-done searches that released versions stored must end in the answers of their unstopped runs.
//!
//! A file in `fixtures/v1` (from 0.1.0) or `fixtures/v2` (from 0.2.0) holds one search, in sections
//! that start with `== NAME`. They stand for what users have on disk: never regenerate or edit them.

use std::path::Path;

use serde_json::Value;

use super::Folder;

/// Unpacks each of the problem's fixtures of this kind into a folder, a file for each section.
fn fixtures(format: &str, problem: &str, kind: &str) -> Vec<Folder> {
    let mut folders = Vec::new();
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(format);
    for entry in home.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.starts_with(problem) && name.ends_with(&format!(".{kind}.txt")) {
            let text = std::fs::read_to_string(&path).unwrap();
            let sections = text.split("== ").filter_map(|section| section.split_once('\n'));
            let folder = Folder::new().with("name", name);
            folders.push(sections.fold(folder, |folder, (name, text)| folder.with(name, text)));
        }
    }
    assert!(folders.len() >= 3, "{problem} has {} fixtures of kind {kind}", folders.len());
    folders
}

fn sorted_solutions(listing: &str) -> Vec<String> {
    let lines = listing.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut solutions: Vec<_> =
        lines.map(|line| format!("{} {}", line["case"], line["solution"])).collect();
    solutions.sort();
    solutions
}

fn checkpoints_resume(format: &str, problem: &str) {
    for (index, folder) in fixtures(format, problem, "checkpoint").iter().enumerate() {
        let [name, command, answer] = ["name", "command", "answer"].map(|file| folder.read(file));
        println!("{format}/{name}");
        let resume = format!("{command} --checkpoint saved --threads {}", 1 + index % 2);
        let printed = folder.run(&resume, "").ended(0);
        if command.starts_with("enumerate") {
            let listed = folder.read("listed") + &printed;
            assert_eq!(sorted_solutions(&listed), sorted_solutions(&answer), "{name}");
        } else {
            assert_eq!(printed, answer, "{name}");
            assert_eq!(folder.run(&resume, "").ended(0), answer, "{name}, saved anew");
        }
    }
}

fn splits_merge(format: &str, problem: &str) {
    for folder in fixtures(format, problem, "split") {
        let [name, answer] = ["name", "answer"].map(|file| folder.read(file));
        println!("{format}/{name}");
        let pending = folder.run("merge jobs results --pending", "").ended(3);
        assert_eq!(pending.lines().count(), folder.read("pending").lines().count(), "{name}");

        // The rest as it is listed now, the rest as it was listed then, and everything afresh.
        let ways =
            [(pending, "results"), (folder.read("pending"), "results"), (folder.read("jobs"), "")];
        for (mut jobs, earlier) in ways {
            let mut results = String::new();
            for _round in 0..40 {
                results += &folder.run("work --threads 1", &jobs).ended(0);
                jobs = folder.run(&format!("merge jobs {earlier} - --pending"), &results).out;
                if jobs.is_empty() {
                    break;
                }
            }
            let merged = folder.run(&format!("merge jobs {earlier} -"), &results).ended(0);
            assert_eq!(merged, answer, "{name}");
        }
    }
}

/// Version 0.2.0 took only some of the smaller cliques for solutions, so its counts must not go on.
#[test]
fn searches_that_missed_cliques_are_refused() {
    for folder in fixtures("v2", "outdated-clique", "checkpoint") {
        let saved = folder.read("saved");
        folder
            .run(&format!("{} --checkpoint saved", folder.read("command")), "")
            .refused("version");
        assert_eq!(folder.read("saved"), saved);
    }
    for folder in fixtures("v2", "outdated-clique", "split") {
        for words in
            ["work jobs", "work pending", "merge jobs results", "merge jobs results --pending"]
        {
            folder.run(words, "").refused("version");
        }
    }
}

macro_rules! for_each_problem {
    ($($problem:ident)*) => {$(
        #[test]
        fn $problem() {
            for format in ["v1", "v2"] {
                checkpoints_resume(format, stringify!($problem));
                splits_merge(format, stringify!($problem));
            }
        }
    )*};
}

for_each_problem!(clique cover firenet queens sudoku tempter tiles);
