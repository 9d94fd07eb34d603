use serde_json::Value;

use super::{Folder, package_file, run};

#[test]
fn one_round_of_jobs_gives_every_plugins_answers() {
    for problem in ["tempter", "firenet", "queens", "sudoku", "cover", "clique", "tiles"] {
        let input = run(&format!("generate {problem} --seed 2"), "").ended(0);
        for task in ["solve", "count"] {
            let folder = Folder::new().with(
                "jobs",
                &run(&format!("split {problem} --jobs 5 --task {task}"), &input).ended(0),
            );
            folder.write("results", &folder.run("work jobs", "").ended(0));
            assert_eq!(
                folder.run("merge jobs results", "").ended(0),
                run(&format!("{task} {problem}"), &input).out,
                "{task} {problem}"
            );
        }
    }
}

#[test]
fn handed_back_jobs_duplicates_and_a_torn_line_are_settled_in_rounds() {
    let folder = Folder::new()
        .with("jobs", &run("split queens --jobs 3 --task count", "5 10").ended(0))
        .with("results", "");
    let mut rounds = 0;
    while let pending = folder.run("merge jobs results --pending", "")
        && pending.status != 0
    {
        assert!(folder.run("merge jobs results", "").ended(3).ends_with("UNKNOWN\n"));
        let pending = pending.ended(3);
        let [first, second] = [2000, 3000]
            .map(|nodes| folder.run(&format!("work --max-nodes {nodes}"), &pending).ended(0));
        folder.write(
            "results",
            &[&folder.read("results"), &first, &second[..second.len() - 30]].concat(),
        );
        rounds += 1;
    }
    assert!(rounds > 1);
    assert_eq!(folder.run("merge jobs results", "").ended(0), "10\n724\n");
}

#[test]
fn a_first_solution_needs_only_the_jobs_to_its_left() {
    let folder = Folder::new().with("jobs", &run("split queens --jobs 8", "12").ended(0));
    let results = folder.run("work jobs", "").ended(0);
    let (first, rest) = results.split_once('\n').unwrap();
    assert_eq!(folder.run("merge jobs -", rest).ended(3), "UNKNOWN\n");
    assert_eq!(folder.run("merge jobs -", first).ended(0), run("solve queens", "12").out);
}

#[test]
fn what_is_not_of_this_search_is_refused() {
    let folder =
        Folder::new().with("jobs", &run("split queens --jobs 2 --task count", "8").ended(0));
    let foreign = run("work", &run("split queens --jobs 2 --task count", "9").out).ended(0);
    folder.run("merge jobs -", &foreign).refused("line 1: belongs to another search");
    folder.run("merge jobs jobs", "").refused("it is a job");
    run("work", &package_file("samples/tempter.txt"))
        .refused("line 1: damaged, or not a Tremaux job");
}

#[test]
fn a_result_never_repeats_the_case_and_its_jobs_can_still_be_run() {
    let graph = run("generate clique --size 30", "").ended(0);
    let jobs = run("split clique --jobs 1 --task count --policy none", &graph).ended(0);
    let folder = Folder::new().with("jobs", &jobs);
    let result = folder.run("work jobs --max-nodes 20", "").ended(0);
    assert!(jobs.contains("p edge") && !result.contains("p edge"));

    let mut rest = serde_json::from_str::<Value>(&result).unwrap()["body"]["jobs"].take();
    let lines = |jobs: &Value| {
        jobs.as_array().unwrap().iter().map(|job| format!("{job}\n")).collect::<String>()
    };
    folder.run("work", &lines(&rest)).refused("does not hold its case");
    let results = result + &folder.run("work --cases jobs", &lines(&rest)).ended(0);
    assert_eq!(folder.run("merge jobs -", &results).ended(0), run("count clique", &graph).out);

    rest[0]["body"]["text"] = "p edge 1 0".into();
    folder.run("work", &lines(&rest)).refused("checksum of its case");
}

#[test]
fn no_stored_number_is_too_large_for_a_double() {
    fn is_exact(value: &Value) -> bool {
        match value {
            Value::Number(number) => number.as_f64().unwrap().abs() < 2f64.powi(53),
            Value::Array(items) => items.iter().all(is_exact),
            Value::Object(fields) => fields.values().all(is_exact),
            _ => true,
        }
    }
    let (folder, huge) = (Folder::new(), format!("--seed {0} --limit {0}", u64::MAX));
    folder.write("jobs", &run(&format!("split queens --jobs 2 --task count {huge}"), "8").ended(0));
    folder.run(&format!("count queens --checkpoint saved --max-nodes 9 {huge}"), "8").ended(3);
    let results = folder.run("work jobs --max-nodes 9", "").ended(0);
    let stored = [folder.read("jobs"), folder.read("saved"), results].concat();
    assert!(stored.lines().all(|line| is_exact(&serde_json::from_str(line).unwrap())), "{stored}");
    assert_eq!(folder.run("merge jobs -", &folder.run("work jobs", "").out).ended(0), "92\n");
}

#[test]
fn any_solution_settles_a_verdict_but_not_the_route_to_show() {
    let maze = "4 4 10 S... .... .... ...D";
    let folder =
        Folder::new().with("jobs", &run("split tempter --jobs 4 --policy none", maze).ended(0));
    let results = folder.run("work jobs", "").ended(0);
    let (_, rest) = results.split_once('\n').unwrap();
    assert_eq!(folder.run("merge jobs -", rest).ended(0), "YES\n");
    assert_eq!(folder.run("merge jobs - --show", rest).ended(3), "YES\n");
    let line = folder.run("merge jobs - --json", rest).json(3).remove(0);
    assert!(line["answer"] == "YES" && line["status"] == "stopped" && line["solution"].is_null());
}
