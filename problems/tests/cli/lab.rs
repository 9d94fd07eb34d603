use super::{Folder, package_file, run};

#[test]
fn a_trace_has_as_many_nodes_as_stats_reports() {
    let folder = Folder::new().with("mazes", &package_file("samples/tempter.txt"));
    let options = "tempter mazes --case 3 --policy classic,memo";
    let stats = folder.run(&format!("count {options} --stats --threads 1"), "").err;
    for name in ["tree.jsonl", "tree.dot", "tree.html"] {
        assert_eq!(folder.run(&format!("trace {options} --task count -o {name}"), "").ended(0), "");
    }
    let nodes = folder.read("tree.jsonl").lines().count();
    assert!(nodes > 20 && stats.contains(&format!("\nnodes: {nodes}\n")), "{nodes}: {stats}");
    assert_eq!(folder.read("tree.dot").matches(" -> ").count(), nodes - 1);
    assert!(folder.read("tree.html").starts_with("<!doctype html>"));
    folder.run("trace tempter mazes -o tree.png", "").refused("must end in .html, .dot, .jsonl");
}

#[test]
fn a_failed_command_leaves_an_older_output_alone() {
    let folder = Folder::new().with("tree.html", "older").with("in.csv", "4");
    folder.run("trace queens -o tree.html", "99").refused("line 1");
    folder.run("compare queens in.csv -o in.csv", "").refused("this is the input");
    assert_eq!((&folder.read("tree.html")[..], &folder.read("in.csv")[..]), ("older", "4"));
}

#[test]
fn estimate_gives_an_interval() {
    let line = run("estimate queens --task count --policy none --json --timeout 100", "14")
        .json(0)
        .remove(0);
    let [low, nodes, high] =
        ["nodes_low", "nodes", "nodes_high"].map(|field| line[field].as_f64().unwrap());
    assert!(low < nodes && nodes < high && (nodes / 27_358_553.0 - 1.0).abs() < 0.1, "{line}");
}

#[test]
fn compare_reports_each_policy_as_given() {
    let folder = Folder::new().with("sizes", "6 8 30");
    let words =
        "compare queens sizes --task count --max-nodes 3000 --policy none --policy none,lookahead";
    let mut lines = folder.run(&format!("{words} --json -o report.csv"), "").json(0);
    lines.sort_by_key(|line| line["policy"].to_string());
    assert!(
        lines.iter().all(|line| line["finished"] == 2
            && line["agrees"] == true
            && line["seconds"].is_f64())
    );
    assert_eq!(
        (&lines[0]["policy"], &lines[0]["nodes"]),
        (&"none".into(), &(153 + 2057 + 3000).into())
    );
    assert_eq!(lines[1]["rules"]["lookahead"]["calls"], lines[1]["nodes"]);
    assert!(folder.read("report.csv").contains("\n\"none,lookahead\",2,3,true,"));
    assert!(folder.run(words, "").ended(0).contains("≥ 5,210"));
}

#[test]
fn check_says_what_it_could_not_check() {
    assert!(run("check queens", "").ended(0).contains("lookahead  fired"));
    assert!(run("check queens - --max-nodes 500", "12").ended(3).contains("not checked in full"));
}
