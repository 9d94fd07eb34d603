//! The tutorial's code is the example's, and the example does what the tutorial says.

#[path = "../examples/sticks.rs"]
#[expect(dead_code, reason = "its `main` is not called here")]
mod sticks;

use sticks::Sticks;
use tremaux::{Dice, Plugin, Search};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const EXAMPLE: &str = include_str!("../examples/sticks.rs");

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = TUTORIAL.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_blocks_are_excerpts_and_make_up_the_example() {
    let excerpts = blocks("rust,ignore");
    for excerpt in &excerpts {
        assert!(EXAMPLE.contains(excerpt), "not in the example:\n{excerpt}");
    }
    // What is left is the first program, which runs as a doctest with a `main` of its own.
    let rest = excerpts.iter().fold(EXAMPLE.to_owned(), |rest, part| rest.replacen(part, "", 1));
    let code = |text: &str| -> Vec<String> {
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("//!"));
        lines.take_while(|line| !line.starts_with("fn main")).map(String::from).collect()
    };
    assert_eq!(code(&rest), code(blocks("rust")[0]));
}

/// Whether the pieces can be shared out so that no stick is over its room.
fn fit(pieces: &[u32], rooms: &mut [u32]) -> bool {
    let Some((&piece, rest)) = pieces.split_first() else { return true };
    (0..rooms.len()).any(|stick| {
        rooms[stick] >= piece && {
            rooms[stick] -= piece;
            let fits = fit(rest, rooms);
            rooms[stick] += piece;
            fits
        }
    })
}

#[test]
fn every_policy_finds_the_length_that_brute_force_does() {
    let mut dice = Dice::new(1);
    for _ in 0..300 {
        let text = Sticks::generate(dice.between(1, 9), &mut dice);
        let pieces: Vec<u32> = text.split_whitespace().skip(1).flat_map(str::parse).collect();
        let total: u32 = pieces.iter().sum();
        let shortest = (1..=total).find(|&length| {
            total.is_multiple_of(length)
                && fit(&pieces, &mut vec![length; (total / length) as usize])
        });
        let sticks = &Sticks::parse_all(&text).unwrap()[0];
        for policy in ["none", "length,twins", "exact,prune,memo", "default,order=shuffled"] {
            let best = Search::new(sticks).policy(policy).unwrap().best().unwrap();
            assert_eq!(best.map(|found| found.score), shortest.map(i64::from), "{policy}: {text}");
        }
    }
}

#[test]
fn the_sample_has_the_answers_and_counts_shown() {
    let cases = Sticks::parse_all("9  5 2 1 5 2 1 5 2 1  4  1 2 3 4  0").unwrap();
    for (sticks, (length, count)) in cases.iter().zip([(6, 6), (5, 1)]) {
        let mut search = Search::new(sticks);
        assert_eq!(search.count().unwrap(), count);
        assert_eq!(search.best_score(), Some(length));
    }
    assert_eq!(cases.len(), 2);
}
