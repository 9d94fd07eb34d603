//! A model in `lib.rs` that is searched from a binary, beside the same model in that binary.

use tremaux::Search;
use tremaux_models::layout::{with_inline, without_inline};
use tremaux_models::{Options, Table, numbers};

mod local {
    tremaux_models::layout_models!();
}

fn main() {
    let options = Options::from_args();
    let seats: Vec<u64> = (0..11).map(|guest| 0x7ff ^ 1 << guest).collect();
    let items = numbers(16, 1000, 1);
    let size = items.iter().sum::<u64>() * 2 / 5;
    let seating = local::Seating(seats.clone());
    let packing = local::Packing { items: items.clone(), size };

    macro_rules! table {
        ($subject:literal, $library:ident) => {
            Table::print(&options, $subject, "In one crate", |table| {
                let model = $library::Seating(seats.clone());
                table.row(
                    "seating, with `Bits`",
                    |runner| runner.count(&model),
                    || Search::new(&seating).count().unwrap(),
                );
                let model = $library::Packing { items: items.clone(), size };
                table.row(
                    "packing, with the buffer",
                    |runner| runner.count(&model),
                    || Search::new(&packing).count().unwrap(),
                );
            });
        };
    }
    table!("In a library, without `#[inline]`", without_inline);
    table!("In a library, with `#[inline]`", with_inline);
}
