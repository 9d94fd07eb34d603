//! The files that commands write.

use std::time::Duration;

use super::{Folder, run};

/// The sorted lines of each case.
fn by_case(listing: &str) -> Vec<Vec<&str>> {
    let mut cases: Vec<Vec<_>> = listing.split("\n\n").map(|case| case.lines().collect()).collect();
    cases.iter_mut().for_each(|case| case.sort_unstable());
    cases
}

#[test]
fn ignored_weights_are_noted_once() {
    let dimacs = "p edge 2 1\nn 1 5\nn 2 7\ne 1 2\n".repeat(2);
    for (words, text) in [("", &*dimacs), ("--set format=metis", "2 1 10\n5 2\n7 1\n")] {
        let ran = run(&format!("solve clique {words}"), text);
        assert_eq!(ran.err.matches("weights are ignored").count(), 1, "{}", ran.err);
        assert!(ran.ended(0).starts_with("2\n"));
    }
}

#[test]
fn a_listing_file_has_each_solution_once_after_kills_and_limits() {
    let folder = Folder::new().with("in", "6 10 5").with("out", "something older");
    let words = "enumerate queens in -o out --checkpoint saved --checkpoint-every 0";
    for (limit, status) in [("--limit 5", 0), ("--limit 3", 0), ("--max-nodes 900", 3)] {
        folder.run(&format!("{words} {limit} --threads 1"), "").ended(status);
    }
    for kill in 0..8 {
        let mut child = folder.start(&format!("{words} --threads {}", 1 + kill % 3));
        let before = folder.read("out");
        while folder.read("out") == before && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_micros(kill * 200));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    folder.run(words, "").ended(0);
    let whole = run("enumerate queens", "6 10 5").out;
    assert!(by_case(&folder.read("out")) == by_case(&whole));

    let listed = folder.read("out");
    folder.write("out", &format!("{listed}1 2 3"));
    let again = folder.run(words, "");
    assert!(again.err.contains("complete, with 738 solutions") && folder.read("out") == listed);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 3);

    folder.run(&format!("{words} --json"), "").refused("begun with `-o F`");
    folder.run("enumerate queens in --checkpoint saved", "").refused("begun with `-o F`");
    for changed in [&listed[1..], &listed.replacen('1', "2", 1)] {
        folder.write("out", changed);
        folder.run(words, "").refused("no longer holds");
        assert_eq!(folder.read("out"), changed);
    }
}

#[test]
fn a_listing_on_standard_output_says_what_earlier_runs_took() {
    let (folder, words) = (Folder::new().with("in", "6"), "enumerate queens in --checkpoint saved");
    assert_eq!(folder.run(&format!("{words} --limit 1"), "").err, "");
    folder.run(&format!("{words} -o out"), "").refused("begun without -o");
    let rest = folder.run(words, "");
    assert!(rest.err.contains("lacks the 1 solution that") && rest.ended(0).lines().count() == 3);
    folder.run(words, "").refused("listed 4 solutions, and nothing is left");
}

#[test]
fn no_output_destroys_the_input_or_the_checkpoint() {
    let folder = Folder::new().with("in.html", "4");
    folder.run("enumerate queens -o saved --checkpoint ./saved", "4").refused("two files");
    for command in ["enumerate", "trace", "compare"] {
        folder.run(&format!("{command} queens in.html -o ./in.html"), "").refused("is the input");
        let mut redirected = folder.command(&format!("{command} queens -o in.html"));
        redirected.stdin(std::fs::File::open(folder.0.path().join("in.html")).unwrap());
        super::finish(redirected.spawn().unwrap()).refused("is the input");
    }
    assert_eq!(folder.read("in.html"), "4");
}

#[cfg(unix)]
#[test]
fn a_file_is_written_through_its_link_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    for words in ["count queens --checkpoint", "trace queens -o"] {
        let folder = Folder::new();
        let [link, real] = ["link.dot", "real"].map(|name| folder.0.path().join(name));
        symlink("real", &link).unwrap();
        folder.run(&format!("{words} link.dot --max-nodes 5"), "6").ended(3);
        let first = folder.read("real");
        std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
        folder.run(&format!("{words} link.dot"), "6").ended(0);
        assert!(link.is_symlink() && !first.is_empty() && folder.read("real") != first);
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
