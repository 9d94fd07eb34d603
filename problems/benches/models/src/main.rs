//! `cargo run --release [WORD...]`: times the rows whose titles hold one of the words.

mod questions;
mod trees;

use std::fmt::Debug;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Each side runs this often, in turn with the other, unless that takes longer than this.
const RUNS: usize = 9;
const TIME: Duration = Duration::from_secs(2);

pub struct Table {
    words: Vec<String>,
    ratios: Vec<f64>,
}

impl Table {
    fn start(&mut self, columns: &str) {
        self.ratios.clear();
        println!("\n| {columns} | Ratio |\n|---|--:|--:|--:|");
    }

    /// Prints the least CPU time of each side. They must give the same answer.
    fn row<T: PartialEq + Debug>(
        &mut self,
        title: &str,
        ours: &dyn Fn() -> T,
        theirs: &dyn Fn() -> T,
    ) {
        if !self.words.is_empty() && !self.words.iter().any(|word| title.contains(word)) {
            return;
        }
        let (started, mut least) = (Instant::now(), [f64::MAX; 2]);
        for _ in (0..RUNS).take_while(|&run| run < 2 || started.elapsed() < TIME) {
            let answers = [(ours, 0), (theirs, 1)].map(|(side, index)| {
                let (started, answer) = (ThreadTime::now(), side());
                least[index] = least[index].min(started.elapsed().as_secs_f64() * 1e3);
                answer
            });
            assert_eq!(answers[0], answers[1], "{title}");
        }
        println!(
            "| {title} | {:.1} ms | {:.1} ms | {:.2} |",
            least[0],
            least[1],
            least[0] / least[1]
        );
        self.ratios.push(least[0] / least[1]);
    }
}

/// Seeded numbers that the optimiser cannot see.
pub fn numbers(count: usize, below: usize, seed: u64) -> Vec<u64> {
    let mut dice = tremaux::Dice::new(std::hint::black_box(seed));
    (0..count).map(|_| dice.below(below) as u64).collect()
}

fn main() {
    let table = &mut Table { words: std::env::args().skip(1).collect(), ratios: Vec::new() };
    table.start("Model | Tremaux | Plain recursion");
    trees::rows(table);
    if !table.ratios.is_empty() {
        let mean =
            table.ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / table.ratios.len() as f64;
        println!("| geometric mean | | | {:.2} |", mean.exp());
    }
    table.start("Work, and what it is set beside | Its time | The other's");
    questions::rows(table);
}
