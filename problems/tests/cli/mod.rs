//! The `tremaux` command, run as a user runs it.

mod checkpoints;
mod cluster;
mod commands;
mod files;
mod lab;
mod questions;
mod released;
#[cfg(unix)]
mod signals;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    /// The output of a run that must have ended with this status.
    #[track_caller]
    fn ended(self, status: i32) -> String {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    fn json(self, status: i32) -> Vec<Value> {
        self.ended(status).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn refused(self, cause: &str) {
        assert!(
            self.status == 2 && self.err.contains(cause),
            "status {}: {}",
            self.status,
            self.err
        );
    }
}

/// A scratch folder in which commands run.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, text: &str) -> Self {
        self.write(name, text);
        self
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tremaux"));
        command.args(words.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn start(&self, words: &str) -> Child {
        self.command(words).spawn().unwrap()
    }

    fn run(&self, words: &str, input: &str) -> Ran {
        let mut child = self.start(words);
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command that refuses its arguments does not read its input.
            scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
            finish(child)
        })
    }
}

fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap_or(-1), out, err }
}

fn run(words: &str, input: &str) -> Ran {
    Folder::new().run(words, input)
}

fn package_file(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// OEIS A000170, from size 1.
const QUEENS: [u64; 14] = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712, 365_596];
