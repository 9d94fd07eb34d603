//! What each further question, limit and feature costs.

mod jugs;
mod klotski;
mod small;

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;

use tremaux::{Count, Search};

use crate::trees::{best, count, grid::Grid, langford::Langford, queens::Queens, tour::Tour};
use crate::{Table, numbers};

pub fn rows(table: &mut Table) {
    let walks = black_box(Grid::<false>(16));
    let visit_all = || {
        let mut sum = 0;
        let visit = |node: tremaux::Node<Grid<false>>| {
            sum += node.state.at;
            ControlFlow::Continue(())
        };
        let count = Search::new(&walks).for_each(visit).unwrap();
        black_box(sum);
        count
    };
    table.row("`for_each` over 17 million walks; `count`", &visit_all, &|| {
        Search::new(&walks).count().unwrap()
    });
    let walks = black_box(Grid::<true>(17));
    let by_length =
        || Search::new(&walks).count_by(|node| node.moves.len()).unwrap().values().sum::<Count>();
    table.row("`count_by` length, walks up to 17; `count`", &by_length, &|| {
        Search::new(&walks).count().unwrap()
    });

    let (queens, pairs) = black_box((Queens(12), Langford(11)));
    table.row(
        "`with_stats` on queens; none",
        &|| count(Search::new(&queens).with_stats()),
        &|| count(Search::new(&queens)),
    );
    table.row(
        "`with_stats` on Langford pairings; none",
        &|| count(Search::new(&pairs).with_stats()),
        &|| count(Search::new(&pairs)),
    );
    let limited = || count(Search::new(&pairs).time_limit(Duration::from_secs(100)));
    table.row("`time_limit` on Langford pairings; none", &limited, &|| count(Search::new(&pairs)));

    let tour = Tour::new(16, &numbers(32, 1000, 3));
    let watched = || best(Search::new(&tour).on_improvement(|found| _ = black_box(found.score)));
    table.row("`on_improvement` on a tour of 16 cities; none", &watched, &|| {
        best(Search::new(&tour))
    });

    small::rows(table);
    jugs::rows(table);
    klotski::rows(table);
}
