//! What each further question, limit and feature costs.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;

use tremaux::{Count, Node, Search, SearchProblem};
use tremaux_models::{Runner, Table, best_score, numbers};

use crate::{grid::Grid, langford::Langford, queens::Queens, tour::Tour};

fn count<P: SearchProblem>(model: &P) -> Count {
    Search::new(model).count().unwrap()
}

pub fn rows(table: &mut Table) {
    let walks = black_box(Grid::<false>(16));
    let visit_all = |runner: &mut Runner| {
        let mut sum = 0;
        let visit = |node: Node<Grid<false>>| {
            sum += node.state.at;
            ControlFlow::Continue(())
        };
        let count = runner.ask(Search::new(&walks), |search| search.for_each(visit));
        black_box(sum);
        count
    };
    table.row("`for_each` over 17 million walks; `count`", visit_all, || count(&walks));

    let walks = black_box(Grid::<true>(17));
    let by_length = |runner: &mut Runner| {
        let counts =
            runner.ask(Search::new(&walks), |search| search.count_by(|node| node.moves.len()))?;
        Ok(counts.values().sum::<Count>())
    };
    table.row("`count_by` length, walks up to 17; `count`", by_length, || count(&walks));

    let queens = black_box(Queens(12));
    table.row(
        "`with_stats` on queens; none",
        |runner| runner.ask(Search::new(&queens).with_stats(), Search::count),
        || count(&queens),
    );
    let pairs = black_box(Langford(11));
    table.row(
        "`with_stats` on Langford pairings; none",
        |runner| runner.ask(Search::new(&pairs).with_stats(), Search::count),
        || count(&pairs),
    );
    table.row(
        "`time_limit` on Langford pairings; none",
        |runner| {
            runner.ask(Search::new(&pairs).time_limit(Duration::from_secs(100)), Search::count)
        },
        || count(&pairs),
    );

    let tour = Tour::new(16, &numbers(32, 1000, 3));
    let watched = || Search::new(&tour).on_improvement(|found| _ = black_box(found.score));
    table.row(
        "`on_improvement` on a tour of 16 cities; none",
        |runner| runner.ask(watched(), best_score),
        || best_score(&mut Search::new(&tour)).unwrap(),
    );
}
