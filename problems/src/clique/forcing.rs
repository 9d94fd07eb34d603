//! Whether a clique can take one vertex of each colour, tested as a SAT solver propagates units.

use tremaux::Bits;

/// Whether the neighbours of `vertex` plainly hold no clique with a vertex of each of the `classes`.
/// Each class, and each row of `strangers`, has this many `words`.
#[inline]
pub(super) fn lacks_a_colour(
    strangers: &[u64],
    classes: &[u64],
    words: usize,
    vertex: usize,
) -> bool {
    macro_rules! by_length {
        ($($words:literal)*) => {
            match words {
                $($words => propagate::<$words>(strangers, classes, vertex),)*
                _ => false,
            }
        };
    }
    by_length!(1 2 3 4 5 6 7 8)
}

/// A class with one vertex left forces that one, which leaves only its neighbours in the others.
#[inline(never)]
fn propagate<const WORDS: usize>(strangers: &[u64], classes: &[u64], vertex: usize) -> bool {
    let (strangers, classes) = (strangers.as_chunks::<WORDS>().0, classes.as_chunks::<WORDS>().0);
    // The last classes are the smallest, so it is they that run out.
    let classes = &classes[classes.len().saturating_sub(64)..];
    let (mut excluded, mut settled) = (strangers[vertex], 0);
    loop {
        let (mut forced, mut fewest) = (0u64, u32::MAX);
        for class in classes.iter().rev() {
            let left: u32 =
                (0..WORDS).map(|word| (class[word] & !excluded[word]).count_ones()).sum();
            (forced, fewest) = (2 * forced + u64::from(left == 1), fewest.min(left));
        }
        if fewest == 0 || forced == settled {
            return fewest == 0;
        }
        let before = excluded;
        for index in Bits(forced & !settled) {
            let mut only = 0;
            for word in 0..WORDS {
                let left = classes[index as usize][word] & !before[word];
                only = if left == 0 { only } else { 64 * word + left.trailing_zeros() as usize };
            }
            (0..WORDS).for_each(|word| excluded[word] |= strangers[only][word]);
        }
        settled = forced;
    }
}
