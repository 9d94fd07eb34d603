//! Packing never gives different values the same key, nor equal values different ones.

use std::hash::Hash;
use std::ops::Range;

use tremaux::{Buffer, Key, Objective, Search, SearchProblem};

/// The root has two children for each of so many values, with that value's key. Below each is a goal that
/// scores the value's number, so keys that are confused move counts from one score to another.
struct Values<'a>(usize, &'a dyn Fn(usize, &mut Key));

impl SearchProblem for Values<'_> {
    /// The depth, and the value's number.
    type State = (u8, usize);
    type Move = usize;
    type Moves = Range<usize>;

    const OBJECTIVE: Objective = Objective::Maximize;

    fn root(&self) -> (u8, usize) {
        (0, 0)
    }

    fn moves(&self, &(depth, _): &(u8, usize), _: Buffer<'_, usize>) -> Range<usize> {
        0..[2 * self.0, 1, 0][usize::from(depth)]
    }

    fn apply(&self, (depth, number): &mut (u8, usize), step: usize) {
        *depth += 1;
        *number += step % self.0;
    }

    fn goal(&self, &(depth, _): &(u8, usize)) -> bool {
        depth == 2
    }

    fn score(&self, &(depth, number): &(u8, usize)) -> i64 {
        if depth == 2 { number as i64 } else { 0 }
    }

    fn key(&self, &(depth, number): &(u8, usize), key: &mut Key) {
        if depth == 1 {
            self.1(number, key);
        }
    }
}

/// Gives the values that were found again.
#[track_caller]
fn tell_apart(values: Values<'_>) -> u64 {
    let hits = ["memo,-levels", "memo,levels"].map(|policy| {
        let mut search = Search::new(&values).policy(policy).unwrap();
        let counts = search.count_by_score().unwrap();
        let lost =
            (0..values.0 as i64).find(|number| counts.get(number).is_none_or(|count| *count != 2));
        assert_eq!(lost, None, "{policy}");
        search.stats().memo.hits
    });
    assert_eq!(hits[0], hits[1]);
    hits[0]
}

/// They are added whole, and field by field through the key's own `Hasher`.
#[track_caller]
fn are_told_apart<T: Hash>(values: &[T]) {
    let len = values.len();
    assert_eq!(tell_apart(Values(len, &|number, key| key.add(&values[number]))), len as u64);
    assert_eq!(tell_apart(Values(len, &|number, key| values[number].hash(key))), len as u64);
}

fn pairs<A: Clone, B: Clone>(firsts: &[A], seconds: &[B]) -> Vec<(A, B)> {
    let with = |first: &A| {
        seconds.iter().map(|second| (first.clone(), second.clone())).collect::<Vec<_>>()
    };
    firsts.iter().flat_map(with).collect()
}

/// All lists of these items, up to a length.
fn lists<T: Clone>(items: &[T], longest: usize) -> Vec<Vec<T>> {
    let shorter = longest.checked_sub(1).map_or(Vec::new(), |longest| lists(items, longest));
    let longer = pairs(&shorter, items).into_iter().map(|(list, last)| [list, vec![last]].concat());
    longer.chain([Vec::new()]).collect()
}

/// Numbers near zero, and near each power of two at which a field might be cut off.
fn edges() -> Vec<usize> {
    let powers = [0, 8, 16, 31, 32, 33, 63].into_iter().filter_map(|bits| 1usize.checked_shl(bits));
    let near = |power: usize| [power - 1, power, power + 1, power.wrapping_neg(), !power];
    std::collections::BTreeSet::from_iter(powers.flat_map(near)).into_iter().collect()
}

#[test]
fn wide_and_negative_numbers_are_kept_whole() {
    let unsigned = edges();
    let signed: Vec<_> = unsigned.iter().map(|&number| number as isize).collect();
    are_told_apart(&pairs(&unsigned, &signed));
    are_told_apart(&pairs(&pairs(&[-1i8, 0, 1], &signed), &[-1i16, 0, 255]));
    are_told_apart(&pairs(&[0u8, 1], &pairs(&[0, 1, 1 << 64, u128::MAX], &[-1i64, 0, 1 << 32])));
    let half = usize::MAX >> (usize::BITS / 2);
    are_told_apart(&lists(&[None, Some(0), Some(1), Some(half), Some(!half), Some(!1)], 4));
}

#[test]
fn so_are_the_ends_of_lists_and_strings() {
    are_told_apart(&lists(&lists(&[0u8, 1], 2), 4));
    are_told_apart(&lists(&lists(&[0u32, 1], 2), 3));
    // Lengths on both sides of half a word and of a word, with zeros where padding might be.
    let texts: Vec<_> = pairs(&Vec::from_iter(0..19), &["", "a", "ab\0"])
        .into_iter()
        .map(|(zeros, end)| "\0".repeat(zeros) + end)
        .collect();
    let bytes: Vec<_> = texts.iter().map(|text| text.as_bytes()).collect();
    are_told_apart(&pairs(&texts, &texts));
    are_told_apart(&pairs(&bytes, &bytes));
    are_told_apart(&pairs(&[None, Some(0u8), Some(255)], &pairs(&texts, &[0u8, 255])));
}

#[derive(Clone, Hash)]
enum Cell {
    Empty,
    Narrow(u8),
    Wide(u64),
    Both(u16, u32),
}

#[test]
fn so_are_variants_and_different_numbers_of_fields() {
    use Cell::*;
    are_told_apart(&lists(
        &[Empty, Narrow(0), Narrow(1), Wide(0), Wide(2), Both(0, 0), Both(1, 2)],
        4,
    ));
    let zeros = |number, key: &mut Key| match number {
        0 => key.add(&0u8),
        1 => key.add(&(0u8, 0u8)),
        2 => key.add(&(0u8, 0u8, 0u16)),
        words => (1..words).for_each(|_| key.add(&0u8)),
    };
    assert_eq!(tell_apart(Values(300, &zeros)), 300);
}

#[test]
fn a_key_that_is_too_long_to_hold_is_not_cut_short() {
    let long = |number: usize, key: &mut Key| {
        key.extend(&vec![0; (1 << 16) + number / 2]);
        key.push(number as u64);
    };
    assert_eq!(tell_apart(Values(4, &long)), 0);
}
