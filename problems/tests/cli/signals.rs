use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{Folder, finish};

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// A child inherits an ignored signal, as in a shell's background job, but not a handler.
fn heed_signals() {
    for signal in [Signal::SIGINT, Signal::SIGHUP] {
        signal_hook::flag::register_conditional_default(signal as i32, Arc::new(true.into()))
            .unwrap();
    }
}

#[test]
fn a_signal_stops_the_search_and_saves_it() {
    heed_signals();
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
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
    heed_signals();
    let folder = Folder::new();
    let mut child = folder.start("count queens");
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "4").unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "2");
    send(&child, Signal::SIGINT);
    finish(child).ended(3);
}

#[test]
fn a_signal_ends_a_sample_that_no_one_reads() {
    let folder = Folder::new().with("in", "6");
    let mut child = folder.start("sample queens in --limit 1000000");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    send(&child, Signal::SIGTERM);
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let mut child = Command::new("sh")
        .args(["-c", "trap '' HUP; exec \"$0\" count queens", env!("CARGO_BIN_EXE_tremaux")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for (size, count) in [(4, "2"), (10, "724"), (6, "4")] {
        writeln!(stdin, "{size}").unwrap();
        assert_eq!(answers.next().unwrap(), count);
        send(&child, Signal::SIGHUP);
    }
    drop(stdin);
    finish(child).ended(0);
}
