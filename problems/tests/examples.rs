//! The short programs for the two HDU problems agree with the plugins.

#[path = "../examples/firenet.rs"]
#[expect(dead_code, reason = "its `main` is not called here")]
mod firenet;
#[path = "../examples/tempter.rs"]
#[expect(dead_code, reason = "its `main` is not called here")]
mod tempter;

use tremaux::{Dice, Input, InputError, Plugin, Search, SearchProblem};
use tremaux_problems::firenet::FireNet;
use tremaux_problems::tempter::Tempter;

type Reader<E> = fn(&mut Input) -> Result<Option<E>, InputError>;

/// Both have the same best score, or none, and as many best solutions. Gives the cases that have any.
fn agree<E: SearchProblem, P: Plugin>(read: Reader<E>, text: &str) -> usize {
    let mut input = Input::new("text", text.as_bytes());
    let mut solved = 0;
    for (index, plugin) in P::parse_all(text).unwrap().iter().enumerate() {
        let example = read(&mut input).unwrap().unwrap();
        let best = Search::new(&example).best().unwrap().map(|found| found.score);
        assert_eq!(best, Search::new(plugin).best().unwrap().map(|found| found.score), "{index}");
        assert_eq!(Search::new(&example).count(), Search::new(plugin).count(), "{index}");
        solved += usize::from(best.is_some());
    }
    assert!(read(&mut input).unwrap().is_none());
    solved
}

fn error<E>(read: Reader<E>, text: &str) -> String {
    read(&mut Input::new("text", text.as_bytes())).err().unwrap().to_string()
}

#[test]
fn tempter_agrees_with_its_plugin() {
    assert!(agree::<_, Tempter>(tempter::read, include_str!("../samples/tempter.txt")) > 0);

    let mut dice = Dice::new(1010);
    let mut text = String::new();
    for _ in 0..300 {
        let (rows, columns) = (1 + dice.below(7), 2 + dice.below(6));
        let mut cells = vec![b'S', b'D'];
        cells.resize_with(rows * columns, || if dice.chance(0.2) { b'X' } else { b'.' });
        dice.shuffle(&mut cells);
        text += &format!("{rows} {columns} {}\n", dice.below(16));
        text.extend(cells.chunks(columns).map(|row| format!("{}\n", row.escape_ascii())));
    }
    assert!(agree::<_, Tempter>(tempter::read, &(text + "0 0 0\n")) > 30);
}

#[test]
fn firenet_agrees_with_its_plugin() {
    assert_eq!(agree::<_, FireNet>(firenet::read, include_str!("../samples/firenet.txt")), 4);

    let mut dice = Dice::new(1045);
    let boards: Vec<_> = (0..300).map(|case| FireNet::generate(1 + case % 5, &mut dice)).collect();
    assert_eq!(agree::<_, FireNet>(firenet::read, &(boards.join("\n") + "\n0\n")), 300);
}

#[test]
fn bad_input_is_an_error_with_its_place() {
    assert!(error(tempter::read, "2 2 2\nS.\n.é\n").contains("line 3"));
    assert!(error(tempter::read, "1 2 1\nS.\n").contains("no D"));
    assert!(error(tempter::read, "8 8 1\n").contains("from 0 to 7"));
    assert!(error(firenet::read, "2\n..\n.O\n").contains("line 3"));
}
