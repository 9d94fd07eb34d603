//! The figures of whole programs in docs/speed.md: `cargo bench --bench figures [-- WORD...]`.

mod inputs;
mod plain;
mod race;

use std::path::{Path, PathBuf};
use std::process::Command;

use inputs::{data, folder};
use race::{Runner, Track, print_row};

const TREMAUX: &str = env!("CARGO_BIN_EXE_tremaux");

fn tremaux(words: &str) -> Runner {
    let threads = if words.contains("--threads") { "" } else { "--threads 1" };
    Runner::new(words, TREMAUX, &format!("{words} {threads}"))
}

fn named(name: &str, runner: Runner) -> Runner {
    Runner { name: name.into(), ..runner }
}

fn plain(problem: &str) -> Runner {
    Runner::new("plain recursion", std::env::current_exe().unwrap(), &format!("--plain {problem}"))
}

fn peers_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers")
}

fn peers_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers")
}

fn rust_peer(name: &str, program: &str, arguments: &str) -> Runner {
    Runner::new(name, peers_target().join("release").join(program), arguments)
}

fn python_peer(name: &str, script: &str) -> Runner {
    Runner {
        name: name.into(),
        program: "python3".into(),
        arguments: vec![peers_folder().join(script).display().to_string()],
    }
}

fn classic(program: &str) -> Runner {
    Runner::new("the classic C++", folder("TREMAUX_CLASSIC").join(program), "")
}

fn text(text: impl Into<String>) -> impl FnOnce() -> Option<String> {
    || Some(text.into())
}

fn engine(track: &Track) {
    for size in ["14", "15"] {
        track.race(
            &format!("engine: count {size} queens, no rules"),
            text(size),
            &tremaux("count queens --policy none"),
            &plain("queens"),
        );
    }
    let mazes = || Some(inputs::tight_mazes(150, 6, 0.08));
    track.race(
        "engine: 150 tight 6×6 mazes, `classic` policy",
        mazes,
        &tremaux("solve tempter --policy classic"),
        &plain("tempter"),
    );
    let boards =
        || Some(data("tiles/korf100.in")?.lines().skip(3).take(6).collect::<Vec<_>>().join("\n"));
    track.race(
        "engine: Korf's boards 4 to 9, `manhattan` policy",
        boards,
        &tremaux("solve tiles --set goal=blank-first --policy manhattan"),
        &plain("tiles"),
    );
}

fn libraries(track: &Track) {
    let race = |title: &str, tree: &str, ours: &str, peer: &str| {
        let [ours, peer] =
            [ours, peer].map(|library| rust_peer(library, "trees", &format!("{tree} {library}")));
        track.race(&format!("library: {title}"), text(""), &ours, &peer);
    };
    for (title, tree) in [("14 queens", "queens"), ("6×6 corner-to-corner walks", "walks")] {
        ["recursion", "backtracking", "rayon", "pathfinding"]
            .into_iter()
            .for_each(|peer| race(title, tree, "tremaux", peer));
    }
    race("14 queens, moves in a list", "queens", "tremaux-by-list", "recursion-by-list");
    race("14 queens, moves in a list", "queens", "tremaux-by-list", "recursion");
    race("14 queens, filtering a range", "queens", "tremaux-by-range", "recursion-by-range");
    race("14 queens, filtering a range", "queens", "tremaux-by-range", "recursion");
}

fn judges(track: &Track) {
    let (tempter, firenet) = (tremaux("solve tempter"), tremaux("solve firenet"));
    track.race("tempter: hard.in", || data("tempter/hard.in"), &tempter, &classic("hdu1010"));
    track.race(
        "tempter: 2,000 fresh tight 6×6 mazes",
        || Some(inputs::tight_mazes(2000, 6, 0.08)),
        &tempter,
        &classic("hdu1010"),
    );
    let (limited, cpsat) =
        (tremaux("solve tempter --timeout 10"), python_peer("CP-SAT", "cpsat.py"));
    for name in ["longest-small.in", "longest-large.in"] {
        track.race(
            &format!("tempter: {name}"),
            || data(&format!("tempter/{name}")),
            &limited,
            &cpsat,
        );
    }
    track.race(
        "tempter: 30 fresh tight 14×14 mazes",
        || Some(inputs::tight_mazes(30, 14, 0.15)),
        &limited,
        &cpsat,
    );
    track.race("tempter: roomy.in", || data("tempter/roomy.in"), &limited, &cpsat);
    let (count, graphillion) = (tremaux("count tempter"), python_peer("Graphillion", "paths.py"));
    for (size, steps) in [(7, 36), (8, 48), (10, 74)] {
        track.race(
            &format!("tempter: count the open {size}×{size}, T = {steps}"),
            || Some(inputs::open_maze(size, steps)),
            &count,
            &graphillion,
        );
    }
    track.race(
        "firenet: all 66,066 boards up to 4×4",
        || Some(inputs::all_small_boards()),
        &firenet,
        &classic("hdu1045"),
    );
    let scipy = python_peer("SciPy's matching alone", "matching.py");
    track.race("firenet: large.in", || data("firenet/large.in"), &firenet, &scipy);
    for walls in [0, 25, 50] {
        track.race(
            &format!("firenet: 1000×1000, {walls}% walls"),
            || Some(inputs::board(1000, f64::from(walls) / 100.0)),
            &firenet,
            &scipy,
        );
    }
}

fn puzzles(track: &Track) {
    for name in ["top1465", "forum_hardest_1106"] {
        track.race(
            &format!("sudoku: {name}"),
            || data(&format!("sudoku/{name}.txt")),
            &tremaux("solve sudoku"),
            &rust_peer("`sudoku` crate", "sudoku", ""),
        );
    }
    for name in ["3x20", "8x8", "6x10"] {
        let peer = rust_peer("`exact-covers` crate", "cover", "");
        track.race(
            &format!("cover: count pentominoes {name}"),
            || data(&format!("cover/pentominoes_{name}.dlx")),
            &tremaux("count cover"),
            &peer,
        );
    }
    if track.wants("clique") {
        let (ours, cliquer) = (
            tremaux("solve clique"),
            Runner::new("cliquer", "timeout", "15 cliquer -u -q -q input.txt"),
        );
        let graphs = data("clique/expected.tsv").unwrap_or_default();
        let times = graphs.lines().filter_map(|line| {
            let (name, size) = line.split_once('\t')?;
            let [ours, theirs] =
                track.time(&data(&format!("clique/{name}"))?, [&ours, &cliquer], false)?;
            assert!(
                ours.0.trim() == size && theirs.0.starts_with(&format!("size={size},")),
                "{name}"
            );
            Some([ours.1, theirs.1])
        });
        let times: Vec<_> = times.collect();
        let sums = [0, 1].map(|side| (0, times.iter().map(|pair| pair[side]).sum()));
        print_row(
            &format!("clique: the {} graphs that the peer finishes in 15 s", times.len()),
            "cliquer",
            (!times.is_empty()).then_some(sums),
        );
    }
    track.race(
        "tiles: korf100",
        || data("tiles/korf100.in"),
        &tremaux("solve tiles --set goal=blank-first"),
        &plain("tiles"),
    );
}

/// Tremaux against itself with one thing changed.
fn features(track: &Track) {
    let threads = |title: &str, input: Option<String>, words: &str| {
        let one = named("one thread", tremaux(words));
        track.race_with(
            &format!("two threads: {title}"),
            || input,
            [&tremaux(&format!("{words} --threads 2")), &one],
            !words.starts_with("enumerate"),
        );
    };
    threads("count 16 queens", Some("16".into()), "count queens");
    threads("enumerate 14 queens", Some("14".into()), "enumerate queens");
    threads("clique p_hat300-3", data("clique/p_hat300-3.clq"), "solve clique");
    threads(
        "100,000 tight 6×6 mazes",
        Some(inputs::tight_mazes(100_000, 6, 0.08)),
        "solve tempter",
    );
    threads("count 7×7 mazes with the memo", Some(inputs::open_maze(7, 36)), "count tempter");

    let count = named("count", tremaux("count queens"));
    let beside_count = |title: &str, size: &str, words: &str| {
        track.race_with(&format!("feature: {title}"), text(size), [&tremaux(words), &count], false)
    };
    beside_count(
        "count 15 queens with a checkpoint each second",
        "15",
        "count queens --checkpoint saved --checkpoint-every 1",
    );
    beside_count("enumerate 14 queens", "14", "enumerate queens");
    beside_count("count 14 queens with `--stats`", "14", "count queens --stats");
    beside_count("trace 14 queens to a page", "14", "trace queens --task count -o tree.html");
    beside_count("estimate 14 queens", "14", "estimate queens --task count");
}

/// Hands the jobs in order to whichever worker is free, each job taking as long as it has nodes.
fn cluster_efficiency(track: &Track, workers: usize, jobs: usize) {
    let run = |words: &str, input: &str| tremaux(words).run(&track.stage(input)).unwrap().0;
    let results =
        run("work --threads 2", &run(&format!("split queens --task count --jobs {jobs}"), "16"));
    let mut busy_until = vec![0; workers];
    for result in results.lines() {
        *busy_until.iter_mut().min().unwrap() +=
            tremaux::persist::JobResult::parse(result).unwrap().nodes();
    }
    let efficiency = busy_until.iter().sum::<u64>() as f64
        / (workers as u64 * busy_until.iter().max().unwrap()) as f64;
    println!(
        "\ncluster: 16 queens as {jobs} jobs on {workers} workers: {:.1}% efficiency",
        100.0 * efficiency
    );
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, problem] = &words[..]
        && flag == "--plain"
    {
        return plain::run(problem);
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !words.iter().any(|word| word == "--bench") {
        return;
    }
    let mut build = Command::new(env!("CARGO"));
    build
        .args(["build", "--release", "--quiet", "--target-dir"])
        .arg(peers_target())
        .current_dir(peers_folder());
    if !build.status().is_ok_and(|status| status.success()) {
        eprintln!("the Rust peers did not build, so their rows will be skipped");
    }
    let track = Track {
        filters: words.into_iter().filter(|word| !word.starts_with("--")).collect(),
        folder: tempfile::tempdir().unwrap(),
    };
    println!("| Work | Tremaux | Peer | Its time | Tremaux's speed |\n|---|--:|---|--:|--:|");
    [engine, libraries, judges, puzzles, features].iter().for_each(|group| group(&track));
    if track.wants("cluster") {
        [1000, 10_000].into_iter().for_each(|jobs| cluster_efficiency(&track, 1000, jobs));
    }
}
