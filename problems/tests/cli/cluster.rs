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
