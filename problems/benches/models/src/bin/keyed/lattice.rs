//! Many small counts with a key: the memo's default beside the better of always and never.

use tremaux::*;
use tremaux_models::Table;

/// Paths across a square grid. With `REMEMBERS_PATH`, no state ever recurs.
#[derive(Clone)]
struct Lattice<const REMEMBERS_PATH: bool>(u32);

impl<const REMEMBERS_PATH: bool> SearchProblem for Lattice<REMEMBERS_PATH> {
    type State = ([u32; 2], u64);
    type Move = usize;
    type Moves = Listed;

    fn root(&self) -> Self::State {
        ([0, 0], 1)
    }
    fn moves(&self, (at, _): &Self::State, buffer: Buffer<usize>) -> Listed {
        buffer.filter(0..2, |axis| at[axis] < self.0)
    }
    fn apply(&self, (at, path): &mut Self::State, axis: usize) {
        at[axis] += 1;
        *path = if REMEMBERS_PATH { 2 * *path + axis as u64 } else { 0 };
    }
    fn goal(&self, (at, _): &Self::State) -> bool {
        *at == [self.0; 2]
    }
    fn key(&self, &(at, path): &Self::State, key: &mut Key) {
        key.add(&(at[0], at[1], path));
    }
}

fn row<P: SearchProblem + Clone>(table: &mut Table, paths: &str, model: P, better: &str) {
    let title = format!("2,000 keyed counts of {paths}; `{better}`");
    let cases = vec![model; 2000];
    let policy: Policy<P> = better.parse().unwrap();
    let count = |case| Search::new(case).with_policy(&policy).count().unwrap();
    table.row(
        &title,
        |runner| runner.ask_each(&cases, |search| search.count()),
        || cases.iter().map(count).collect::<Vec<_>>(),
    );
}

pub fn rows(table: &mut Table) {
    for (side, better) in [(3, "none"), (5, "none"), (7, "memo"), (12, "memo")] {
        row(table, &format!("{side}×{side} paths"), Lattice::<false>(side), better);
    }
    for side in [5, 6] {
        row(table, &format!("{side}×{side} paths that never meet"), Lattice::<true>(side), "none");
    }
}
