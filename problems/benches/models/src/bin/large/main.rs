//! Searches that take seconds and fill the memo. Each side runs once, and the peers need up to 1 GB.

// The models must be in this crate, as they are in the other groups.
#[path = "../recurring/grid.rs"]
mod grid;
#[path = "../keyed/paths.rs"]
mod paths;
mod pegs;

use std::time::Duration;

use tremaux::Search;
use tremaux_models::{Options, Runner, Table};

fn main() {
    let mut options = Options::from_args();
    options.runs.get_or_insert(1);
    let mut unlimited = options.clone();
    unlimited.time_limit = None;
    options.time_limit.get_or_insert(Duration::from_secs(60));
    let paths = paths::Paths::new(20, 1);

    Table::print(&options, "Large search", "The other", |table| {
        let pegs = pegs::Pegs;
        table.row(
            "English peg solitaire; `FxHashMap`",
            |runner| runner.count(&pegs),
            || pegs.plain(),
        );
        grid::rows(table, 2500);
        table.row(
            "Hamiltonian paths; `FxHashMap`",
            |runner| runner.count(&paths),
            || paths.plain(),
        );
    });
    Table::print(&options, "By the wall clock", "One thread", |table| {
        table.use_wall_clock();
        table.row(
            "Hamiltonian paths on two threads",
            |runner| runner.ask(Search::new(&paths).threads(2), Search::count),
            || Runner::new(&unlimited).count(&paths).expect("nothing stops it"),
        );
    });
}
