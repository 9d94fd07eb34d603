//! An order of the primary items that crosses a long problem from one end to the other.
//!
//! What lies behind such a front no longer matters, so the memo has few states to tell apart: at
//! most two to the power of the items on the front.

use std::ops::Range;

use tremaux::Bits;

use super::Cover;

/// A problem is long if its front has at most this many items, and a third of its primary ones.
const WIDEST_FRONT: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    /// The primary items in order.
    pub items: Vec<u32>,
    /// For each claim, its place in the order in which the front leaves them behind.
    pub places: Vec<u32>,
}

impl Sweep {
    /// `None` if no order that was tried shows the problem to be long.
    pub fn new(problem: &Cover) -> Option<Self> {
        let widest = WIDEST_FRONT.min(problem.primary / 3);
        (widest > 0).then_some(())?;
        let mut items = Vec::from_iter(0..problem.primary as u32);
        let mut front = widest_front(&spans(problem, &items));
        // Each search starts from where the last ended, which soon is one whole end.
        let mut starts = vec![0];
        for _ in 0..3 {
            let found = breadth_first(problem, &mut starts);
            let found_front = widest_front(&spans(problem, &found));
            // A file that is in a good order keeps it.
            if found_front < if front > widest { front } else { front * 4 / 5 } {
                (items, front) = (found, found_front);
            }
        }
        (front <= widest).then_some(())?;
        let spans = spans(problem, &items);
        let mut claims = Vec::from_iter(0..problem.claimed_items.len());
        claims.sort_by_key(|&claim| spans[problem.claimed_items[claim] as usize].end);
        let mut places = vec![0; claims.len()];
        (0..).zip(claims).for_each(|(place, claim)| places[claim] = place);
        Some(Self { items, places })
    }
}

/// For each item, the steps of a sweep in this order after which it is on the front: it may have
/// been claimed, and still matters.
fn spans(problem: &Cover, order: &[u32]) -> Vec<Range<u32>> {
    let mut spans = vec![Range { start: u32::MAX, end: 0 }; problem.names.len()];
    (0..).zip(order).for_each(|(step, &item)| spans[item as usize] = step..step);
    for option in 0..problem.option_count() {
        let steps = problem.primary_items(option).iter().map(|&item| spans[item as usize].end);
        let Some(step) = steps.min() else { continue };
        for &claim in problem.options.claims(option) {
            let span = &mut spans[problem.claimed_items[claim as usize] as usize];
            *span = span.start.min(step)..span.end.max(step);
        }
    }
    spans
}

fn widest_front(spans: &[Range<u32>]) -> usize {
    let mut changes = vec![0; spans.len()];
    for span in spans.iter().filter(|span| !span.is_empty()) {
        changes[span.start as usize] += 1;
        changes[span.end as usize] -= 1;
    }
    let add = |(front, widest): (i32, i32), change| (front + change, widest.max(front + change));
    changes.into_iter().fold((0, 0), add).1 as usize
}

/// The primary items by their distance from `starts`, which it replaces by the farthest ones. Only
/// primary items link options, as a secondary one is often shared from end to end.
fn breadth_first(problem: &Cover, starts: &mut Vec<u32>) -> Vec<u32> {
    let (mut is_listed, mut is_used) =
        (vec![false; problem.primary], vec![false; problem.option_count()]);
    let mut list = |items: &mut Vec<u32>, item: u32| {
        if !std::mem::replace(&mut is_listed[item as usize], true) {
            items.push(item);
        }
    };
    let (mut items, mut done, mut largest) = (Vec::new(), 0, 0);
    starts.drain(..).for_each(|item| list(&mut items, item));
    // Each further part of the problem starts from its first item.
    for next_part in 0..=problem.primary as u32 {
        let (part_start, mut level) = (done, done..done);
        while done < items.len() {
            level = done..items.len();
            done = level.end;
            for place in level.clone() {
                for bunch in problem.bunches(items[place] as usize) {
                    for option in Bits(bunch.options).map(|bit| (64 * bunch.word + bit) as usize) {
                        if !std::mem::replace(&mut is_used[option], true) {
                            problem
                                .primary_items(option)
                                .iter()
                                .for_each(|&item| list(&mut items, item));
                        }
                    }
                }
            }
        }
        if done - part_start > largest {
            (largest, *starts) = (done - part_start, items[level].to_vec());
        }
        if (next_part as usize) < problem.primary {
            list(&mut items, next_part);
        }
    }
    items
}
