use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{Folder, finish};

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

#[test]
fn a_signal_stops_the_search_and_saves_it() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let folder = Folder::new().with("in", "4 30");
        let mut child = folder.start("count queens in --threads 3 --checkpoint saved --checkpoint-every 9999 --progress-every 0.01");
        let mut remarks = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(remarks.any(|line| line.contains("case 2")));
        send(&child, signal);
        assert!(remarks.any(|line| line.starts_with("case 2: cancelled")));
        assert_eq!(finish(child).ended(3), "2\nUNKNOWN\n");
        let resumed =
            folder.run("count queens in --checkpoint saved --max-nodes 0 --json", "").json(3);
        assert!(resumed[0]["count"] == "2" && resumed[1]["nodes"].as_u64() > Some(0));
    }
}

#[test]
fn ctrl_c_ends_a_run_that_waits_for_input() {
    let folder = Folder::new();
    let mut child = folder.start("count queens");
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "4").unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "2");
    send(&child, Signal::SIGINT);
    finish(child).ended(3);
}
