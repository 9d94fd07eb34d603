//! Counts and optima with a key, each beside recursion with an `FxHashMap`.

mod assignment;
mod coins;
mod displacement;
mod dominoes;
mod edits;
mod hard_squares;
mod knapsack;
mod lattice;
mod margins;
mod motzkin;
mod partitions;
mod paths;
mod queens;
mod springs;
mod tardiness;
mod tour;
mod towels;
mod words;

use std::hint::black_box;

use tremaux::{Count, Search};
use tremaux_models::{Options, Table, best_score, numbers};

use knapsack::Knapsack;
use springs::Springs;
use tour::Tour;

fn main() {
    let options = Options::from_args();
    Table::print(&options, "Keyed model", "`FxHashMap`", single_cases);
    Table::print(&options, "Tiny cases, each with a new `Search`", "`FxHashMap`", tiny_cases);
    Table::print(&options, "Work, and the policy it is set beside", "That policy", lattice::rows);
}

fn single_cases(table: &mut Table) {
    macro_rules! row {
        ($title:literal, $question:ident, $model:expr) => {
            let model = black_box($model);
            table.row($title, |runner| runner.$question(&model), || model.plain());
        };
    }
    row!("domino tilings by profile", count, dominoes::Dominoes { width: 14, height: 10 });
    row!("Hamiltonian paths by (set, vertex)", count, paths::Paths::new(16, 1));
    row!("partitions: a key at many depths", count, partitions::Partitions(410));
    row!(
        "words without equal neighbours: a `Vec` key",
        count,
        words::Words(vec![3, 3, 3, 4, 4, 4, 4])
    );
    row!("queens: a key that seldom repeats", count, queens::Queens(12));
    row!(
        "hard squares: a count of 128 bits",
        count,
        hard_squares::HardSquares { width: 16, height: 13 }
    );
    row!("Motzkin paths: a count of 1,500 bits", count, motzkin::Motzkin(1000));
    row!(
        "matrices with given margins, in an `UndoArray`",
        count,
        margins::Margins { side: 8, ones: 3 }
    );
    row!("assignment by subset", best, assignment::Assignment::new(18, 2));
    row!("Held-Karp tour", best, Tour::<false>::new(16, 3));
    row!("knapsack by (item, room)", best, Knapsack::new(100, 300, 4));
    row!("fewest coins: a key at many depths", best, coins::Coins::new(24, 150_000, 5));
    row!("edit distance", best, edits::Edits(numbers(700, 4, 6), numbers(700, 4, 7)));
    row!("tour with a bound", best, Tour::<true>::new(15, 8));
    row!("weighted tardiness with a bound", best, tardiness::Tardiness::new(18, 9));

    let model = black_box(displacement::Displacement(16));
    table.row(
        "permutations by displacement: `count_by_score`",
        |runner| runner.ask(Search::new(&model), Search::count_by_score),
        || model.plain(),
    );
}

fn tiny_cases(table: &mut Table) {
    macro_rules! row {
        ($title:literal, $question:expr, $cases:expr) => {
            let cases: Vec<_> = $cases.collect();
            table.row(
                $title,
                |runner| runner.ask_each(&cases, $question),
                || cases.iter().map(|case| case.plain()).collect::<Vec<_>>(),
            );
        };
    }
    fn count<P: tremaux::SearchProblem>(search: &mut Search<'_, P>) -> tremaux::Outcome<Count> {
        search.count()
    }
    row!("tiny: 30,000 rows of springs", count, (0..30_000).map(|seed| Springs::new(1, seed)));
    row!(
        "tiny: 2,000 rows of springs, five times as long",
        count,
        (0..2000).map(|seed| Springs::new(5, seed))
    );
    let towels = towels::towels(1);
    row!(
        "tiny: 3,000 designs from towels",
        count,
        (0..3000).map(|seed| towels::Design::new(&towels, seed))
    );
    row!(
        "tiny: 3,000 knapsacks of 12 items",
        best_score,
        (0..3000).map(|seed| Knapsack::new(12, 10, seed))
    );
}
