//! Times Tremaux beside a peer, and prints the rows as Markdown.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use tremaux::Stop;

use crate::{Options, Runner};

const DEFAULT_RUNS: usize = 3;

pub struct Table<'a> {
    options: &'a Options,
    /// Printed with the first row, so that a table without rows leaves no trace.
    heading: Option<String>,
    uses_wall_clock: bool,
    ratios: Vec<f64>,
    stopped_rows: usize,
}

impl<'a> Table<'a> {
    /// Prints the rows that `add_rows` adds, then the geometric mean and range of their ratios.
    pub fn print(
        options: &'a Options,
        subject: &str,
        peer: &str,
        add_rows: impl FnOnce(&mut Self),
    ) {
        let heading = format!("| {subject} | Nodes | Tremaux | {peer} | Ratio |");
        let mut table = Self {
            options,
            heading: Some(heading),
            uses_wall_clock: false,
            ratios: Vec::new(),
            stopped_rows: 0,
        };
        add_rows(&mut table);
        table.print_mean();
        if table.stopped_rows > 0 {
            println!("| stopped, and so not in the mean | | | | {} |", table.stopped_rows);
        }
    }

    /// Times the following rows by the wall clock, as threads need, and not by CPU time.
    pub fn use_wall_clock(&mut self) {
        self.uses_wall_clock = true;
    }

    /// Runs the sides in turn, and prints the least time of each. They must give the same answer.
    pub fn row<T: PartialEq<U> + Debug, U: Debug>(
        &mut self,
        title: &str,
        ours: impl Fn(&mut Runner) -> Result<T, Stop>,
        theirs: impl Fn() -> U,
    ) {
        if !self.options.selects(title) {
            return;
        }
        let mut nodes = 0;
        let mut our_time = Duration::MAX;
        let mut their_time = Duration::MAX;
        let mut stop = None;
        for _ in 0..self.options.runs.unwrap_or(DEFAULT_RUNS).max(1) {
            let mut runner = Runner::new(self.options);
            let answer = self.time(&mut our_time, || ours(&mut runner));
            nodes = runner.nodes();
            let expected = (!self.options.alone).then(|| self.time(&mut their_time, &theirs));
            match (answer, expected) {
                (Ok(answer), Some(expected)) => assert_eq!(answer, expected, "{title}"),
                (Ok(_), None) => {}
                (Err(reason), _) => {
                    stop = Some(reason);
                    break;
                }
            }
        }
        let verdict = if let Some(reason) = stop {
            self.stopped_rows += 1;
            reason.to_string()
        } else if self.options.alone {
            String::new()
        } else {
            let ratio = our_time.div_duration_f64(their_time);
            self.ratios.push(ratio);
            format!("{ratio:.2}")
        };
        if let Some(heading) = self.heading.take() {
            println!("\n{heading}\n|---|--:|--:|--:|--:|");
        }
        let theirs = if self.options.alone { String::new() } else { milliseconds(their_time) };
        println!("| {title} | {nodes} | {} | {theirs} | {verdict} |", milliseconds(our_time));
    }

    /// Does the work, and lowers `least` to its time.
    fn time<T>(&self, least: &mut Duration, work: impl FnOnce() -> T) -> T {
        let wall = Instant::now();
        let cpu = ProcessTime::now();
        let answer = black_box(black_box(work)());
        let time = if self.uses_wall_clock { wall.elapsed() } else { cpu.elapsed() };
        *least = time.min(*least);
        answer
    }

    fn print_mean(&mut self) {
        self.ratios.sort_by(f64::total_cmp);
        let [least, .., most] = self.ratios[..] else { return };
        let rows = self.ratios.len();
        let mean = (self.ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / rows as f64).exp();
        println!(
            "| geometric mean of {rows}, and range | | | | {mean:.2} ({least:.2} to {most:.2}) |"
        );
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}
